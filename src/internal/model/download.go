package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"carryover/src/internal/project/config"
)

// Address is where the model's files are downloaded from. HF_ENDPOINT names a mirror, as it does for Hugging Face's own tools.
func (b *Builtin) Address(env config.Env) string {
	hub := cmp.Or(env.Getenv("HF_ENDPOINT"), "https://huggingface.co")
	return strings.TrimRight(hub, "/") + "/" + b.Repository + "/resolve/" + b.revision
}

// Download fetches the model's files. What arrives is also written to progress.
func (b *Builtin) Download(ctx context.Context, env config.Env, progress io.Writer) error {
	err := b.install(progress, func(name string) (io.ReadCloser, error) { return get(ctx, b.Address(env)+"/"+name) })
	if err != nil {
		return fmt.Errorf("%w. Try again, or download the files of %s by other means and name their folder", err, b.Repository)
	}
	return nil
}

// CopyFrom takes the model's files from a folder.
func (b *Builtin) CopyFrom(folder string, progress io.Writer) error {
	err := b.install(progress, func(name string) (io.ReadCloser, error) { return os.Open(filepath.Join(folder, name)) })
	if err != nil {
		return fmt.Errorf("%w. The folder must hold %s and %s of %s", err, b.weights.name, vocabulary.name, b.Repository)
	}
	return nil
}

func (b *Builtin) install(progress io.Writer, open func(name string) (io.ReadCloser, error)) error {
	if err := os.MkdirAll(b.Dir, 0o700); err != nil {
		return fmt.Errorf("make the model's folder: %w", err)
	}
	for _, f := range b.files() {
		source, err := open(f.name)
		if err != nil {
			return err
		}
		err = f.save(b.path(f), io.TeeReader(source, progress))
		_ = source.Close() // it was only read
		if err != nil {
			return err
		}
	}
	return nil
}

// save puts the file in place only once all of it has come, with the right checksum.
func (f modelFile) save(path string, source io.Reader) error {
	partial, err := os.CreateTemp(filepath.Dir(path), f.name)
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	defer partial.Close()
	if err := f.copyVerified(partial, source); err != nil {
		return fmt.Errorf("%s %w", f.name, err)
	}
	if err := errors.Join(partial.Sync(), partial.Close()); err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	if err := atomic.ReplaceFile(partial.Name(), path); err != nil {
		return err
	}
	markVerified(path)
	return nil
}

func get(ctx context.Context, address string) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, fmt.Errorf("read HF_ENDPOINT: %w", err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		_ = response.Body.Close() // it was not read
		return nil, fmt.Errorf("%s answered %s", request.URL.Redacted(), response.Status)
	}
	return response.Body, nil
}
