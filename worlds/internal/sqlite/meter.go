package sqlite

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

const (
	stepsPerCheck = 1000
	// bytesPerStep converts the bytes that a function reads, compares or makes into steps.
	bytesPerStep = 32
	// freeBytes is the work that a function may do uncharged, as part of its own step.
	freeBytes = 1024
	// A connection may use this many statements' worth of steps and of time in all.
	lifetimeSteps = 20
	lifetimeTime  = 5
)

// usage is what untrusted SQL has spent on a connection.
type usage struct {
	steps int64
	time  time.Duration
}

// spend charges the running statement, and reports whether it may go on.
func (c *Conn) spend(steps int64) bool {
	limits, trusted := c.options.Limits, c.access == Trusted
	if !trusted {
		c.steps, c.used.steps = c.steps+steps, c.used.steps+steps
	}
	switch {
	case c.stopped != nil:
	case c.ctx.Err() != nil:
		c.stopped = c.ctx.Err()
	case max(steps, c.steps) > limits.Steps:
		c.used.steps -= steps // it is refused before it is done
		c.stopped = &Error{Message: fmt.Sprintf("the query takes over %d million steps: narrow it or add an index", limits.Steps/1e6)}
	case !trusted && c.used.steps > lifetimeSteps*limits.Steps:
		c.stopped = &Error{Message: fmt.Sprintf("the queries so far take over %d million steps in all: narrow them or add an index", lifetimeSteps*limits.Steps/1e6)}
	case time.Since(c.started) > limits.Watchdog:
		c.stopped = errors.New("the query ran for over " + limits.Watchdog.String() + ": narrow it or add an index")
	case !trusted && c.used.time > lifetimeTime*limits.Watchdog:
		c.stopped = errors.New("the queries so far ran for over " + (lifetimeTime * limits.Watchdog).String() + " in all: narrow them or add an index")
	}
	return c.stopped == nil
}

func progress(tls *libc.TLS, _ uintptr) int32 {
	if connOf(tls).spend(stepsPerCheck) {
		return 0
	}
	return 1
}

// builtin is one of SQLite's scalar functions. A call is a single step that
// nothing can interrupt, and instr on two long values would run for days.
type builtin struct {
	call func(*libc.TLS, uintptr, int32, uintptr)
	// quadratic functions may compare all of one argument with all of the next.
	quadratic bool
}

// builtins is written only by meterBuiltins, before any connection exists.
var builtins = map[uintptr]builtin{}

// meterBuiltins routes every scalar function through callBuiltin. Overriding
// them by name would cost each fork time, and LIKE its use of indexes.
func meterBuiltins(tls *libc.TLS) {
	quadratic := strings.Fields("instr replace like glob trim ltrim rtrim unhex json_patch jsonb_patch")
	lib.Xsqlite3_initialize(tls)
	for _, bucket := range builtinFunctions.Fa {
		for name := bucket; name != 0; name = at[lib.TFuncDef](name).Fu.FpHash {
			for address := name; address != 0; address = at[lib.TFuncDef](address).FpNext {
				if f := at[lib.TFuncDef](address); f.FxSFunc != 0 && f.FxFinalize == 0 {
					builtins[address] = builtin{functionAt[func(*libc.TLS, uintptr, int32, uintptr)](f.FxSFunc), slices.Contains(quadratic, libc.GoString(f.FzName))}
					f.FxSFunc = functionPointer(callBuiltin)
				}
			}
		}
	}
}

func callBuiltin(tls *libc.TLS, call uintptr, count int32, values uintptr) {
	context := at[lib.Tsqlite3_context](call)
	f := builtins[context.FpFunc]
	var first, work int64
	for i := range uintptr(count) {
		size := sizeOf(loadPointer(values + i*pointerSize))
		if i == 0 {
			first = size
		} else if i == 1 && f.quadratic {
			work += first * size
		}
		work += first + size // each JSON path, for one, reads the first argument again
	}
	if afford(tls, call, work) {
		f.call(tls, call, count, values)
		afford(tls, call, sizeOf(context.FpOut))
	}
}

// sizeOf reads a value's length in place, since asking SQLite for it may convert the value.
func sizeOf(address uintptr) int64 {
	switch value := at[lib.TMem](address); {
	case value.Fflags&lib.MEM_Zero != 0 && value.Fflags&lib.MEM_Blob != 0:
		return int64(value.Fn) + int64(*at[int32](address)) // the zeros that it has yet to write
	case value.Fflags&(lib.MEM_Str|lib.MEM_Blob) != 0:
		return int64(value.Fn)
	}
	return 0
}

// afford charges a function's call for work on so many bytes, and fails it if that is too much.
func afford(tls *libc.TLS, call uintptr, bytes int64) bool {
	if bytes <= freeBytes {
		return true
	}
	if c := connOf(tls); c != nil && !c.spend(bytes/bytesPerStep) {
		lib.Xsqlite3_result_error_code(tls, call, lib.SQLITE_INTERRUPT)
		return false
	}
	return true
}

// copyOut reports whether the current row or call may bring a value of that
// size into Go. SQLite can name one long value a thousand times at no cost.
func (c *Conn) copyOut(bytes int64) bool {
	if c.copied += bytes; c.copied > maxRowBytes && c.stopped == nil {
		c.stopped = &Error{Message: fmt.Sprintf("a row or a call holds over %d MiB: select less", maxRowBytes>>20)}
	}
	return c.copied <= maxRowBytes
}
