package guest

import (
	"strconv"
	"time"
)

// lastInstant keeps a clock within what nanoseconds since 1970 can count.
var lastInstant = time.Date(2260, 1, 1, 0, 0, 0, 0, time.UTC)

// Advance moves a virtual clock forward, as a script's sleep does.
func Advance(now time.Time, by time.Duration) time.Time {
	return now.Add(max(0, min(by, lastInstant.Sub(now))))
}

// SleepTime reads the body of a Sleep message. Junk sleeps for no time.
func SleepTime(body []byte) time.Duration {
	milliseconds, _ := strconv.ParseUint(string(body), 10, 32)
	return time.Duration(milliseconds) * time.Millisecond
}
