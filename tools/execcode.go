package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/toolgap/toolgap/sandbox"
)

// Code is how a dispatcher offers exec_code.
type Code struct {
	Engine sandbox.Engine
	Limits sandbox.Limits
	// Only removes the plain tools, which scripts can still call.
	Only bool
	// Globals are variables that scripts start with.
	Globals map[string]json.RawMessage
}

var codeParameters = sync.OnceValue(func() []parameter {
	code, err := newParameter("code", []byte(`{"type":"string","description":"The script."}`))
	if err != nil {
		panic(err)
	}
	code.required = true
	return []parameter{code}
})

// offer adds exec_code to the plain tools, or folds them into its description.
func (c *Code) offer(plain []Spec) []Spec {
	language, example, printing, library := "JavaScript", "tool_name({argument: value})", "console.log", "There are no modules."
	if c.Engine == sandbox.Python {
		language, example, printing, library = "Python", "tool_name(argument=value)", "print", "Only the standard library is there."
	}
	which := "Each of the other tools"
	if c.Only {
		which = "Each tool listed below"
	}
	var description strings.Builder
	fmt.Fprintf(&description, "Run a %s script. %s is a global function in it, called as %s: it returns its result as parsed data, "+
		"and raises ToolError if it fails. You get back only what the script shows with %s, and the value of a last bare expression. "+
		"Variables are kept for your next script. %s There are no files and no network.", language, which, example, printing, library)
	if c.Only {
		for _, spec := range plain {
			fmt.Fprintf(&description, "\n\n%s: %s\nArguments: %s", spec.Name, spec.Description, spec.Parameters)
		}
		plain = nil
	}
	return append(plain, Spec{ExecCode, description.String(), objectSchema(codeParameters())})
}

type runningScript struct {
	calls []Call
	// held counts the bytes of the calls, all of which the trace keeps.
	held int
	// fault is a failure of the harness during one of the script's calls.
	fault error
}

// maxScriptTrace keeps a script from filling the host's memory through the trace.
const maxScriptTrace = 64 << 20

func (d *Dispatcher) execCode(ctx context.Context, arguments string) (Call, error) {
	call := Call{Name: ExecCode, Arguments: arguments}
	if !d.admit(&d.scripts) {
		return d.overBudget(call), nil
	}
	bound, err := bind(codeParameters(), arguments)
	if err != nil {
		return call.failed(BadArguments, err.Error()), nil
	}
	if err := d.openSession(ctx); err != nil {
		return call, err
	}
	d.running.calls = nil
	result, err := d.session.Run(ctx, bound["code"].(string))
	if err != nil && ctx.Err() != nil {
		result.Status = sandbox.StatusTimeout
	}
	call.Script = &Script{
		Status: string(result.Status), Output: result.Output, Error: result.Error,
		Fuel: result.Fuel, CPUMS: float64(result.CPU.Microseconds()) / 1000, Calls: d.running.calls,
	}
	call.Content = result.Output
	if result.Status != sandbox.StatusOK {
		call.Failure = ScriptFailed
		call.Content = strings.TrimLeft(strings.TrimRight(result.Output, "\n")+"\n"+strings.TrimRight(result.Error, "\n")+"\n"+writesMade(d.running.calls), "\n")
	} else if call.Content == "" {
		call.Content = "(The script ran and printed nothing.)"
	}
	return call, errors.Join(err, d.running.fault)
}

// openSession starts the interpreter at the first script, so that an episode that runs none pays nothing.
func (d *Dispatcher) openSession(ctx context.Context) (err error) {
	if d.session != nil {
		return nil
	}
	d.running = &runningScript{}
	code := d.options.Code
	config := sandbox.Config{Engine: code.Engine, Limits: code.Limits, Globals: code.Globals, Now: d.catalogue.world.Clock, Seed: uint64(d.options.Seed)}
	for _, t := range d.catalogue.tools {
		config.Functions = append(config.Functions, sandbox.Function{
			Name: t.name, Params: parameterNames(t.parameters),
			Call: func(ctx context.Context, arguments json.RawMessage) (json.RawMessage, error) {
				return d.callFromScript(ctx, t.name, string(arguments))
			},
		})
	}
	d.session, err = sandbox.Open(ctx, config)
	return err
}

func (d *Dispatcher) callFromScript(ctx context.Context, name, arguments string) (json.RawMessage, error) {
	script := d.running
	if script.held += len(arguments); script.held > maxScriptTrace {
		return nil, sandbox.ErrCallLimit
	}
	call, err := d.dispatch(ctx, name, arguments)
	if err != nil {
		script.fault = err
		return nil, sandbox.ErrCallLimit
	}
	script.calls, script.held = append(script.calls, call), script.held+len(call.Content)
	return call.InScript()
}

// InScript gives the call's answer as a sandbox function returns it.
func (c Call) InScript() (json.RawMessage, error) {
	switch c.Failure {
	case "":
		return json.RawMessage(c.Content), nil
	case OverBudget:
		return nil, sandbox.ErrCallLimit
	}
	return nil, errors.New(strings.TrimPrefix(c.Content, errorPrefix))
}

// writesMade tells the agent what a failed script had already changed, so that it does not do it twice.
func writesMade(calls []Call) string {
	const mostListed = 20
	var writes []string
	for _, call := range calls {
		if call.Writes && call.Failure == "" {
			writes = append(writes, fmt.Sprintf("\n- %s %s -> %s", call.Name, shorten(call.Arguments), shorten(call.Content)))
		}
	}
	if len(writes) == 0 {
		return "The script made no write."
	}
	heading := fmt.Sprintf("Writes that the script made before it stopped, which stay made (%d):", len(writes))
	if extra := len(writes) - mostListed; extra > 0 {
		writes = append(append(writes[:mostListed/2:mostListed/2], fmt.Sprintf("\n- … %d more …", extra)), writes[len(writes)-mostListed/2:]...)
	}
	return heading + strings.Join(writes, "")
}

func shorten(text string) string {
	const longest = 200
	if len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest], "") + "…"
}
