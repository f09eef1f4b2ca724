package sandbox

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/toolgap/toolgap/sandbox/internal/guest"
)

// Status says how a script ended.
type Status string

// A script ends well, with an error of its own, or at a limit.
const (
	StatusOK      Status = "ok"
	StatusError   Status = "error"
	StatusFuel    Status = "fuel"
	StatusTimeout Status = "timeout"
	StatusMemory  Status = "memory"
	StatusOutput  Status = "output"
	StatusCalls   Status = "calls"
)

// Result is what one script did.
type Result struct {
	Status Status
	// Output is what it printed, up to its end or its limit.
	Output string
	// Error is its traceback, or which limit it hit, what to do about that and
	// what became of its variables. It is worded for the script's author.
	Error string
	// Calls counts the bound functions that it called.
	Calls int
	// Fuel is the same on every run of the same scripts. It is zero on Goja,
	// which is metered in CPU time.
	Fuel int64
	CPU  time.Duration
}

var stateNotices = map[guest.State]string{
	guest.RolledBack: " Variables are as they were before this script.",
	guest.Lost:       " The interpreter was restarted, so variables from earlier scripts were lost: define them again.",
}

// explain words the limit that stopped a run.
func (r *run) explain(stop guest.Stop) string {
	limits := r.session.limits
	var limit, advice string
	var shared bool // whether the session's total bound first
	switch stop {
	case guest.StopFuel:
		limit, shared = "fuel (computation)", r.allowed.fuel < limits.Fuel
		advice = "Look for a loop that never ends, or do less in one script."
	case guest.StopTimeout:
		limit, shared = "time", r.allowed.time < limits.Timeout
		advice = fmt.Sprintf("Look for a loop that never ends, or do less than %s of work in one script.", limits.Timeout)
	case guest.StopMemory:
		limit = "memory"
		advice = fmt.Sprintf("Hold less than %s at once.", humanize.IBytes(uint64(limits.Memory)))
	case guest.StopOutput:
		limit, shared = "output", r.allowed.printed < limits.Flood
		advice = "Print a summary or a few rows."
	case guest.StopCalls:
		limit, shared = "tool call", r.refused || r.allowed.calls < limits.Calls
		advice = fmt.Sprintf("Make at most %d calls in one script.", limits.Calls)
	}
	if shared {
		return fmt.Sprintf("Stopped: the %s limit for all scripts together is used up.", limit)
	}
	return fmt.Sprintf("Stopped: the script hit its %s limit. %s", limit, advice)
}
