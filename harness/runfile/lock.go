package runfile

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// Lock makes this process the only one that plays the file's planned episodes,
// until Close or the process's death. It does not keep others from reading the
// file, nor from adding trials with Start.
func (f *File) Lock() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.path == "" || f.lock != nil {
		return nil
	}
	target, err := filepath.EvalSymlinks(f.path)
	if err != nil {
		return err
	}
	// The lock is on a file of its own, as SQLite's locks would clash with it.
	for {
		lock := flock.New(target+"-lock", flock.SetPermissions(0o666))
		got, err := lock.TryLock()
		if err != nil {
			return fmt.Errorf("cannot lock %s: %w; choose an --out on a local disk", f.path, err)
		}
		if !got {
			return fmt.Errorf("another toolgap is running the episodes of %s; wait for it to end, or choose another --out", f.path)
		}
		held, err := lock.Stat()
		if err != nil {
			_ = lock.Unlock()
			return err
		}
		// The last holder may have removed the file that was just locked.
		if named, err := os.Stat(lock.Path()); err == nil && os.SameFile(held, named) {
			f.lock = lock
			return nil
		}
		_ = lock.Unlock()
	}
}

func (f *File) unlock() {
	if f.lock == nil {
		return
	}
	removeErr := os.Remove(f.lock.Path())
	_ = f.lock.Unlock()
	if removeErr != nil {
		// Windows removes a file only when nobody has it open.
		_ = os.Remove(f.lock.Path())
	}
	f.lock = nil
}
