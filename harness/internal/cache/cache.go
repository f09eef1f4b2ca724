// Package cache keeps what filling, generating and certifying compute. It is
// only a short cut: a missing, damaged or unwritable cache costs time and
// changes no result.
package cache

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/toolgap/toolgap/harness/internal/atomicfile"
	"github.com/toolgap/toolgap/sandbox"
)

const keptFor = 7 * 24 * time.Hour

// build names the running executable. Each build has its own entries, so that
// no change of code can meet a stale one.
var build = sync.OnceValue(func() string {
	path, err := os.Executable()
	if err != nil {
		return ""
	}
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%x-%x", info.ModTime().UnixNano(), info.Size())
})

func pathOf(key string) string {
	root, err := sandbox.CacheDir()
	if err != nil || build() == "" {
		return ""
	}
	return filepath.Join(root, "computed", build(), fmt.Sprintf("%x", sha256.Sum256([]byte(key))))
}

// Bytes returns what compute gave for key before, or computes and keeps it.
func Bytes(key string, compute func() ([]byte, error)) ([]byte, error) {
	path := pathOf(key)
	if stored, err := os.ReadFile(path); err == nil && len(stored) >= crc32.Size {
		if data := stored[crc32.Size:]; binary.BigEndian.Uint32(stored) == crc32.ChecksumIEEE(data) {
			return data, nil
		}
	}
	data, err := compute()
	if err == nil && path != "" {
		store(path, data)
	}
	return data, err
}

// JSON is Bytes for a value. The value always passes through JSON, so that it is the same warm or cold.
func JSON[T any](key string, compute func() (T, error)) (value T, err error) {
	data, err := Bytes(key, func() ([]byte, error) {
		computed, err := compute()
		if err != nil {
			return nil, err
		}
		return json.Marshal(computed)
	})
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	return value, err
}

func store(path string, data []byte) {
	folder := filepath.Dir(path)
	if _, err := os.Stat(folder); err != nil {
		prune(filepath.Dir(folder))
		_ = os.MkdirAll(folder, 0o700)
	}
	_ = atomicfile.Write(path, append(binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(data)), data...), false)
}

// prune removes the entries of builds that have stored nothing for a while.
func prune(root string) {
	builds, _ := os.ReadDir(root)
	for _, other := range builds {
		if info, err := other.Info(); err == nil && time.Since(info.ModTime()) > keptFor {
			_ = os.RemoveAll(filepath.Join(root, other.Name()))
		}
	}
}
