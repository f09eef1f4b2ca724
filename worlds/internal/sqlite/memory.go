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
	meterBuiltins(tls)
}

// resize charges for growing or shrinking a block, which is 0 if it is new.
// Temporary tables and cached statements outlive a statement, so the total counts too.
func resize(tls *libc.TLS, address uintptr, bytes int32, allocate func() uintptr) uintptr {
	c := connOf(tls)
	if c == nil {
		return allocate()
	}
	before := int64(0)
	if address != 0 {
		before = int64(system.size(tls, address))
	}
	if growth, limit := int64(bytes)-before, c.options.Limits.Memory; growth > 0 && (c.allocated+growth > limit || c.held+growth > 2*limit) {
		return 0
	}
	if address = allocate(); address != 0 {
		c.charge(int64(system.size(tls, address)) - before)
	}
	return address
}

func (c *Conn) charge(bytes int64) { c.allocated, c.held = c.allocated+bytes, c.held+bytes }

func malloc(tls *libc.TLS, bytes int32) uintptr {
	return resize(tls, 0, bytes, func() uintptr { return system.malloc(tls, bytes) })
}

func realloc(tls *libc.TLS, address uintptr, bytes int32) uintptr {
	return resize(tls, address, bytes, func() uintptr { return system.realloc(tls, address, bytes) })
}

func free(tls *libc.TLS, address uintptr) {
	if c := connOf(tls); c != nil {
		c.charge(-int64(system.size(tls, address)))
	}
	system.free(tls, address)
}
