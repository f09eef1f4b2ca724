package python

import (
	"encoding/binary"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// Type codes of Python's marshal format.
const (
	typeEnd        = '0'
	typeNone       = 'N'
	typeFalse      = 'F'
	typeTrue       = 'T'
	typeInt        = 'i'
	typeLong       = 'l'
	typeFloat      = 'g'
	typeUnicode    = 'u'
	typeShortASCII = 'z'
	typeList       = '['
	typeDict       = '{'
	typeReference  = 'r'
	flagReferable  = 0x80

	longDigitBits = 15
)

// marshal turns valid JSON into what marshal.loads reads as json.loads would.
// The guest loads that several times faster than it parses JSON.
func marshal(document []byte) []byte {
	m := marshaller{out: make([]byte, 0, len(document)+16), keys: map[string]uint32{}}
	m.value(gjson.ParseBytes(document))
	return m.out
}

type marshaller struct {
	out  []byte
	keys map[string]uint32 // rows share their keys, which saves the guest time and memory
}

func (m *marshaller) word(code byte, n uint32) {
	m.out = binary.LittleEndian.AppendUint32(append(m.out, code), n)
}

func (m *marshaller) value(v gjson.Result) {
	switch v.Type {
	case gjson.Null:
		m.out = append(m.out, typeNone)
	case gjson.False:
		m.out = append(m.out, typeFalse)
	case gjson.True:
		m.out = append(m.out, typeTrue)
	case gjson.String:
		m.text(v.Str, 0)
	case gjson.Number:
		m.number(v)
	case gjson.JSON:
		if v.IsArray() {
			m.list(v)
		} else {
			m.dict(v)
		}
	}
}

func (m *marshaller) list(v gjson.Result) {
	m.word(typeList, 0)
	countAt, count := len(m.out)-4, uint32(0)
	v.ForEach(func(_, item gjson.Result) bool {
		m.value(item)
		count++
		return true
	})
	binary.LittleEndian.PutUint32(m.out[countAt:], count)
}

func (m *marshaller) dict(v gjson.Result) {
	m.out = append(m.out, typeDict)
	v.ForEach(func(key, item gjson.Result) bool {
		if index, seen := m.keys[key.Str]; seen {
			m.word(typeReference, index)
		} else {
			m.keys[key.Str] = uint32(len(m.keys))
			m.text(key.Str, flagReferable)
		}
		m.value(item)
		return true
	})
	m.out = append(m.out, typeEnd)
}

func (m *marshaller) text(s string, flags byte) {
	short := len(s) <= math.MaxUint8
	for i := 0; short && i < len(s); i++ {
		short = s[i] < utf8.RuneSelf
	}
	if short {
		m.out = append(m.out, typeShortASCII|flags, byte(len(s)))
	} else {
		s = strings.ToValidUTF8(s, "\uFFFD")
		m.word(typeUnicode|flags, uint32(len(s)))
	}
	m.out = append(m.out, s...)
}

func (m *marshaller) number(v gjson.Result) {
	if strings.ContainsAny(v.Raw, ".eE") {
		m.out = binary.LittleEndian.AppendUint64(append(m.out, typeFloat), math.Float64bits(v.Num))
		return
	}
	if small, err := strconv.ParseInt(v.Raw, 10, 32); err == nil {
		m.word(typeInt, uint32(small))
		return
	}
	n, _ := new(big.Int).SetString(v.Raw, 10)
	digits := (n.BitLen() + longDigitBits - 1) / longDigitBits
	m.word(typeLong, uint32(digits*n.Sign()))
	n.Abs(n)
	for at := 0; at < n.BitLen(); at += longDigitBits {
		var digit uint16
		for bit := range longDigitBits {
			digit |= uint16(n.Bit(at+bit)) << bit
		}
		m.out = binary.LittleEndian.AppendUint16(m.out, digit)
	}
}
