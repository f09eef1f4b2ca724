//go:build !linux || race

package child

// Only Linux enforces RLIMIT_DATA, and the race detector's shadow memory
// would exceed it.

func dataSize() int64 { return 0 }

func limitData(int64) {}
