// Package zone answers scripts' questions about time zones.
package zone

import (
	"encoding/binary"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // for hosts that have no zone files
)

var (
	// Only IANA names: "Local" and "localtime" would tell a script about the host.
	ianaName  = regexp.MustCompile(`^[A-Z][\w+-]{0,30}(/[A-Z][\w+-]{0,30}){0,2}$`)
	locations sync.Map
)

func load(name string) (*time.Location, error) {
	if location, ok := locations.Load(name); ok {
		return location.(*time.Location), nil
	}
	if ianaName.MatchString(name) && !strings.HasPrefix(strings.ToLower(name), "local") {
		if location, err := time.LoadLocation(name); err == nil {
			locations.Store(name, location)
			return location, nil
		}
	}
	return nil, fmt.Errorf("no time zone is named %.80q", name)
}

// Offset answers "NAME\nSECONDS" with that instant's offset and abbreviation, as JSON.
func Offset(question string) ([]byte, error) {
	name, instant, _ := strings.Cut(question, "\n")
	location, err := load(name)
	if err != nil {
		return nil, err
	}
	seconds, _ := strconv.ParseInt(instant, 10, 48)
	abbreviation, offset := time.Unix(seconds, 0).In(location).Zone()
	return fmt.Appendf(nil, "[%d,%q]", offset, abbreviation), nil
}

// TZif writes a zone from 1800 to 2100 in the format of RFC 8536, since Go
// does not give out the bytes that it read.
func TZif(name string) ([]byte, error) {
	location, err := load(name)
	if err != nil {
		return nil, err
	}
	type period struct {
		abbreviation string
		offset       int
		summer       bool
	}
	var periods []period
	var times, indices, types, names []byte
	for t, previous := time.Date(1800, 1, 1, 0, 0, 0, 0, location), -1; t.Year() < 2100; {
		p := period{summer: t.IsDST()}
		p.abbreviation, p.offset = t.Zone()
		index := slices.Index(periods, p)
		if index < 0 {
			index, periods = len(periods), append(periods, p)
			types = append(binary.BigEndian.AppendUint32(types, uint32(p.offset)), flag(p.summer), byte(len(names)))
			names = append(append(names, p.abbreviation...), 0)
		}
		if index != previous {
			times, indices = binary.BigEndian.AppendUint64(times, uint64(t.Unix())), append(indices, byte(index))
		}
		_, end := t.ZoneBounds()
		if end.IsZero() {
			break
		}
		if !end.After(t) { // on the last day of a leap year, Go's bound falls a day short
			end = t.Add(24 * time.Hour)
		}
		t, previous = end, index
	}
	// Readers skip the 32-bit block, so it is empty. So is the closing rule.
	return slices.Concat(header(0, 0, 0), header(len(indices), len(periods), len(names)),
		times, indices, types, names, []byte("\n\n")), nil
}

func header(transitions, types, characters int) []byte {
	out := append([]byte("TZif2"), make([]byte, 15)...)
	for _, count := range []int{0, 0, 0, transitions, types, characters} {
		out = binary.BigEndian.AppendUint32(out, uint32(count))
	}
	return out
}

func flag(set bool) byte {
	if set {
		return 1
	}
	return 0
}
