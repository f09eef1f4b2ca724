package worlds

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/toolgap/toolgap/worlds/badinput"
)

// Dump writes the world as an SQLite file, whole or not at all.
func (w *World) Dump(path string, replace bool) error {
	if info, err := os.Stat(path); err == nil && (!replace || !info.Mode().IsRegular()) {
		return badinput.Errorf("%s exists: choose another name, or replace a file with --force", path)
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".dump-")
	if err != nil {
		return badinput.Errorf("cannot write %s (%w): choose a folder that exists and is writable", path, errors.Unwrap(err))
	}
	_, err = file.Write(w.image)
	if err = errors.Join(err, file.Chmod(0o644), file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}
