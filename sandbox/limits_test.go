package sandbox_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"

	"github.com/toolgap/toolgap/sandbox"
)

func forever(engine sandbox.Engine, body string) string {
	return in(engine, "while True: ", "for (;;) ") + body
}

func TestEachLimitIsNamedAndTheSessionGoesOn(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine sandbox.Engine) {
		for _, c := range []struct {
			status sandbox.Status
			limits sandbox.Limits
			body   string
			words  string
		}{
			{sandbox.StatusFuel, sandbox.Limits{Fuel: 10_000_000}, "0", "fuel (computation) limit"},
			{sandbox.StatusMemory, sandbox.Limits{Memory: 8 << 20}, in(engine, "x = [x, bytearray(99999)]", "x = [x, new ArrayBuffer(99999)]"), "less than 8.0 MiB"},
			{sandbox.StatusOutput, sandbox.Limits{Flood: 1000}, "print(1)", "output limit"},
			{sandbox.StatusCalls, sandbox.Limits{Calls: 3}, "echo()", "at most 3 calls"},
		} {
			session := open(t, sandbox.Config{Engine: engine, Limits: c.limits, Globals: map[string]json.RawMessage{"given": []byte("4")}})
			for _, earlier := range []string{"", "x = 1"} { // stopped as the first script, and as a later one
				if earlier != "" {
					printed(t, session, earlier)
				}
				result := run(t, session, "x = 2; echo(); print('so far')\n"+forever(engine, c.body))
				assert.Equal(t, c.status, result.Status)
				assert.Regexp(t, "^so far\n", result.Output)
				assert.Contains(t, result.Error, c.words)
				assert.Equal(t, engine == sandbox.Goja, strings.Contains(result.Error, "were lost"))
				assert.Equal(t, max(1, c.limits.Calls), result.Calls)
			}
			assert.Equal(t, "4\n", printed(t, session, "echo(given)['a']"))
			if engine != sandbox.Goja {
				assert.Equal(t, "1\n", printed(t, session, "x"))
			}
		}
	})
}

func TestTimeout(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine sandbox.Engine) {
		session := open(t, sandbox.Config{Engine: engine, Limits: sandbox.Limits{Fuel: 1 << 50, Timeout: 50 * time.Millisecond}})
		assert.Equal(t, sandbox.StatusTimeout, run(t, session, forever(engine, "0")).Status)
	})
}

func TestTimeInAFunctionIsNotCharged(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine sandbox.Engine) {
		t.Parallel()
		const limit = 3 * time.Second // ample for the script itself, under any load
		slow := function("slow", func(json.RawMessage) (json.RawMessage, error) { time.Sleep(limit); return nil, nil })
		result := run(t, open(t, sandbox.Config{Engine: engine, Functions: []sandbox.Function{slow}, Limits: sandbox.Limits{Timeout: limit}}),
			"slow()\n"+in(engine, "for _ in range(20000): pass", "for (let n = 0; n < 2e5; n++);"))
		assert.Equal(t, sandbox.StatusOK, result.Status)
		assert.Less(t, result.CPU, limit)
	})
}

func TestErrCallLimitCannotBeCaught(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine sandbox.Engine) {
		spent := function("spent", func(json.RawMessage) (json.RawMessage, error) {
			return nil, fmt.Errorf("episode: %w", sandbox.ErrCallLimit)
		})
		result := run(t, open(t, sandbox.Config{Engine: engine, Functions: []sandbox.Function{spent}}),
			in(engine, "try: spent()\nfinally: print('caught')", "try { spent() } finally { print('caught') }"))
		assert.Equal(t, sandbox.StatusCalls, result.Status)
		assert.Empty(t, result.Output)
		assert.Zero(t, result.Calls)
	})
}

func TestTotals(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine sandbox.Engine) {
		for _, c := range []struct {
			status sandbox.Status
			limits sandbox.Limits
			code   string
		}{
			{sandbox.StatusFuel, sandbox.Limits{Fuel: 2_000_000, TotalFuel: 3_000_000}, forever(engine, "0")},
			{sandbox.StatusTimeout, sandbox.Limits{Timeout: 20 * time.Millisecond, TotalTimeout: 30 * time.Millisecond}, forever(engine, "0")},
			{sandbox.StatusCalls, sandbox.Limits{TotalCalls: 3}, "echo(); echo()"},
			{sandbox.StatusOutput, sandbox.Limits{TotalFlood: 6}, "print(123)"},
			{sandbox.StatusError, sandbox.Limits{TotalSource: 8}, "x = 1"},
		} {
			session := open(t, sandbox.Config{Engine: engine, Limits: c.limits})
			assert.NotContains(t, run(t, session, c.code).Error, "all scripts together")
			for range 2 {
				result := run(t, session, c.code)
				assert.Equal(t, c.status, result.Status)
				assert.Contains(t, result.Error, "all scripts together")
			}
		}
	})
}

func TestSizesPastALimitAreRefused(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine sandbox.Engine) {
		session := open(t, sandbox.Config{Engine: engine, Limits: sandbox.Limits{Source: 40}})
		result := run(t, session, "print(1)"+strings.Repeat(" ", 33))
		assert.Contains(t, result.Error, "the source limit is 40")
		assert.Empty(t, result.Output)

		result = run(t, session, in(engine, "echo('x' * (8 << 20))", "echo('x'.repeat(8 << 20))"))
		assert.Contains(t, result.Error, "ToolError: the arguments are over 8 MiB")
		assert.Zero(t, result.Calls)
	})
}

func TestLongOutputIsCutAndIsNoFailure(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine sandbox.Engine) {
		output := once(t, sandbox.Config{Engine: engine, Limits: sandbox.Limits{Output: 101}},
			"print('first'); print("+in(engine, "'東' * 9999", "'東'.repeat(9999)")+"); print('last')")
		assert.Regexp(t, `^first\n東+\n\[\.\.\. output truncated: 299\d\d of 30009 bytes cut here \.\.\.\]\n東+\nlast\n$`, output)
		assert.True(t, utf8.ValidString(output))
	})
}

func TestGarbageIsNotMemory(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine sandbox.Engine) {
		once(t, sandbox.Config{Engine: engine, Limits: sandbox.Limits{Memory: 16 << 20}},
			in(engine, "for _ in range(200): x = bytearray(1 << 20)", "for (let n = 0; n < 200; n++) x = new ArrayBuffer(1 << 20)"))
	})
}
