package script

import (
	"runtime"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestClean(t *testing.T) {
	for code, want := range map[string]string{
		"```python\nx\n```":           "x\n",
		"\n ~~~ js \nx\n  ~~~\n\n":    "x\n",
		"```\nx":                      "x",
		"````md\na = '```'\n````":     "a = '```'\n",
		"\ufeffa\r\nb\rc\xff":         "a\nb\nc\uFFFD",
		"a = '''\n```\nx\n```\n'''":   "a = '''\n```\nx\n```\n'''",
		"`a template`\n`and another`": "`a template`\n`and another`",
	} {
		assert.Equal(t, want, Clean(code))
	}
}

// evaluate runs programs in turn on one runtime, and returns the last one's value.
func evaluate(t *testing.T, programs ...Program) string {
	vm := goja.New()
	var value goja.Value
	for _, program := range programs {
		var err error
		value, err = vm.RunString(program.Declarations + ";" + program.Body + "()")
		require.NoError(t, err, program)
	}
	return value.Export().(*goja.Promise).Result().String()
}

// Each script declares a, which the next must find to be 1.
var declarations = []string{
	"const a = 1",
	"let b, a = 1, c",
	"const {x: [a = 1], ...rest} = {x: []}",
	"let [, ...[a]] = [0, 1]",
	"let z\n[a] = [1]",
	"var z\n(() => { a = 1 })()",
	"if (0) var z; else { try { var a = 1 } finally {} }",
	"for (var z = 0, a = 0; z < 1; z++) a++",
	"for (var [a] of [[1]]);",
	"switch (1) { case 1: found: for (var a in [0, 0]); }",
	"class A { static one = 1 }\n[a] = [A.one]",
	"let a = f(); async function g() {}\nfunction f() { return 1 }",
	"'use strict'; const a = f(); function f() { return this ?? 1 }",
	"const é = 'é東'; const a = await 1 // the end",
	"const a = 1; { const a = 2 } for (let a of [3]);",
	"var a = 1; var a",
}

func TestDeclarationsOutliveTheirScript(t *testing.T) {
	for _, code := range declarations {
		program := JavaScript(code)
		assert.Equal(t, "1", evaluate(t, program, program, JavaScript("a")), code)
	}
	assert.Equal(t, "undefined", evaluate(t, JavaScript("let a = 1"), JavaScript("let a; a")))
}

func TestLastExpression(t *testing.T) {
	for code, want := range map[string]string{
		"({a: 1}).a":           "1",
		"((1) + 2)":            "3",
		"// :(\n4":             "4",
		"(() => 5)()":          "5",
		"await 6;":             "6",
		"let n = 0; n++":       "undefined",
		"if (true) { 7 }":      "undefined",
		"const o = {}; o?.a":   "undefined",
		"[8].map((n) => n)[0]": "8",
	} {
		assert.Equal(t, want, evaluate(t, JavaScript(code)), code)
	}
}

func TestWhatCannotBeParsedIsOnlyWrapped(t *testing.T) {
	for _, code := range []string{"let = = 1", "}); (function () {", strings.Repeat("[", 100_000), strings.Repeat("!", 200_000) + "1"} {
		assert.Equal(t, Program{Body: opening + code + closing}, JavaScript(code))
	}
}

func TestNestedLabelsCannotTakeTheHostsMemory(t *testing.T) {
	for _, code := range []string{
		strings.Repeat("x:", 9000),
		strings.Repeat("x:{", 4000),
		strings.Repeat("x/**/:if(1)", 4000),
		strings.Repeat("(x'':", 4000),
		strings.Repeat("x:[class{static{", 1000) + strings.Repeat("x:1;", 50_000),
		strings.Repeat("x:", 200) + "{" + strings.Repeat("x:1;", 60_000),
		strings.Repeat("x:", 990), // just inside the bound
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		assert.Empty(t, JavaScript(code).Declarations)
		runtime.ReadMemStats(&after)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(200<<20), code[:24])
	}
}

func TestThousandsOfSpeltOutRecordsAreStillDeclared(t *testing.T) {
	code := "const rows = [" + strings.Repeat(`{id: 7, at: "2026-03-18 09:30:00", tags: [], gone: null},`, 4000) + "];\nrows.map(r => ({id: r.id})).length"
	assert.Equal(t, "4000", evaluate(t, JavaScript(code)))
	assert.Equal(t, "var rows;", JavaScript(code).Declarations)
}

func compiles(source string) (ok bool) {
	defer func() { ok = recover() == nil && ok }()
	tree, err := parser.ParseFile(nil, "", source, 0, parser.WithDisableSourceMaps)
	if err == nil {
		_, err = goja.CompileAST(tree, false)
	}
	return err == nil
}

// FuzzNormalise checks that a script keeps its lines, and that one which compiled still does.
func FuzzNormalise(f *testing.F) {
	for _, code := range declarations {
		f.Add(code)
	}
	f.Add("```js\nimport fs from 'fs'\n```")
	f.Fuzz(func(t *testing.T, code string) {
		code = Clean(code)
		require.True(t, utf8.ValidString(code))
		program := JavaScript(code)
		if _, parsed := parse(opening + code + closing); !parsed {
			return
		}
		require.Equal(t, strings.Count(code, "\n")+1, strings.Count(program.Body, "\n"))
		if compiles(opening + code + closing) {
			require.True(t, compiles(program.Declarations), program.Declarations)
			// goja checks a regular expression only once its value is used, as a last expression's is.
			showsRegExp := strings.Contains(program.Body, "return ") && strings.Count(code, "/") >= 2
			require.True(t, showsRegExp || compiles(program.Body), program.Body)
		}
	})
}

// BenchmarkHostileSource reports the slowest of some scripts that aim at the
// parser, which runs on the host and unmetered.
func BenchmarkHostileSource(b *testing.B) {
	var worst time.Duration
	for b.Loop() {
		for _, unit := range []string{
			"(", "(a,", "(a=", "async(", "`${", "a=>", "a?.", "a+", "if(a)", "# ", "a\n)", "var a;", "let a\n", "function f(){}", "x:", "await(",
		} {
			for _, size := range []int{1990, 256 << 10} { // inside the bound on labels, and the source limit
				started := time.Now()
				JavaScript(strings.Repeat(unit, size/len(unit)) + "a")
				worst = max(worst, time.Since(started))
			}
		}
	}
	b.ReportMetric(worst.Seconds()*1000, "worst-ms")
}
