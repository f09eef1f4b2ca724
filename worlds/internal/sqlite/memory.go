package sqlite

import (
	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// SQLite's own heap limit is one for the whole process, so a runaway query
// would fail its neighbours. These wrappers charge each connection apart, and
// leave alone the connections that this package did not open.
var system struct {
	malloc  func(*libc.TLS, int32) uintptr
	free    func(*libc.TLS, uintptr)
	realloc func(*libc.TLS, uintptr, int32) uintptr
	size    func(*libc.TLS, uintptr) int32
}

// The allocator can be replaced only before SQLite's first use.
func init() {
	tls := libc.NewTLS()
	defer tls.Close()
	const room = 128
	address := tls.Alloc(room + 16)
	defer tls.Free(room + 16)
	if lib.Xsqlite3_config(tls, lib.SQLITE_CONFIG_GETMALLOC, libc.VaList(address+room, address)) != lib.SQLITE_OK {
		return
	}
	methods := at[lib.Tsqlite3_mem_methods](address)
	system.malloc = functionAt[func(*libc.TLS, int32) uintptr](methods.FxMalloc)
	system.free = functionAt[func(*libc.TLS, uintptr)](methods.FxFree)
	system.realloc = functionAt[func(*libc.TLS, uintptr, int32) uintptr](methods.FxRealloc)
	system.size = functionAt[func(*libc.TLS, uintptr) int32](methods.FxSize)
	methods.FxMalloc, methods.FxFree, methods.FxRealloc = functionPointer(malloc), functionPointer(free), functionPointer(realloc)
	lib.Xsqlite3_config(tls, lib.SQLITE_CONFIG_MALLOC, libc.VaList(address+room, address))
}

func charge(tls *libc.TLS, bytes int32) bool {
	c := connOf(tls)
	if c == nil {
		return true
	}
	if bytes > 0 && c.allocated+int64(bytes) > c.options.Limits.Memory {
		return false
	}
	c.allocated += int64(bytes)
	return true
}

func malloc(tls *libc.TLS, bytes int32) uintptr {
	if !charge(tls, bytes) {
		return 0
	}
	return system.malloc(tls, bytes)
}

func free(tls *libc.TLS, address uintptr) {
	charge(tls, -system.size(tls, address))
	system.free(tls, address)
}

func realloc(tls *libc.TLS, address uintptr, bytes int32) uintptr {
	if !charge(tls, bytes-system.size(tls, address)) {
		return 0
	}
	return system.realloc(tls, address, bytes)
}
