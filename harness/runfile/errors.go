package runfile

import (
	"errors"
	"fmt"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// Errors that callers tell apart, with errors.Is.
var (
	// ErrNotRunFile is a file of another kind.
	ErrNotRunFile = errors.New("not a toolgap run file")
	// ErrNoEpisode is an episode that the file has no record of.
	ErrNoEpisode = errors.New("no such episode")
	// ErrGraded is a second record of an episode that already has a verdict.
	ErrGraded = errors.New("already graded")
	// ErrChanged is a task or an arm that differs from the file's own of that name.
	ErrChanged = errors.New("the run would mix different conditions")
)

func primaryCode(err error) int {
	var failure *sqlite.Error
	if errors.As(err, &failure) {
		return failure.Code() & 0xff
	}
	return sqlite3.SQLITE_OK
}

func isBusy(err error) bool { return primaryCode(err) == sqlite3.SQLITE_BUSY }

// explain words an error of SQLite's as a cause and a fix.
func (f *File) explain(err error) error {
	switch primaryCode(err) {
	case sqlite3.SQLITE_OK:
		return err
	case sqlite3.SQLITE_NOTADB:
		return f.foreign()
	case sqlite3.SQLITE_FULL:
		return fmt.Errorf("cannot write %s: the disk is full; what was saved is safe, so free some space and repeat the command", f.path)
	case sqlite3.SQLITE_IOERR:
		return fmt.Errorf("cannot use %s: the disk is full, over quota or failing (%w); what was saved is safe, so free some space and repeat the command", f.path, err)
	case sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM:
		if f.writable {
			return fmt.Errorf("cannot write %s: check that its folder exists and that you may write there, or choose another --out", f.path)
		}
		return fmt.Errorf("cannot read %s: check its permissions, or copy it, with any -wal file beside it, to a folder that you may write", f.path)
	case sqlite3.SQLITE_BUSY:
		return fmt.Errorf("another program has kept %s locked for %s; close that program and repeat the command", f.path, patience)
	case sqlite3.SQLITE_CORRUPT:
		return f.damaged(err)
	}
	return fmt.Errorf("run file %s: %w", f.path, err)
}

func (f *File) foreign() error {
	return fmt.Errorf("%s is %w, and was left as it is; name another file", f.path, ErrNotRunFile)
}

func (f *File) damaged(cause error) error {
	return fmt.Errorf("%s is damaged or cut short (%v); copy it again once its run has ended", f.path, cause)
}
