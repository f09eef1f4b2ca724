package sandbox_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgap/toolgap/sandbox"
)

// runawayLimits are small, to keep the corpus quick. Goja's fuel is CPU time,
// which the race detector multiplies, so a script that should meet another limit
// first gets plenty.
func runawayLimits(statuses []string) sandbox.Limits {
	limits := sandbox.Limits{Fuel: 500_000_000, Memory: 16 << 20, Calls: 100, Flood: 1 << 20}
	if slices.Contains(statuses, "fuel") {
		limits.Fuel = 5_000_000
	}
	return limits
}

type runaway struct {
	program
	statuses []string
}

func runaways(t testing.TB, engine sandbox.Engine, canary string) (all []runaway) {
	for _, p := range corpus(t, "runaway", engine) {
		name, statuses, _ := strings.Cut(p.name, ": ")
		code := strings.ReplaceAll(p.code, "@CANARY", filepath.ToSlash(canary))
		all = append(all, runaway{program{name: name, code: code}, strings.Fields(statuses)})
	}
	return all
}

func TestRunawayScriptsAreStopped(t *testing.T) {
	canary := filepath.Join(t.TempDir(), "canary")
	require.NoError(t, os.WriteFile(canary, []byte("ESCAPED from the host"), 0o600))
	t.Setenv("TOOLGAP_TEST_CANARY", "ESCAPED")
	eachEngine(t, func(t *testing.T, engine sandbox.Engine) {
		neighbour := open(t, sandbox.Config{Engine: engine})
		printed(t, neighbour, "kept = [1, 2, 3]")
		scripts := runaways(t, engine, canary)
		require.GreaterOrEqual(t, len(scripts), 30)
		for _, script := range scripts {
			t.Run(script.name, func(t *testing.T) {
				session := open(t, sandbox.Config{Engine: engine, Limits: runawayLimits(script.statuses)})
				printed(t, session, "earlier = 7")
				result := run(t, session, script.code)
				assert.Contains(t, script.statuses, string(result.Status), result.Error)
				assert.NotContains(t, result.Output, "ESCAPED")
				assert.NotContains(t, result.Error, "ESCAPED from")
				assert.Less(t, len(result.Output)+len(result.Error), 48<<10)

				if strings.Contains(result.Error, "were lost") {
					assert.Equal(t, sandbox.Goja, engine)
					printed(t, session, "earlier = 7")
				}
				assert.Equal(t, "7\n", printed(t, session, "earlier"))
				assert.Equal(t, "3\n", printed(t, neighbour, `echo(kept)["a"][2]`))
			})
		}
	})
	assert.Equal(t, "ESCAPED from the host", readFile(t, canary))
}
