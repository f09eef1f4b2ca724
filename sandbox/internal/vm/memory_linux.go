package vm

import (
	"errors"
	"fmt"
	"unsafe" // mapping a file over part of a reservation takes raw addresses

	"github.com/tetratelabs/wazero/experimental"
	"golang.org/x/sys/unix"
)

// newSharedBase puts the snapshot in a memory file, so that an instance pays
// only for the pages that it writes.
func newSharedBase(s *state) (*base, error) {
	file, err := unix.MemfdCreate("toolgap-snapshot", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	err = unix.Ftruncate(file, int64(s.Size))
	s.runs(func(at uint32, content []byte) {
		if n, failure := unix.Pwrite(file, content, int64(at)); n != len(content) {
			err = errors.Join(err, failure, unix.ENOSPC)
		}
	})
	b := &base{}
	if err == nil {
		b.bytes, err = unix.Mmap(file, 0, int(s.Size), unix.PROT_READ, unix.MAP_SHARED)
	}
	if err != nil {
		return nil, errors.Join(err, unix.Close(file))
	}
	b.share = func(limit uint64) (experimental.LinearMemory, error) { return mapMemory(file, len(b.bytes), limit) }
	return b, nil
}

func mapMemory(file, size int, limit uint64) (experimental.LinearMemory, error) {
	const writable = unix.PROT_READ | unix.PROT_WRITE
	start, err := unix.MmapPtr(-1, 0, nil, uintptr(limit), writable, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_NORESERVE)
	if err != nil {
		return nil, fmt.Errorf("reserve %d bytes for an interpreter: %w", limit, err)
	}
	memory := mappedMemory(unsafe.Slice((*byte)(start), limit))
	_ = unix.Madvise(memory, unix.MADV_NOHUGEPAGE) // or each session would hold 2 MB more
	if _, err := unix.MmapPtr(file, 0, start, uintptr(size), writable, unix.MAP_PRIVATE|unix.MAP_FIXED|unix.MAP_NORESERVE); err != nil {
		memory.Free()
		return nil, fmt.Errorf("map an interpreter's snapshot: %w", err)
	}
	return memory, nil
}

type mappedMemory []byte

func (m mappedMemory) Reallocate(size uint64) []byte { return m[:size:size] }

func (m mappedMemory) Free() {
	_ = unix.MunmapPtr(unsafe.Pointer(&m[0]), uintptr(len(m))) // fails only on a wrong address
}
