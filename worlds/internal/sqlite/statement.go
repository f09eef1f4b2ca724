package sqlite

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

const maxCachedStatements = 500

type statementKey struct {
	access Access
	sql    string
}

// Statement is a prepared statement, and inside Query's callback its current row.
type Statement struct {
	conn       *Conn
	handle     uintptr
	line       int
	Columns    []string
	Parameters []string
}

// Value returns a column of the current row: nil, int64, float64, string or []byte.
func (s *Statement) Value(column int) any {
	return s.conn.goValue(lib.Xsqlite3_column_value(s.conn.tls, s.handle, int32(column)))
}

// Values returns the whole current row.
func (s *Statement) Values() []any {
	values := make([]any, len(s.Columns))
	for i := range values {
		values[i] = s.Value(i)
	}
	return values
}

// ErrStop ends a Query early when its callback returns it.
var ErrStop = errors.New("stop")

// Query runs the statements in sql and hands each row to visit, which must not use the connection.
func (c *Conn) Query(ctx context.Context, access Access, sql string, parameters map[string]any, visit func(*Statement) error) error {
	defer c.begin(ctx, access)()
	if access != Trusted && !c.spend(0) {
		return c.stopped
	}
	run := func(s *Statement) error { return locate(s.run(parameters, visit), s.line, false) }
	if access >= Define {
		// A later statement may need a table that an earlier one creates.
		if _, cached := c.statements[statementKey{access, sql}]; !cached {
			_, err := c.prepare(sql, run)
			return err
		}
	}
	statements, err := c.prepared(sql)
	for i := 0; err == nil && i < len(statements); i++ {
		err = run(statements[i])
	}
	return err
}

// Exec is Query for statements whose rows do not matter.
func (c *Conn) Exec(ctx context.Context, access Access, sql string, parameters map[string]any) error {
	return c.Query(ctx, access, sql, parameters, nil)
}

// Prepare compiles sql without running it.
func (c *Conn) Prepare(access Access, sql string) ([]*Statement, error) {
	defer c.begin(context.Background(), access)()
	return c.prepared(sql)
}

func (c *Conn) prepared(sql string) ([]*Statement, error) {
	if statements, cached := c.statements[statementKey{c.access, sql}]; cached {
		return statements, nil
	}
	return c.prepare(sql, nil)
}

// prepare compiles and caches the statements of sql, calling each on them as it goes.
func (c *Conn) prepare(sql string, each func(*Statement) error) (statements []*Statement, err error) {
	if len(c.statements) >= maxCachedStatements {
		c.forgetStatements()
	}
	text, out := c.cString(sql), c.tls.Alloc(16)
	defer libc.Xfree(c.tls, text)
	defer c.tls.Free(16)
	if before, _, found := strings.Cut(sql, "\x00"); found {
		return nil, locate(&Error{Message: "the SQL holds a NUL character: remove it"}, strings.Count(before, "\n"), true)
	}
	lines := lineCounter{sql: sql}
	for rest := text; err == nil && loadByte(rest) != 0; rest = loadPointer(out + 8) {
		start := int(rest - text)
		line := lines.upTo(start + len(leadingComments.FindString(sql[start:])))
		if c.access != Trusted && !c.spend(0) {
			err = c.stopped
		} else if code := lib.Xsqlite3_prepare_v2(c.tls, c.db, rest, -1, out, out+8); code != lib.SQLITE_OK {
			err = locate(c.failure(code), lines.upTo(start+int(lib.Xsqlite3_error_offset(c.tls, c.db))), true)
		} else if handle := loadPointer(out); handle != 0 {
			s := &Statement{conn: c, handle: handle, line: line}
			statements = append(statements, s)
			if err = locate(s.describe(), line, true); err == nil && each != nil {
				err = each(s)
			}
			if c.access == Define { // it is not cached, and a dump has many
				c.finalize(statements)
				statements = nil
			}
		}
	}
	if err == nil && c.access == Read && len(statements) != 1 {
		err = &Error{Message: fmt.Sprintf("found %d statements: write exactly one SELECT", len(statements))}
	}
	if err != nil || c.access == Define {
		c.finalize(statements)
		return nil, err
	}
	c.statements[statementKey{c.access, sql}] = statements
	return statements, nil
}

var leadingComments = regexp.MustCompile(`^(?s:\s|--[^\n]*|/\*.*?\*/)*`)

// lineCounter counts the lines before positions that only move forward.
type lineCounter struct {
	sql             string
	position, lines int
}

func (l *lineCounter) upTo(position int) int {
	if position = min(position, len(l.sql)); position > l.position {
		l.position, l.lines = position, l.lines+strings.Count(l.sql[l.position:position], "\n")
	}
	return l.lines
}

func locate(err error, line int, inText bool) error {
	if failure, ours := errors.AsType[*Error](err); ours {
		failure.Line, failure.InText = line, inText
	}
	return err
}

func (s *Statement) describe() error {
	tls := s.conn.tls
	if s.conn.access == Read && lib.Xsqlite3_stmt_readonly(tls, s.handle) == 0 {
		return &Error{Message: "the statement writes: " + Read.rule()}
	}
	for i := range lib.Xsqlite3_column_count(tls, s.handle) {
		s.Columns = append(s.Columns, libc.GoString(lib.Xsqlite3_column_name(tls, s.handle, i)))
	}
	for i := range lib.Xsqlite3_bind_parameter_count(tls, s.handle) {
		name := libc.GoString(lib.Xsqlite3_bind_parameter_name(tls, s.handle, i+1))
		if len(name) < 2 || name[0] != ':' {
			return &Error{Message: "a parameter has no name: write it as :name"}
		}
		s.Parameters = append(s.Parameters, name[1:])
	}
	return nil
}

func (s *Statement) run(parameters map[string]any, visit func(*Statement) error) error {
	c := s.conn
	defer lib.Xsqlite3_clear_bindings(c.tls, s.handle)
	defer lib.Xsqlite3_reset(c.tls, s.handle)
	c.copied = 0
	// Steps left over from earlier runs would make the limit depend on them.
	lib.Xsqlite3_stmt_status(c.tls, s.handle, lib.SQLITE_STMTSTATUS_VM_STEP, 1)
	for i, name := range s.Parameters {
		value, known := parameters[name]
		if !known {
			return &Error{Message: "nothing gives the parameter :" + name}
		}
		if err := s.bind(int32(i+1), value); err != nil {
			return err
		} else if !c.copyOut(lengthOf(value)) {
			return c.stopped
		}
	}
	for {
		code := lib.Xsqlite3_step(c.tls, s.handle)
		switch c.copied = 0; {
		case code == lib.SQLITE_DONE || c.stopped != nil:
			return c.stopped
		case code != lib.SQLITE_ROW:
			return c.failure(code)
		case visit != nil:
			if err := visit(s); errors.Is(err, ErrStop) || c.stopped != nil {
				return c.stopped
			} else if err != nil {
				return err
			}
		}
	}
}

func lengthOf(value any) int64 {
	switch v := value.(type) {
	case string:
		return int64(len(v))
	case []byte:
		return int64(len(v))
	}
	return 0
}

func (s *Statement) bind(at int32, value any) error {
	var code int32
	c := s.conn
	switch v := value.(type) {
	case nil:
		code = lib.Xsqlite3_bind_null(c.tls, s.handle, at)
	case int:
		code = lib.Xsqlite3_bind_int64(c.tls, s.handle, at, int64(v))
	case int64:
		code = lib.Xsqlite3_bind_int64(c.tls, s.handle, at, v)
	case float64:
		code = lib.Xsqlite3_bind_double(c.tls, s.handle, at, v)
	case string:
		code = lib.Xsqlite3_bind_text(c.tls, s.handle, at, c.cString(v), int32(len(v)), functionPointer(libc.Xfree))
	case []byte:
		code = lib.Xsqlite3_bind_blob(c.tls, s.handle, at, c.cString(string(v)), int32(len(v)), functionPointer(libc.Xfree))
	default:
		return fmt.Errorf("cannot bind a %T", value)
	}
	if code != lib.SQLITE_OK {
		return c.failure(code)
	}
	return nil
}

func (c *Conn) finalize(statements []*Statement) {
	for _, s := range statements {
		lib.Xsqlite3_finalize(c.tls, s.handle)
	}
}

func (c *Conn) forgetStatements() {
	for _, statements := range c.statements {
		c.finalize(statements)
	}
	clear(c.statements)
}
