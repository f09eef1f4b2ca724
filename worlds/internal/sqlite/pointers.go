package sqlite

// The library is C translated to Go: it passes addresses as integers, into
// memory that Go's collector does not manage. This file is the only place that
// turns them back into pointers, and so the only one that needs unsafe.

import (
	"unsafe"

	"modernc.org/libc"
	"modernc.org/libc/sys/types"
	lib "modernc.org/sqlite/lib"
)

// builtinFunctions is the library's table of SQL functions, which it does not
// export. If it is ever renamed, the tests of costly functions fail.
//
//go:linkname builtinFunctions modernc.org/sqlite/lib._sqlite3BuiltinFunctions
var builtinFunctions lib.TFuncDefHash

const pointerSize = unsafe.Sizeof(uintptr(0))

func at[T any](address uintptr) *T { return *(**T)(unsafe.Pointer(&address)) }

func loadPointer(address uintptr) uintptr { return *at[uintptr](address) }

func loadByte(address uintptr) byte { return *at[byte](address) }

func view(address uintptr, length int) []byte {
	if address == 0 {
		return nil
	}
	return unsafe.Slice(at[byte](address), length)
}

// functionPointer gives a top-level function, which never moves, as the library's C function pointer.
func functionPointer[T any](function T) uintptr { return *(*uintptr)(unsafe.Pointer(&function)) }

func functionAt[T any](pointer uintptr) T { return *(*T)(unsafe.Pointer(&pointer)) }

// cString copies text to memory that the caller frees with libc.Xfree.
func (c *Conn) cString(text string) uintptr {
	address := libc.Xmalloc(c.tls, types.Size_t(len(text)+1))
	if address == 0 {
		panic("sqlite: out of memory")
	}
	bytes := view(address, len(text)+1)
	bytes[copy(bytes, text)] = 0
	return address
}
