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
	"time"

	"github.com/natefinch/atomic"

	"carryover/src/internal/project/config"
)

// Address is where the model's files are downloaded from. HF_ENDPOINT names a mirror, as it does for Hugging Face's own tools.
func (b *Builtin) Address(env config.Env) string {
	hub := cmp.Or(env.Getenv("HF_ENDPOINT"), "https://huggingface.co")
	return strings.TrimRight(hub, "/") + "/" + b.Repository + "/resolve/" + b.revision
}

// downloadPatience is how long a server may send nothing.
const downloadPatience = 30 * time.Second

// Download fetches the model's files, going on from where an earlier try ended. What arrives is also written to progress.
func (b *Builtin) Download(ctx context.Context, env config.Env, progress io.Writer) error {
	err := b.install(progress, func(to io.Writer, name string, from int64) error {
		return download(ctx, to, b.Address(env)+"/"+name, from, downloadPatience)
	})
	if err != nil {
		return fmt.Errorf("%w. Try again, or download the files of %s by other means and name their folder", err, b.Repository)
	}
	return nil
}

// CopyFrom takes the model's files from a folder.
func (b *Builtin) CopyFrom(folder string, progress io.Writer) error {
	err := b.install(progress, func(to io.Writer, name string, from int64) error {
		file, err := os.Open(filepath.Join(folder, name))
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = io.Copy(to, io.NewSectionReader(file, from, b.Size()))
		return err
	})
	if err != nil {
		return fmt.Errorf("%w. The folder must hold %s and %s of %s", err, b.weights.name, vocabulary.name, b.Repository)
	}
	return nil
}

// A source writes the file of that name, from an offset on.
type source func(to io.Writer, name string, from int64) error

func (b *Builtin) install(progress io.Writer, fetch source) error {
	if err := os.MkdirAll(b.Dir, 0o700); err != nil {
		return fmt.Errorf("make the model's folder: %w", err)
	}
	for _, f := range b.files() {
		if err := f.save(b.path(f), progress, fetch); err != nil {
			return fmt.Errorf("%s %w", f.name, err)
		}
	}
	return nil
}

// save puts the file in place only once all of it has come, with the right checksum. A part that broke off is kept for the next try.
func (f modelFile) save(path string, progress io.Writer, fetch source) error {
	partial, err := os.OpenFile(path+".part", os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return fmt.Errorf("cannot be written: %w", err)
	}
	have, err := io.Copy(progress, partial)
	if err == nil && have < f.size {
		err = fetch(&bounded{io.MultiWriter(partial, progress), f.size - have}, f.name, have)
	}
	have, _ = partial.Seek(0, io.SeekEnd) // without its size it is not kept
	err = errors.Join(err, partial.Sync(), partial.Close())
	if err != nil && 0 < have && have < f.size {
		return fmt.Errorf("broke off after %d of %d bytes, which are kept: %w", have, f.size, err)
	}
	defer os.Remove(partial.Name())
	if err != nil && have == 0 {
		return fmt.Errorf("broke off at its start: %w", err)
	}
	if err := f.check(partial.Name()); err != nil {
		return err
	}
	return atomic.ReplaceFile(partial.Name(), path)
}

// bounded keeps an endless answer from filling the disk.
type bounded struct {
	to   io.Writer
	room int64
}

func (b *bounded) Write(p []byte) (int, error) {
	n, err := b.to.Write(p[:min(int64(len(p)), b.room)])
	b.room -= int64(n)
	return n, err
}

// download asks again for the rest of a file, for as long as each request brings some of it.
func download(ctx context.Context, to io.Writer, address string, from int64, patience time.Duration) error {
	for {
		n, err := getFrom(ctx, to, address, from, patience)
		if err == nil || n == 0 {
			return err
		}
		from += n
	}
}

func getFrom(ctx context.Context, to io.Writer, address string, from int64, patience time.Duration) (int64, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stalled := time.AfterFunc(patience, func() { cancel(fmt.Errorf("the server sent nothing for %s", patience)) })
	defer stalled.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return 0, fmt.Errorf("read HF_ENDPOINT: %w", err)
	}
	if from > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	body := io.TeeReader(response.Body, alive(func() { stalled.Reset(patience) }))
	switch response.StatusCode {
	case http.StatusPartialContent:
	case http.StatusOK: // a server that knows no ranges starts at the top
		if _, err := io.CopyN(io.Discard, body, from); err != nil {
			return 0, err
		}
	default:
		return 0, fmt.Errorf("%s answered %s", request.URL.Redacted(), response.Status)
	}
	return io.Copy(to, body)
}

// alive is called whenever bytes arrive.
type alive func()

func (a alive) Write(p []byte) (int, error) {
	a()
	return len(p), nil
}
