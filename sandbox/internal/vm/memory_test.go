package vm

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestInstancesStartFromTheBaseAndShareNoWrites(t *testing.T) {
	s := &state{Size: wasmPage, Pages: []uint32{0, 2 * page, 3 * page}, content: bytes.Repeat([]byte{7}, 3*page)}
	want := make([]byte, 2*wasmPage)
	for _, at := range s.Pages {
		copy(want[at:], s.content[:page])
	}
	for name, b := range map[string]*base{"this system's": newBase(s), "copied": newCopiedBase(s)} {
		for range 2 {
			memory, err := b.share(2 * wasmPage)
			require.NoError(t, err)
			content := memory.Reallocate(2 * wasmPage)
			assert.True(t, bytes.Equal(want, content), name)
			content[0], content[page], content[wasmPage] = 1, 1, 1
			memory.Free()
		}
	}
}
