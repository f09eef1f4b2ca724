//go:build !race

package child

import (
	"fmt"
	"os"
	"strings"
	"syscall"
)

// dataSize is what RLIMIT_DATA counts now: over 100 MB of untouched pages
// where cgo is linked.
func dataSize() int64 {
	status, _ := os.ReadFile("/proc/self/status")
	_, rest, _ := strings.Cut(string(status), "VmData:")
	var kilobytes int64
	if _, err := fmt.Sscan(rest, &kilobytes); err != nil {
		return 256 << 20
	}
	return kilobytes << 10
}

// limitData has the kernel back the watchdog up between its checks.
func limitData(bytes int64) {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_DATA, &limit) == nil {
		limit.Cur = min(uint64(bytes), limit.Max)
		_ = syscall.Setrlimit(syscall.RLIMIT_DATA, &limit) // the watchdog holds without it
	}
}
