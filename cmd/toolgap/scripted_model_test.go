package main

import (
	"bufio"
	"os/exec"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"
)

// modelServer builds the scripted model server, which is internal to harness
// and so cannot be imported here. `go tool` keeps the program in the build cache.
var modelServer = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("go", "tool", "-n", "github.com/toolgap/toolgap/harness/internal/modeltest/serve").Output()
})

// startModel is the command `model SCRIPT.json [LOG]`. It serves a scripted
// model on loopback until the script ends, and sets $MODEL_URL.
func startModel(ts *testscript.TestScript, _ bool, args []string) {
	program, err := modelServer()
	ts.Check(err)
	server := exec.Command(strings.TrimSpace(string(program)), args...)
	var complaint strings.Builder
	server.Dir, server.Stderr = ts.MkAbs("."), &complaint
	stop, err := server.StdinPipe()
	ts.Check(err)
	out, err := server.StdoutPipe()
	ts.Check(err)
	ts.Check(server.Start())
	url, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		_ = server.Wait()
		ts.Fatalf("the scripted model did not start: %s", complaint.String())
	}
	ts.Defer(func() {
		_ = stop.Close()
		_ = server.Wait()
	})
	ts.Setenv("MODEL_URL", strings.TrimSpace(url))
}
