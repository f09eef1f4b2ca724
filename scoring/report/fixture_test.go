package report

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/toolgap/toolgap/scoring"
)

var (
	ph = scoring.Arm{Model: "m", Mode: "plain", Info: "hidden"}
	pe = scoring.Arm{Model: "m", Mode: "plain", Info: "evidence"}
	ch = scoring.Arm{Model: "m", Mode: "code", Info: "hidden", Engine: "python"}
	ce = scoring.Arm{Model: "m", Mode: "code", Info: "evidence", Engine: "python"}
)

// played reads a word for each task, its own family, and a letter for each
// trial: 1 passed, 0 failed, e errored.
func played(a scoring.Arm, outcomes string) []scoring.Result {
	var results []scoring.Result
	for task, trials := range strings.Fields(outcomes) {
		for trial, outcome := range trials {
			r := scoring.Result{Task: fmt.Sprint("t", task), Family: fmt.Sprint("f", task), Arm: a, Trial: trial + 1, Ending: scoring.Finished}
			if outcome == 'e' {
				r.Outcome, r.Error = scoring.Errored, "the provider is down"
			} else {
				r.Passed = new(outcome == '1')
			}
			results = append(results, r)
		}
	}
	return results
}

func build(t testing.TB, results []scoring.Result) *Report {
	t.Helper()
	r, err := Build(results, Options{})
	require.NoError(t, err)
	return r
}

// text is the terminal summary, unwrapped.
func text(t testing.TB, r *Report) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, r.WriteText(&out))
	return strings.Join(strings.Fields(out.String()), " ")
}

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// invented makes up a study of four arms a model, with every field filled in.
func invented(models, families, trials int) []scoring.Result {
	random := rand.New(rand.NewPCG(1, 2))
	capabilities := []string{"full-retrieval", "filtering", "aggregation", "step-dependency", "boundary", "cascade"}
	causes := []scoring.Cause{scoring.ActedEarly, scoring.ActedEarly, scoring.MissedShown, scoring.ChangedTooMuch, scoring.WrongValues, scoring.NoWrite}
	var results []scoring.Result
	for family := range families {
		ease, help := random.NormFloat64(), random.NormFloat64()/2+float64(5-family%6)/3
		for task := range 3 + family%5 {
			for cell := range models * 4 * trials {
				model, arm, trial := cell/(4*trials), cell/trials%4, cell%trials
				a := []scoring.Arm{ph, ch, pe, ce}[arm]
				a.Model = fmt.Sprint("invented-", model+1)
				calls := 1 + random.IntN(10+family%7*8)
				passed := random.Float64() < logistic(ease+float64(model)/2-1.5+float64(arm%2)*help+float64(arm/2)+float64(calls)/40)
				issued := calls - arm%2*(calls*4/5)
				r := scoring.Result{
					Task: fmt.Sprintf("family-%d/%d", family, task), World: []string{"music", "moba", "meetings"}[family/2%3], Family: fmt.Sprint("family-", family),
					Capabilities: []string{capabilities[family%6], capabilities[family/6%6]}, Arm: a, Trial: trial + 1,
					Ending: scoring.Finished, Passed: &passed, Turns: new(issued/2 + 1), ModelCalls: &issued, ToolCalls: &calls,
					Seconds: new(float64(issued) * (1 + random.Float64())),
					Usage:   scoring.Usage{InputTokens: new(int64(issued * 900)), OutputTokens: new(int64(issued * 70)), Cost: new(float64(issued*(1+model*model)) / 500)},
					Trace:   &scoring.Trace{Calls: calls, FailedCalls: calls / 20, Recovered: calls / 30, Scripts: arm % 2 * issued, ScriptCalls: arm % 2 * calls},
				}
				if !passed {
					r.Cause = causes[random.IntN(len(causes)-arm/2*2)+arm/2*2]
				}
				results = append(results, r)
			}
		}
	}
	return results
}
