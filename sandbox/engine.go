package sandbox

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/toolgap/toolgap/sandbox/internal/child"
	"github.com/toolgap/toolgap/sandbox/internal/fetch"
	"github.com/toolgap/toolgap/sandbox/internal/fuel"
	"github.com/toolgap/toolgap/sandbox/internal/guest"
	"github.com/toolgap/toolgap/sandbox/internal/prelude"
	"github.com/toolgap/toolgap/sandbox/internal/python"
	"github.com/toolgap/toolgap/sandbox/internal/quickjs"
	"github.com/toolgap/toolgap/sandbox/internal/vm"
)

// Engine names an interpreter and the way it is confined.
type Engine string

// The engines.
const (
	Python Engine = "python" // CPython on wazero, fetched once
	JS     Engine = "js"     // QuickJS on wazero, fetched once
	Goja   Engine = "goja"   // goja in a child process, built in
)

// Engines lists every engine.
func Engines() []Engine { return []Engine{Python, JS, Goja} }

// ParseEngine returns the engine of that name.
func ParseEngine(name string) (Engine, error) {
	switch engine := Engine(name); engine {
	case Python, JS, Goja:
		return engine, nil
	}
	return "", fmt.Errorf("unknown engine %q: use python, js or goja", name)
}

// revision is part of every engine's hash. Raise it with any change to the Go
// code that alters a snapshot, or what a script sees or burns.
const revision = 4

// wasmEngine is an engine that is fetched, and loaded once in a process.
type wasmEngine struct {
	artifact fetch.Artifact
	language *vm.Language
	prelude  func() string
	loading  *semaphore.Weighted
	image    atomic.Pointer[vm.Image]
}

var wasmEngines = map[Engine]*wasmEngine{
	Python: {artifact: python.Artifact, language: python.Language, prelude: python.Prelude, loading: semaphore.NewWeighted(1)},
	JS:     {artifact: quickjs.Artifact, language: quickjs.Language, prelude: prelude.Source, loading: semaphore.NewWeighted(1)},
}

// Hash identifies the interpreter, its prelude and its fuel rules. It needs no download.
func (e Engine) Hash() string {
	parts := []any{revision, e, versionOf("github.com/dop251/goja"), prelude.Source(), child.FuelTime}
	if w := wasmEngines[e]; w != nil {
		parts = []any{revision, e, w.artifact.SHA256, w.prelude(), fuel.Rules}
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendln(nil, parts...)))
}

func versionOf(module string) string {
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, dependency := range build.Deps {
			if dependency.Path == module {
				return dependency.Version
			}
		}
	}
	return "dev"
}

// Prepare fetches, compiles and boots the engine as far as is needed, so that
// whatever can fail does so before any work starts. progress may be nil.
func (e Engine) Prepare(ctx context.Context, progress io.Writer) error {
	if wasmEngines[e] != nil {
		_, err := e.load(ctx, progress)
		return err
	}
	// Only a script shows that this program can start its child.
	session, err := Open(ctx, Config{Engine: e})
	if err != nil {
		return err
	}
	_, err = session.Run(ctx, "")
	return errors.Join(err, session.Close())
}

func (e Engine) interpreter(ctx context.Context, setup guest.Setup) (guest.Interpreter, error) {
	if _, err := ParseEngine(string(e)); err != nil {
		return nil, err
	}
	if e == Goja {
		return child.New(setup), nil
	}
	image, err := e.load(ctx, nil)
	if err != nil {
		return nil, err
	}
	return image.New(setup), nil
}

func (e Engine) load(ctx context.Context, progress io.Writer) (*vm.Image, error) {
	w := wasmEngines[e]
	if image := w.image.Load(); image != nil {
		return image, nil
	}
	if err := w.loading.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer w.loading.Release(1)
	if image := w.image.Load(); image != nil {
		return image, nil
	}
	dir, err := enginesDir()
	if err != nil {
		return nil, err
	}
	progress = orDiscard(progress)
	metered := sha256.Sum256(fmt.Appendln(nil, revision, w.artifact.SHA256, fuel.Rules))
	wazero := versionOf("github.com/tetratelabs/wazero")
	folders := vm.Folders{
		Code:     filepath.Join(dir, fmt.Sprintf("%s-%x-%s-%s", e, metered[:6], wazero, runtime.GOARCH)),
		Snapshot: filepath.Join(dir, fmt.Sprintf("%s-booted-%.12s", e, e.Hash())),
	}
	source := func() ([]byte, error) { return w.artifact.Get(ctx, dir, "", progress) }
	image, err := vm.Load(ctx, w.language, folders, source, progress)
	w.image.Store(image)
	return image, err
}
