package sandbox_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/toolgap/toolgap/sandbox"
)

// With sandbox.Python or sandbox.JS as the engine, the same script runs in
// WebAssembly, after one download.
func Example() {
	ctx := context.Background()
	add := sandbox.Function{Name: "add", Params: []string{"a", "b"},
		Call: func(_ context.Context, arguments json.RawMessage) (json.RawMessage, error) {
			var in struct{ A, B int }
			err := json.Unmarshal(arguments, &in)
			return fmt.Append(nil, in.A+in.B), err
		}}
	session, err := sandbox.Open(ctx, sandbox.Config{Engine: sandbox.Goja, Functions: []sandbox.Function{add}})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = session.Close() }()
	result, err := session.Run(ctx, "add(40, 2)")
	fmt.Println(result.Status, err, result.Output)
	// Output: ok <nil> 42
}
