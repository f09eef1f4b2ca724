package main

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/toolgap/toolgap/harness/runfile"
	"github.com/toolgap/toolgap/harness/study"
	"github.com/toolgap/toolgap/scoring"
)

func TestProgressShowsRatesSpendErrorsAndTimeLeft(t *testing.T) {
	p := study.Progress{
		Planned: 100, Resumed: 30, Graded: 38, Errors: 2, Spend: runfile.Spend{Requests: 9, Tokens: 12345, Cost: 1.5},
		Arms: []study.ArmProgress{{Arm: scoring.Arm{Model: "p/m", Mode: "plain"}, Graded: 38, Passed: 19}, {Arm: scoring.Arm{Model: "p/m", Mode: "code"}}},
	}
	assert.Equal(t, []string{"40/100 episodes", "2 errors", "12,345 tokens, $1.50", "6m0s left"}, runState(p, time.Minute))
	assert.Equal(t, []string{"plain: 50%", "code: –"}, packLines(passRates(p), 12))
	assert.Equal(t, "7 tokens, cost unknown", spent(runfile.Spend{Tokens: 7, Unpriced: 1}))
	assert.Equal(t, "at least 7 tokens, at least $0.004", spent(runfile.Spend{Tokens: 7, Cost: 0.004, Unpriced: 1, Uncounted: 1}))
}
