// Package prelude holds the runtime that both JavaScript engines load before
// any script, and drives it the same way on both.
package prelude

import (
	_ "embed"
	"encoding/json"
	"strconv"

	"github.com/toolgap/toolgap/sandbox/internal/script"
)

var (
	//go:embed inspect.js
	inspect string
	//go:embed console.js
	console string
	//go:embed web.js
	web string
	//go:embed numbers.js
	numbers string
	//go:embed dates.js
	dates string
	//go:embed collation.js
	collation string
	//go:embed session.js
	session string
)

// Source evaluates to a function that takes the host channel and returns the
// runtime's entry points. Each file is one function that extends them.
func Source() string {
	// The built-ins are held here, since a script's `const Map` replaces the global.
	source := "(function (host) { const runtime = { host };\n" +
		"const { Array, BigInt, Date, Error, JSON, Map, Math, Number, Object, Promise, RegExp, Set, String } = globalThis;\n"
	for _, part := range []string{inspect, console, web, numbers, dates, collation, session} {
		source += "(() => {" + part + "\ninstall(runtime); })();\n"
	}
	return source + "return runtime; })"
}

// Entries names the entry points, which session.js defines.
var Entries = []string{"open", "begin", "ignore", "start", "fail", "rejected", "handled", "step", "end"}

// Engine is a JavaScript engine that has loaded Source. Its errors are what a
// script cannot catch.
type Engine interface {
	// Invoke calls an entry point, runs the jobs that are then pending, and
	// returns the entry point's text.
	Invoke(entry string, arguments ...string) (string, error)
	// Evaluate runs source as global code and hands its value to the named entry
	// point, or what it threw to "fail". It reports whether nothing was thrown.
	Evaluate(name, source, entry string) (bool, error)
}

// Open binds a session's functions and globals, given as JSON.
func Open(engine Engine, setup json.RawMessage) error {
	_, err := engine.Invoke("open", string(setup))
	return err
}

// Run runs a script and its timers to their end, and returns its traceback.
func Run(engine Engine, number int, code string) (string, error) {
	if _, err := engine.Invoke("begin", strconv.Itoa(number), code); err != nil {
		return "", err
	}
	program, name := script.JavaScript(code), script.Name(number)
	declared, err := true, error(nil)
	if program.Declarations != "" {
		declared, err = engine.Evaluate(name, program.Declarations, "ignore")
	}
	if declared && err == nil {
		_, err = engine.Evaluate(name, program.Body, "start")
	}
	for more := "yes"; more != "" && err == nil; {
		more, err = engine.Invoke("step")
	}
	if err != nil {
		return "", err
	}
	return engine.Invoke("end")
}
