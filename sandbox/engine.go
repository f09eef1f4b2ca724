package sandbox

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/toolgap/toolgap/sandbox/internal/child"
	"github.com/toolgap/toolgap/sandbox/internal/guest"
	"github.com/toolgap/toolgap/sandbox/internal/prelude"
)

// Engine names an interpreter and the way it is confined.
type Engine string

// The engines.
const (
	Python Engine = "python" // CPython on wazero, fetched once
	JS     Engine = "js"     // QuickJS on wazero, fetched once
	Goja   Engine = "goja"   // goja in a child process, built in
)

// ParseEngine returns the engine of that name.
func ParseEngine(name string) (Engine, error) {
	switch engine := Engine(name); engine {
	case Python, JS, Goja:
		return engine, nil
	}
	return "", fmt.Errorf("unknown engine %q: use python, js or goja", name)
}

// Prepare fetches, compiles and boots the engine as far as is needed, so that
// whatever can fail does so before any work starts. progress may be nil.
func (e Engine) Prepare(ctx context.Context, progress io.Writer) error {
	_, err := e.interpreter(ctx, guest.Setup{})
	return err
}

// Hash identifies the interpreter, its prelude and its fuel rules. It needs no download.
func (e Engine) Hash() string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(string(e)+prelude.Source())))
}

func (e Engine) interpreter(_ context.Context, setup guest.Setup) (guest.Interpreter, error) {
	if _, err := ParseEngine(string(e)); err != nil {
		return nil, err
	}
	if e != Goja {
		return nil, fmt.Errorf("the %s engine is not built yet: use --engine goja", e)
	}
	return child.New(setup), nil
}

// CacheDir returns the folder for downloads and compiled code: TOOLGAP_CACHE,
// or toolgap in the user's cache folder. It may not exist yet.
func CacheDir() (string, error) {
	if dir := os.Getenv("TOOLGAP_CACHE"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no cache folder (%w): set TOOLGAP_CACHE to one", err)
	}
	return filepath.Join(dir, "toolgap"), nil
}
