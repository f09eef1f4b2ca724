// Package vm hosts a WebAssembly interpreter on wazero: metered, started from a
// snapshot of its booted state, and rolled back when a script is stopped.
package vm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/toolgap/toolgap/sandbox/internal/cache"
	"github.com/toolgap/toolgap/sandbox/internal/fuel"
	"github.com/toolgap/toolgap/sandbox/internal/guest"
)

// Language is what differs from one interpreter to another.
type Language struct {
	Name string
	// Stack is the bytes of C stack that it gets in place of its own.
	Stack uint32
	// Args and Env are what WASI tells it.
	Args, Env []string
	// Imports are its host functions beyond WASI, in the module "env".
	Imports map[string]HostFunction
	// Boot starts it, and returns the addresses that a Driver needs.
	Boot func(*Instance) (Addresses, error)
	// Drive returns a driver for an instance of the snapshot.
	Drive func(*Instance, Addresses) Driver
}

// Addresses names places in a booted interpreter's memory.
type Addresses map[string]uint32

// Driver speaks to one instance of an interpreter.
type Driver interface {
	Open(guest.Setup) error
	// Run returns the script's traceback.
	Run(number int, code string) (string, error)
}

// Image is a compiled and booted interpreter. It lasts as long as the process.
type Image struct {
	language *Language
	runtime  wazero.Runtime
	compiled wazero.CompiledModule
	snapshot snapshot
	base     *base
}

const (
	moduleFile     = "metered.wasm"
	snapshotPrefix = "snapshot-"
	// bootMemory bounds what booting may take.
	bootMemory = 256 << 20
)

// Load returns a language's image. What it computes it keeps in dir, and it
// calls source for the original module only if that has to be done again. hash
// identifies all that the snapshot depends on.
func Load(
	ctx context.Context, language *Language, dir, hash string, source func() ([]byte, error), progress io.Writer,
) (*Image, error) {
	snapshotFile := snapshotPrefix + hash
	// Without a writable cache the engine still works, and only starts slowly.
	folder, err := cache.Open(ctx, dir)
	if ctx.Err() != nil && err != nil {
		return nil, ctx.Err()
	}
	config := wazero.NewRuntimeConfig().WithDebugInfoEnabled(false)
	var binary, saved []byte
	if folder != nil {
		defer func() { _ = folder.Close() }()
		if compiled, err := wazero.NewCompilationCacheWithDir(dir); err == nil {
			config = config.WithCompilationCache(compiled)
		}
		binary, _ = os.ReadFile(filepath.Join(dir, moduleFile))
		saved, _ = os.ReadFile(filepath.Join(dir, snapshotFile))
	}

	var data []fuel.Segment
	warm := binary != nil && saved != nil
	if !warm {
		original, err := source()
		if err != nil {
			return nil, err
		}
		_, _ = fmt.Fprintf(progress, "Compiling the %s engine (once)\n", language.Name)
		module, err := fuel.Rewrite(original)
		if err != nil {
			return nil, err
		}
		binary, data = module.Binary, module.Data
	}

	image := &Image{language: language, runtime: wazero.NewRuntimeWithConfig(ctx, config)}
	if err = image.compile(ctx, binary); err == nil && !warm {
		if saved, err = image.boot(ctx, data); err == nil && folder != nil {
			folder.RemovePrefixed(snapshotPrefix)
			_ = cache.WriteFile(filepath.Join(dir, moduleFile), binary)
			_ = cache.WriteFile(filepath.Join(dir, snapshotFile), saved)
		}
	}
	if err == nil {
		err = image.adopt(saved)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("start the %s engine: %w", language.Name, err), image.runtime.Close(ctx))
	}
	return image, nil
}

func (m *Image) compile(ctx context.Context, binary []byte) (err error) {
	m.compiled, err = m.runtime.CompileModule(experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0)), binary)
	if err != nil {
		return err
	}
	return m.link(ctx)
}

// boot runs the interpreter's start-up, and returns its encoded snapshot.
func (m *Image) boot(ctx context.Context, data []fuel.Segment) ([]byte, error) {
	instance, err := m.instantiate(&heapMemory{}, bootMemory, newWorld(guest.Setup{Now: bootTime}))
	if err != nil {
		return nil, err
	}
	defer instance.close()
	for _, segment := range data {
		if !instance.module.Memory().Write(segment.Address, segment.Bytes) {
			return nil, errors.New("its data lies outside its memory")
		}
	}
	// Both interpreters keep the stack pointer in their first global.
	stackLow := instance.module.Memory().Size()
	instance.growTo(stackLow + m.language.Stack)
	instance.globals[0].Set(uint64(stackLow + m.language.Stack))

	log := &bootLog{}
	instance.begin(ctx, log, unlimited)
	addresses, err := m.language.Boot(instance)
	if err != nil {
		return nil, fmt.Errorf("%w: %s", err, log.text)
	}
	return encodeSnapshot(instance, addresses, stackLow)
}
