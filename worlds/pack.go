// Package worlds reads packs, fills their databases from a seed, and gives each
// episode a private fork whose net change is its diff.
package worlds

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/toolgap/toolgap/worlds/badinput"
	"github.com/toolgap/toolgap/worlds/yamlfile"
)

//go:embed packs
var builtin embed.FS

const (
	manifestFile     = "world.yaml"
	maxPackFiles     = 5000
	maxTextBytes     = 64 << 20
	maxDatabaseBytes = 1 << 30
)

// Pack is the files of a world, read whole into memory with their text normalised.
type Pack struct {
	Manifest
	// Location is the folder or built-in name that messages call it by.
	Location string
	files    map[string][]byte
}

// Builtin lists the names of the embedded packs.
func Builtin() []string {
	manifests, _ := fs.Glob(builtin, "packs/*/"+manifestFile) // the pattern is well-formed
	names := make([]string, len(manifests))
	for i, manifest := range manifests {
		names[i] = path.Base(path.Dir(manifest))
	}
	return names
}

// Open reads a built-in pack by its name, or else the pack in a folder. Nothing
// outside that folder is read, through links or otherwise.
func Open(nameOrFolder string) (*Pack, error) {
	if slices.Contains(Builtin(), nameOrFolder) {
		files, err := fs.Sub(builtin, "packs/"+nameOrFolder)
		if err != nil {
			return nil, err
		}
		return Read(files, nameOrFolder)
	}
	root, err := os.OpenRoot(nameOrFolder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w (or give a pack's folder)", badinput.Unknown("world", nameOrFolder, Builtin()))
	} else if err != nil {
		return nil, badinput.Errorf("%w: give the folder that holds %s", err, manifestFile)
	}
	defer func() { _ = root.Close() }()
	return Read(root.FS(), nameOrFolder)
}

// Read reads the pack at the root of files.
func Read(files fs.FS, location string) (*Pack, error) {
	p := &Pack{Location: location, files: map[string][]byte{}}
	if _, err := fs.Stat(files, manifestFile); errors.Is(err, fs.ErrNotExist) {
		return nil, badinput.Errorf("%s has no %s: give a pack's folder, or start one with `toolgap world init`", location, manifestFile)
	}
	textLeft := int64(maxTextBytes)
	if err := p.load(files, manifestFile, &textLeft); err != nil {
		return nil, err
	}
	if err := p.readManifest(); err != nil {
		return nil, err
	}
	names := []string{p.PolicyFile}
	for _, pattern := range []string{"schema.sql", "fill.yaml", "invariants.yaml", "words/*.txt", "tools/*", "families/*", "tasks/*"} {
		found, _ := fs.Glob(files, pattern) // the patterns are well-formed
		names = append(names, slices.DeleteFunc(found, func(name string) bool {
			return strings.HasPrefix(path.Base(name), ".") || !slices.Contains([]string{".sql", ".yaml", ".yml", ".txt"}, strings.ToLower(path.Ext(name)))
		})...)
	}
	if len(names) > maxPackFiles {
		return nil, badinput.Errorf("%s has over %d files: split it", location, maxPackFiles)
	}
	databaseLeft := int64(maxDatabaseBytes)
	problems := []error{p.load(files, p.Database, &databaseLeft)}
	for _, name := range names {
		problems = append(problems, p.load(files, name, &textLeft))
	}
	if err := errors.Join(problems...); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Pack) load(files fs.FS, name string, left *int64) error {
	if name == "" {
		return nil
	}
	info, err := fs.Stat(files, name)
	switch {
	case err != nil:
		return p.Problem(name, 0, "%w: a pack's files must lie inside its folder", err)
	case !info.Mode().IsRegular():
		return p.Problem(name, 0, "it is not a regular file: replace it with one")
	case info.Size() > *left:
		return p.Problem(name, 0, "a pack holds at most %d MiB of text and a database of %d MiB: make it smaller", maxTextBytes>>20, maxDatabaseBytes>>20)
	}
	*left -= info.Size()
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return p.Problem(name, 0, "%w", err)
	}
	if name != p.Database {
		data = yamlfile.Normalize(data)
	}
	p.files[name] = data
	return nil
}

// Files lists the pack's files whose paths start with prefix, in order.
func (p *Pack) Files(prefix string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.files)), func(name string) bool { return !strings.HasPrefix(name, prefix) })
}

// File returns a file's content, or nil. The caller must not change it.
func (p *Pack) File(name string) []byte { return p.files[name] }

// Decode reads one of the pack's YAML files.
func (p *Pack) Decode(name string, into any) error {
	return yamlfile.Decode(path.Join(p.Location, name), p.files[name], into)
}

// Problem is bad input at a line of one of the pack's files.
func (p *Pack) Problem(name string, line int, format string, args ...any) error {
	return yamlfile.Problem(path.Join(p.Location, name), line, format, args...)
}

// Digest hashes the files whose paths start with any of the prefixes.
func (p *Pack) Digest(prefixes ...string) string {
	sum := sha256.New()
	for _, prefix := range prefixes {
		for _, name := range p.Files(prefix) {
			_, _ = fmt.Fprintf(sum, "%s %d\n", name, len(p.files[name]))
			sum.Write(p.files[name])
		}
	}
	return hex.EncodeToString(sum.Sum(nil)[:16])
}
