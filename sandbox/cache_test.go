package sandbox_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolgap/toolgap/sandbox"
)

// An engine is loaded once in a process, so this test starts processes.
func TestTheCacheIsSharedAndRebuiltWhenDamaged(t *testing.T) {
	const role = "TOOLGAP_TEST_USER"
	if os.Getenv(role) != "" {
		require.NoError(t, sandbox.JS.Prepare(t.Context(), os.Stdout))
		result := run(t, open(t, sandbox.Config{Engine: sandbox.JS}), "6 * 7")
		fmt.Printf("result: %q for %d\n", result.Output, result.Fuel)
		return
	}
	need(t, sandbox.JS)
	_, err := sandbox.Install(t.Context(), "", nil, sandbox.JS)
	require.NoError(t, err)
	info, err := sandbox.JS.Info()
	require.NoError(t, err)
	want := fmt.Sprintf(`result: "42\n" for %d`, run(t, open(t, sandbox.Config{Engine: sandbox.JS}), "6 * 7").Fuel)

	cache := t.TempDir()
	use := func() string {
		user := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		user.Env = append(os.Environ(), role+"=1", "TOOLGAP_CACHE="+cache, "TOOLGAP_ENGINE_MIRROR="+info.Path)
		output, err := user.CombinedOutput()
		assert.NoError(t, err)
		assert.Contains(t, string(output), want)
		return string(output)
	}
	other := make(chan string)
	go func() { other <- use() }()
	both := use() + <-other
	assert.Equal(t, 1, strings.Count(both, "Fetching"))
	assert.Equal(t, 1, strings.Count(both, "Compiling"))

	sound := map[string]string{}
	require.NoError(t, filepath.WalkDir(cache, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(path, ".lock") || strings.HasSuffix(path, ".json") {
			return err
		}
		sound[path] = readFile(t, path)
		damaged := []byte(sound[path])
		damaged[len(damaged)/2] ^= 1
		return os.WriteFile(path, damaged, 0o600)
	}))
	require.Len(t, sound, 4) // the download, the metered module, its machine code and the snapshot
	assert.Contains(t, use(), "Fetching")
	for path, content := range sound {
		// The compiler's workers need not lay machine code out the same way twice.
		assert.True(t, content == readFile(t, path) || strings.Contains(path, "wazero-"), path)
	}
	assert.NotContains(t, use(), "Compiling")
}
