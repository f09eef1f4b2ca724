package fuel

import (
	"encoding/binary"
	"errors"
	"fmt"
)

var errTruncated = errors.New("the module is truncated or malformed")

// reader decodes WebAssembly's binary format. Its first error sticks, and
// empties it, so that callers check once.
type reader struct {
	rest []byte
	err  error
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
	r.rest = nil
}

func (r *reader) unsupported(what string, code uint32) {
	r.fail(fmt.Errorf("unsupported %s %#x", what, code))
}

func (r *reader) bytes(n uint32) []byte {
	if uint64(n) > uint64(len(r.rest)) {
		r.fail(errTruncated)
		return nil
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) byte() byte {
	if b := r.bytes(1); b != nil {
		return b[0]
	}
	return 0
}

func (r *reader) number() uint32 {
	value, size := binary.Uvarint(r.rest)
	if size <= 0 || value > 1<<32-1 {
		r.fail(errTruncated)
		return 0
	}
	r.rest = r.rest[size:]
	return uint32(value)
}

func (r *reader) signed() int64 {
	var value int64
	for shift := 0; shift < 70; shift += 7 {
		b := r.byte()
		value |= int64(b&0x7f) << shift
		if b < 0x80 {
			if unused := 64 - shift - 7; unused > 0 {
				value = value << unused >> unused
			}
			return value
		}
	}
	r.fail(errTruncated)
	return 0
}

// sized reads bytes that follow their own length.
func (r *reader) sized() []byte { return r.bytes(r.number()) }

// each reads a vector by calling item for each element, and returns its length.
func (r *reader) each(item func()) uint32 {
	count := r.number()
	for i := uint32(0); i < count && r.err == nil; i++ {
		item()
	}
	return count
}

// since returns what has been read since r.rest was mark.
func (r *reader) since(mark []byte) []byte { return mark[:len(mark)-len(r.rest)] }

func appendNumber(out []byte, n uint32) []byte { return binary.AppendUvarint(out, uint64(n)) }

func appendSized(out, content []byte) []byte {
	return append(appendNumber(out, uint32(len(content))), content...)
}
