package vm

import (
	"context"
	"fmt"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/toolgap/toolgap/sandbox/internal/fuel"
)

// HostFunction serves an import whose result, if it has one, is 32 bits.
type HostFunction func(i *Instance, arguments []uint64) uint32

const wasiModule = "wasi_snapshot_preview1"

// link provides the module's imports, with the signatures that it asks for.
func (m *Image) link(ctx context.Context) error {
	builders := map[string]wazero.HostModuleBuilder{}
	for _, wanted := range m.compiled.ImportedFunctions() {
		module, name, _ := wanted.Import()
		function := m.hostFunction(module, name)
		if function == nil {
			return fmt.Errorf("it imports the unknown function %s.%s", module, name)
		}
		if builders[module] == nil {
			builders[module] = m.runtime.NewHostModuleBuilder(module)
		}
		returns := len(wanted.ResultTypes()) > 0
		serve := api.GoFunc(func(ctx context.Context, stack []uint64) {
			if result := function(ctx.Value(instanceKey{}).(*Instance), stack); returns {
				stack[0] = uint64(result)
			}
		})
		builders[module].NewFunctionBuilder().WithGoFunction(serve, wanted.ParamTypes(), wanted.ResultTypes()).Export(name)
	}
	for _, builder := range builders {
		if _, err := builder.Instantiate(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (m *Image) hostFunction(module, name string) HostFunction {
	switch {
	case module == fuel.ImportModule:
		return func(i *Instance, _ []uint64) uint32 { i.refuel(); return 0 }
	case module != wasiModule:
		return m.language.Imports[name]
	case wasi[name] != nil:
		return wasi[name]
	}
	return Constant(errNotImplemented)
}

// Constant returns a host function that does nothing but return result.
func Constant(result uint32) HostFunction { return func(*Instance, []uint64) uint32 { return result } }
