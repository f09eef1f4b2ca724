package sandbox_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/toolgap/toolgap/sandbox"
	"github.com/toolgap/toolgap/sandbox/testneed"
)

// These benchmarks compare CPU time, which load disturbs less than the wall
// clock. Ours is the whole process's: host functions, the kernel and the collector.

// loopCPU returns the CPU milliseconds of one turn of the benchmark's loop.
func loopCPU(b *testing.B, turn func()) float64 {
	turn()
	before := testneed.CPU()
	for b.Loop() {
		turn()
	}
	return (testneed.CPU() - before).Seconds() * 1000 / float64(b.N)
}

// nativeCPU returns the CPU milliseconds of a whole process, and its output.
func nativeCPU(b *testing.B, program string, arguments ...string) (float64, string) {
	const runs = 20
	var total time.Duration
	var output []byte
	for range runs {
		command := exec.Command(program, arguments...)
		var err error
		output, err = command.Output()
		require.NoError(b, err)
		total += command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	}
	return total.Seconds() * 1000 / runs, string(output)
}

// systemPython avoids a version manager's shim, which would flatter us.
func systemPython(b *testing.B) string {
	if path, err := exec.LookPath("/usr/bin/python3"); err == nil {
		return path
	}
	path, err := exec.Command(testneed.Python(b), "-c", "import sys; print(sys.executable, end='')").Output()
	require.NoError(b, err)
	return string(path)
}

func freshCPU(b *testing.B, engine sandbox.Engine, code string) float64 {
	need(b, engine)
	return loopCPU(b, func() {
		require.Equal(b, "2\n", once(b, sandbox.Config{Engine: engine, Functions: []sandbox.Function{echo}}, code))
	})
}

func BenchmarkFreshInterpreter(b *testing.B) {
	compare := func(b *testing.B, ours, native float64) {
		b.ReportMetric(ours, "cpu-ms")
		b.ReportMetric(native, "native-cpu-ms")
		b.ReportMetric(native/ours, "times-faster")
	}
	b.Run("python", func(b *testing.B) {
		native, _ := nativeCPU(b, systemPython(b), "-c", "print(1 + 1)")
		compare(b, freshCPU(b, sandbox.Python, "print(1 + 1)"), native)
	})
	b.Run("js", func(b *testing.B) {
		native, _ := nativeCPU(b, testneed.Program(b, "node"), "-e", "console.log(1 + 1)")
		compare(b, freshCPU(b, sandbox.JS, "console.log(1 + 1)"), native)
	})
	// Most of goja's CPU is its child's, so only its wall time means anything.
	b.Run("goja", func(b *testing.B) { freshCPU(b, sandbox.Goja, "console.log(1 + 1)") })
	// Monty too runs in worker processes, so this compares wall times.
	b.Run("python-beside-monty", func(b *testing.B) {
		output, err := exec.Command(testneed.Python(b, "pydantic_monty"), "testdata/bench/monty.py").Output()
		require.NoError(b, err)
		var monty float64
		_, err = fmt.Sscan(string(output), &monty)
		require.NoError(b, err)
		freshCPU(b, sandbox.Python, "print(1 + 1)")
		ours := b.Elapsed().Seconds() * 1000 / float64(b.N)
		b.ReportMetric(ours, "wall-ms")
		b.ReportMetric(monty, "monty-wall-ms")
		b.ReportMetric(ours/monty, "times-monty")
	})
}

// BenchmarkPagingJob sets a fresh, metered session against a native python3
// process that reads the same pages from a file.
func BenchmarkPagingJob(b *testing.B) {
	pages := filepath.Join(b.TempDir(), "pages.jsonl")
	require.NoError(b, os.WriteFile(pages, []byte(strings.Join(songPages(), "\n")), 0o600))
	program := "import json, sys\npages = open(sys.argv[1]).readlines()\n" +
		"def list_songs(page): return json.loads(pages[page - 1])\n" + job(b, sandbox.Python)
	for _, engine := range []sandbox.Engine{sandbox.Python, sandbox.JS} {
		b.Run(string(engine), func(b *testing.B) {
			need(b, engine)
			native, want := nativeCPU(b, systemPython(b), "-c", program, pages)
			config, code := sandbox.Config{Engine: engine, Functions: []sandbox.Function{listSongs}}, job(b, engine)
			ours := loopCPU(b, func() { require.Equal(b, want, once(b, config, code)) })
			b.ReportMetric(ours, "cpu-ms")
			b.ReportMetric(native, "native-cpu-ms")
			b.ReportMetric(ours/native, "times-native")
		})
	}
}

// BenchmarkLiveSession measures the private memory of sessions that have run
// the paging job and a second script, and still hold their 5,000 rows.
func BenchmarkLiveSession(b *testing.B) {
	for _, engine := range []sandbox.Engine{sandbox.Python, sandbox.JS} {
		b.Run(string(engine), func(b *testing.B) {
			need(b, engine)
			const count = 40
			var each float64
			for b.Loop() {
				before := privateBytes(b)
				var sessions []*sandbox.Session
				for range count {
					session := open(b, sandbox.Config{Engine: engine, Functions: []sandbox.Function{listSongs}})
					printed(b, session, job(b, engine))
					require.Equal(b, "4999\n", printed(b, session, `songs[4999]["id"]`))
					sessions = append(sessions, session)
				}
				each = float64(privateBytes(b)-before) / count
				for _, session := range sessions {
					require.NoError(b, session.Close())
				}
			}
			b.ReportMetric(each/1e6, "private-MB")
		})
	}
}

// privateBytes is this process's anonymous memory, once Go has returned its garbage.
func privateBytes(t testing.TB) int64 {
	debug.FreeOSMemory()
	debug.FreeOSMemory() // a second collection empties sync.Pools
	return statusBytes(t, "RssAnon:")
}

func statusBytes(t testing.TB, field string) int64 {
	_, rest, _ := strings.Cut(readFile(t, "/proc/self/status"), field)
	var kilobytes int64
	_, err := fmt.Sscan(rest, &kilobytes)
	require.NoError(t, err)
	return kilobytes << 10
}
