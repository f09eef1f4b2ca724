package sqlite

import (
	"io"
	"io/fs"
	"strconv"
	"sync"
	"sync/atomic"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
	"modernc.org/sqlite/vfs"
)

const blockSize = 4096

// overlay is a file made of a shared image and the private blocks written over it.
type overlay struct {
	image     []byte
	blocks    map[int64]*[blockSize]byte
	size      int64
	maxBlocks int
}

var (
	overlays     sync.Map
	overlayCount atomic.Int64
)

// newOverlay names each file uniquely, because SQLite's locks go by name.
func newOverlay(image []byte, growth int64) (string, *overlay) {
	name := "fork-" + strconv.FormatInt(overlayCount.Add(1), 10)
	file := &overlay{image: image, blocks: map[int64]*[blockSize]byte{}, size: int64(len(image)), maxBlocks: int(growth / blockSize)}
	overlays.Store(name, file)
	return name, file
}

func (o *overlay) ReadAt(p []byte, offset int64) (n int, err error) {
	if offset+int64(len(p)) > o.size {
		p, err = p[:max(0, o.size-offset)], io.EOF
	}
	for n < len(p) {
		position := offset + int64(n)
		part := p[n:min(len(p), n+int(blockSize-position%blockSize))]
		if block := o.blocks[position/blockSize]; block != nil {
			copy(part, block[position%blockSize:])
		} else {
			clear(part[copy(part, o.imageFrom(position)):])
		}
		n += len(part)
	}
	return n, err
}

func (o *overlay) imageFrom(position int64) []byte {
	return o.image[min(position, int64(len(o.image))):]
}

func (o *overlay) WriteAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) {
		position := offset + int64(n)
		index := position / blockSize
		block := o.blocks[index]
		if block == nil {
			// Only growth is refused: a rollback must always be able to write back old pages.
			if index*blockSize >= int64(len(o.image)+o.maxBlocks*blockSize) {
				return n, vfs.ErrFull
			}
			block = new([blockSize]byte)
			copy(block[:], o.imageFrom(index*blockSize))
			o.blocks[index] = block
		}
		n += copy(block[position%blockSize:], p[n:])
	}
	o.size = max(o.size, offset+int64(n))
	return n, nil
}

func (o *overlay) Truncate(size int64) error {
	o.size = size
	for index := range o.blocks {
		if index*blockSize >= size {
			delete(o.blocks, index)
		}
	}
	return nil
}

func (o *overlay) Size() (int64, error)    { return o.size, nil }
func (o *overlay) Sync(vfs.SyncFlag) error { return nil }
func (o *overlay) Close() error            { return nil }

// overlayFS knows only overlays, so no SQL can reach a file of the host.
type overlayFS struct{}

func (overlayFS) Open(name string, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	if file, known := overlays.Load(name); known && flags&vfs.OpenMainDB != 0 {
		return file.(*overlay), flags, nil
	}
	return nil, 0, fs.ErrNotExist
}

func (overlayFS) Delete(string, bool) error                   { return nil }
func (overlayFS) Access(string, vfs.AccessFlag) (bool, error) { return false, nil }
func (overlayFS) FullPathname(name string) (string, error)    { return name, nil }

var registerVFS = sync.OnceValues(func() (string, error) {
	name, _, err := vfs.Register(overlayFS{})
	if err != nil {
		return "", err
	}
	c := Conn{tls: libc.NewTLS()}
	defer c.tls.Close()
	text := c.cString(name)
	defer libc.Xfree(c.tls, text)
	freezeClock(c.tls, lib.Xsqlite3_vfs_find(c.tls, text))
	return name, nil
})
