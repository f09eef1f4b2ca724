package sqlite

import (
	"strings"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// Access is what a statement may do.
type Access int

// Each level allows what the ones before it do.
const (
	Read Access = iota
	Write
	// Define may create and drop tables, indexes, views and triggers.
	Define
	// Trusted is for this program's own statements.
	Trusted
)

func (a Access) rule() string {
	switch a {
	case Read:
		return "only SELECT is allowed here"
	case Write:
		return "only INSERT, UPDATE, DELETE and SELECT are allowed here"
	default:
		return "ATTACH, VACUUM and virtual tables are not allowed"
	}
}

func authorize(tls *libc.TLS, _ uintptr, action int32, first, second, _, _ uintptr) int32 {
	access := connOf(tls).access
	if access == Trusted {
		return lib.SQLITE_OK
	}
	allowed := access == Define
	switch action {
	case lib.SQLITE_SELECT, lib.SQLITE_RECURSIVE:
		allowed = true
	case lib.SQLITE_FUNCTION:
		allowed = !strings.EqualFold(libc.GoString(second), "load_extension")
	case lib.SQLITE_READ, lib.SQLITE_INSERT, lib.SQLITE_UPDATE, lib.SQLITE_DELETE:
		// Whether a statement writes is checked whole, when it is prepared.
		allowed = !strings.EqualFold(libc.GoString(first), "sqlite_dbpage")
	case lib.SQLITE_PRAGMA, lib.SQLITE_TRANSACTION:
		if access == Define {
			return lib.SQLITE_IGNORE // dumps of a schema are full of these
		}
	case lib.SQLITE_ATTACH, lib.SQLITE_DETACH, lib.SQLITE_SAVEPOINT, lib.SQLITE_CREATE_VTABLE:
		allowed = false
	}
	if allowed {
		return lib.SQLITE_OK
	}
	return lib.SQLITE_DENY
}
