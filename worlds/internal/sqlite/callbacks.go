package sqlite

import (
	"fmt"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// Function is an SQL function. It returns nil, int64, string or []byte.
type Function struct {
	// Pure functions give the same result for the same arguments.
	Pure bool
	Call func(arguments []any) (any, error)
}

func (c *Conn) define(name string, function Function) error {
	flags := int32(lib.SQLITE_UTF8)
	if function.Pure {
		flags |= lib.SQLITE_DETERMINISTIC
	}
	text := c.cString(name)
	defer libc.Xfree(c.tls, text)
	c.functions = append(c.functions, function)
	code := lib.Xsqlite3_create_function_v2(c.tls, c.db, text, -1, flags, uintptr(len(c.functions)-1), functionPointer(callFunction), 0, 0, 0)
	if code != lib.SQLITE_OK {
		return c.failure(code)
	}
	return nil
}

func callFunction(tls *libc.TLS, call uintptr, count int32, values uintptr) {
	c := connOf(tls)
	arguments := make([]any, count)
	c.copied = 0
	for i := range arguments {
		arguments[i] = c.goValue(loadPointer(values + uintptr(i)*pointerSize))
	}
	result, err := c.functions[lib.Xsqlite3_user_data(tls, call)].Call(arguments)
	// These functions make their results a byte at a time.
	if !afford(tls, call, c.copied+lengthOf(result)*bytesPerStep/4) {
		return
	}
	if err == nil {
		switch v := result.(type) {
		case nil:
		case int64:
			lib.Xsqlite3_result_int64(tls, call, v)
		case string:
			lib.Xsqlite3_result_text(tls, call, c.cString(v), int32(len(v)), functionPointer(libc.Xfree))
		case []byte:
			lib.Xsqlite3_result_blob(tls, call, c.cString(string(v)), int32(len(v)), functionPointer(libc.Xfree))
		default:
			err = fmt.Errorf("a function returned a %T", result)
		}
	}
	if err != nil {
		message := c.cString(err.Error())
		lib.Xsqlite3_result_error(tls, call, message, -1)
		libc.Xfree(tls, message)
	}
}

func (c *Conn) goValue(value uintptr) any {
	tls := c.tls
	if value == 0 || !c.copyOut(sizeOf(value)) {
		return nil
	}
	switch lib.Xsqlite3_value_type(tls, value) {
	case lib.SQLITE_INTEGER:
		return lib.Xsqlite3_value_int64(tls, value)
	case lib.SQLITE_FLOAT:
		return lib.Xsqlite3_value_double(tls, value)
	case lib.SQLITE_TEXT:
		text := lib.Xsqlite3_value_text(tls, value)
		return string(view(text, int(lib.Xsqlite3_value_bytes(tls, value))))
	case lib.SQLITE_BLOB:
		blob := lib.Xsqlite3_value_blob(tls, value)
		return append([]byte{}, view(blob, int(lib.Xsqlite3_value_bytes(tls, value)))...)
	}
	return nil
}

// Change is a row that is about to be inserted, updated or deleted.
type Change struct {
	conn               *Conn
	Table              string
	HasOld, HasNew     bool
	OldRowID, NewRowID int64
}

// Old returns a column of the row before the change.
func (c Change) Old(column int) any { return c.read(lib.Xsqlite3_preupdate_old, column) }

// New returns a column of the row after the change.
func (c Change) New(column int) any { return c.read(lib.Xsqlite3_preupdate_new, column) }

func (c Change) read(get func(*libc.TLS, uintptr, int32, uintptr) int32, column int) any {
	tls := c.conn.tls
	out := tls.Alloc(8)
	defer tls.Free(8)
	if get(tls, c.conn.db, int32(column), out) != lib.SQLITE_OK {
		return nil
	}
	return c.conn.goValue(loadPointer(out))
}

// Refuse fails the statement, once SQLite can stop it.
func (c Change) Refuse(message string) {
	if c.conn.stopped == nil {
		c.conn.stopped = &Error{Message: message}
	}
}

// OnChange reports every row change, cascades and triggers included. Call it
// before preparing anything: a bare DELETE prepared earlier reports nothing.
func (c *Conn) OnChange(report func(Change)) {
	c.onChange = report
	lib.Xsqlite3_preupdate_hook(c.tls, c.db, functionPointer(beforeChange), 0)
}

func beforeChange(tls *libc.TLS, _, _ uintptr, operation int32, _, table uintptr, oldRowID, newRowID int64) {
	c := connOf(tls)
	c.copied = 0
	c.onChange(Change{
		conn: c, Table: libc.GoString(table), OldRowID: oldRowID, NewRowID: newRowID,
		HasOld: operation != lib.SQLITE_INSERT, HasNew: operation != lib.SQLITE_DELETE,
	})
}
