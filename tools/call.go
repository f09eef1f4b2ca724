package tools

import "encoding/json"

// ExecCode is the name of the tool that runs a script.
const ExecCode = "exec_code"

// Spec is a tool as an agent sees it.
type Spec struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

// Failure says why a call failed. A failed call to a world's tool changes nothing.
type Failure string

// The ways in which a call fails.
const (
	UnknownTool  Failure = "unknown_tool"
	BadArguments Failure = "bad_arguments"
	// Refused is the product's own answer: a guard or a constraint.
	Refused Failure = "refused"
	// Transient is a seeded fault; the same call may succeed if repeated.
	Transient Failure = "transient"
	// OverBudget marks a call past the episode's budget, which was not run.
	OverBudget   Failure = "over_budget"
	ScriptFailed Failure = "script_failed"
)

// Call is one entry of an episode's trace.
type Call struct {
	Name string `json:"name"`
	// Arguments is the text as it was sent, which need not be valid JSON.
	Arguments string `json:"arguments"`
	// Content is what the caller got back: JSON, a script's output, or an error.
	Content string  `json:"content"`
	Failure Failure `json:"failure,omitempty"`
	// Writes is set on calls to a tool that writes, whether or not they succeeded.
	Writes bool `json:"writes,omitempty"`
	// Withheld marks a call that never reached the dispatcher: one cut off in
	// the middle, say, or a second in a turn that may hold only one.
	Withheld bool `json:"withheld,omitempty"`
	// Script is set on exec_code calls that ran.
	Script *Script `json:"script,omitempty"`
}

// Script is what happened inside one exec_code call.
type Script struct {
	// Status is a sandbox.Status: ok, error, fuel, timeout, memory, output or calls.
	Status string  `json:"status"`
	Output string  `json:"output,omitempty"`
	Error  string  `json:"error,omitempty"`
	Fuel   int64   `json:"fuel"`
	CPUMS  float64 `json:"cpu_ms"`
	Calls  []Call  `json:"calls,omitempty"`
}
