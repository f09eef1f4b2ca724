package sandbox_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgap/toolgap/sandbox"
)

func TestLargeGlobalsCostTheScriptNothing(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine sandbox.Engine) {
		globals := map[string]json.RawMessage{"evidence": []byte("[" + strings.Join(songPages()[:30], ",") + "]")}
		result := run(t, open(t, sandbox.Config{Engine: engine, Globals: globals}), `evidence[29]["items"][49]["id"]`)
		assert.Equal(t, "1499\n", result.Output)
		assert.Less(t, result.Fuel, int64(50_000))
	})
}

func TestSessionsShareNothing(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine sandbox.Engine) {
		look := in(engine, "import json; print(hasattr(json, 'secret'), 'secret' in globals())",
			"console.log([].secret ? 'True' : 'False', typeof secret === 'number' ? 'True' : 'False');\n")
		for range 3 { // later turns get a recycled interpreter
			code := look + in(engine, "\njson.secret = secret = 1", "Array.prototype.secret = secret = 1")
			assert.Equal(t, "False False\n", once(t, sandbox.Config{Engine: engine}, code))
		}
	})
}

func TestSeedsAndReplay(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine sandbox.Engine) {
		scripts := []string{
			in(engine, "import random, uuid\nprint(random.random(), uuid.uuid4(), set('abcdef'), id([]))", "Math.random()"),
			in(engine, "while True: x = random.random()", "for (;;) x = Math.random()"),
			in(engine, "[random.random() for _ in range(3)], id({})", "[1, 2, 3].map(Math.random)"),
		}
		replay := func(seed uint64, scripts []string) (results []sandbox.Result) {
			session := open(t, sandbox.Config{Engine: engine, Seed: seed, Limits: sandbox.Limits{Fuel: 10_000_000}})
			for _, code := range scripts {
				result := run(t, session, code)
				result.CPU = 0
				results = append(results, result)
			}
			require.NoError(t, session.Close())
			return results
		}
		first := replay(1, scripts)
		assert.Equal(t, engine != sandbox.Goja, first[0].Fuel > 0)
		assert.NotEqual(t, first[0].Output, replay(2, scripts[:1])[0].Output)
		assert.NotEqual(t, first[0].Output, replay(1+1<<32, scripts[:1])[0].Output)
		again := make(chan []sandbox.Result)
		for range 4 {
			go func() { again <- replay(1, scripts) }()
		}
		for range 4 {
			assert.Equal(t, first, <-again)
		}
	})
}

func TestFunctionsMayRunSessionsToAnyDepth(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine sandbox.Engine) {
		var nested func(depth int) string
		nested = func(depth int) string {
			if depth == 0 {
				return "0"
			}
			inner := function("inner", func(json.RawMessage) (json.RawMessage, error) { return []byte(nested(depth - 1)), nil })
			return once(t, sandbox.Config{Engine: engine, Functions: []sandbox.Function{inner}}, "inner() + 1")
		}
		depth := sandbox.Turns + 1
		assert.Equal(t, fmt.Sprintln(depth), nested(depth))
	})
}

func TestWhatIsNotTheScriptsDoingIsAnError(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine sandbox.Engine) {
		ctx, cancel := context.WithCancel(context.Background())
		defer cancel()
		session := open(t, sandbox.Config{Engine: engine, Limits: sandbox.Limits{Fuel: 1 << 50}, Functions: []sandbox.Function{
			function("cancel_soon", func(json.RawMessage) (json.RawMessage, error) { go cancel(); return nil, nil }),
			function("garble", func(json.RawMessage) (json.RawMessage, error) { return []byte("{"), nil }),
			function("explode", func(json.RawMessage) (json.RawMessage, error) { panic("a bug") }),
		}})
		_, err := session.Run(ctx, "cancel_soon()\n"+in(engine, "while True: pass", "for (;;);"))
		assert.ErrorIs(t, err, context.Canceled)
		_, err = session.Run(context.Background(), "garble()")
		assert.ErrorContains(t, err, "garble returned invalid JSON")
		assert.PanicsWithValue(t, "a bug", func() { run(t, session, "explode()") })
		assert.Equal(t, "2\n", printed(t, session, "1 + 1"))

		require.NoError(t, session.Close())
		_, err = session.Run(context.Background(), "1")
		assert.ErrorContains(t, err, "closed")
	})
}

func TestOpenRefusesABadConfig(t *testing.T) {
	for want, config := range map[string]sandbox.Config{
		"unknown engine":        {Engine: "ruby"},
		"negative":              {Engine: sandbox.Goja, Limits: sandbox.Limits{Calls: -1}},
		"between 1MiB and 2GiB": {Engine: sandbox.Goja, Limits: sandbox.Limits{Memory: 5}},
		"a name of its own":     {Engine: sandbox.Goja, Functions: []sandbox.Function{echo, echo}},
		"not valid JSON":        {Engine: sandbox.Goja, Globals: map[string]json.RawMessage{"x": nil}},
	} {
		_, err := sandbox.Open(context.Background(), config)
		assert.ErrorContains(t, err, want)
	}
}
