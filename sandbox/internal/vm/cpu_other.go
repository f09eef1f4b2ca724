//go:build !linux

package vm

import "time"

var processStart = time.Now()

// threadTime falls back on the wall clock. It is reported, and limits nothing.
func threadTime() time.Duration { return time.Since(processStart) }
