package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const (
	npmTimeout = 10 * time.Minute
	// stallTimeout ends a download that has gone quiet, however slow a live one is.
	stallTimeout = 30 * time.Second
)

// pack fetches through npm, which honours the user's registry and proxy, and
// runs none of the package's code.
func (a Artifact) pack(ctx context.Context, npm string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "toolgap-engine-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	ctx, cancel := context.WithTimeout(ctx, npmTimeout)
	defer cancel()
	// Without retries, npm says at once that it is offline and not after a minute.
	command := exec.CommandContext(ctx, npm, "pack", a.Package,
		"--ignore-scripts", "--loglevel=error", "--fetch-retries=0", "--no-update-notifier")
	command.Dir, command.WaitDelay = dir, time.Second
	if output, err := command.CombinedOutput(); err != nil {
		first, _, _ := strings.Cut(strings.TrimSpace(string(output)), "\n")
		return nil, fmt.Errorf("npm pack: %w: %s", err, strings.TrimSpace(first))
	}
	files, _ := os.ReadDir(dir)
	if len(files) != 1 {
		return nil, errors.New("npm pack left no package")
	}
	return a.readFile(filepath.Join(dir, files[0].Name()))
}

func (a Artifact) download(ctx context.Context, url string, progress io.Writer) ([]byte, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallTimeout, func() { cancel(fmt.Errorf("nothing came for %s", stallTimeout)) })
	defer stall.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", request.URL.Redacted(), response.Status)
	}
	size := response.ContentLength
	if size <= 0 {
		size = a.Size
	}
	return a.extract(&meter{source: response.Body, size: size, stall: stall, progress: progress})
}

// meter reports each quarter of a download, in lines that suit a log as well as a terminal.
type meter struct {
	source     io.Reader
	size, done int64
	stall      *time.Timer
	progress   io.Writer
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.source.Read(p)
	m.stall.Reset(stallTimeout)
	before := 4 * m.done / m.size
	m.done += int64(n)
	if quarters := 4 * m.done / m.size; quarters > before && quarters <= 4 {
		_, _ = fmt.Fprintf(m.progress, "  %d%%\n", 25*quarters)
	}
	return n, err
}
