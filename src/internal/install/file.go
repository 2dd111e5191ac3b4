package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"carryover/src/internal/agent/known"
	"carryover/src/internal/project/config"
	"carryover/src/internal/project/datadir"
	"carryover/src/internal/project/textfile"
)

const maxSettingsBytes = 8 << 20

// read returns the file's tree, which is empty if there is no file.
func (s Settings) read() (*document, error) {
	raw, err := s.readBytes()
	if err != nil {
		return nil, err
	}
	return parse(raw)
}

func (s Settings) readBytes() ([]byte, error) {
	info, err := os.Stat(s.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxSettingsBytes:
		return nil, fmt.Errorf("it has %d bytes, and the limit is %d", info.Size(), maxSettingsBytes)
	}
	return os.ReadFile(s.Path)
}

// edit applies a change to the file's tree.
func (s Settings) edit(env config.Env, apply func(*document) error) (Change, error) {
	return s.rewrite(env, func(raw []byte) ([]byte, error) {
		d, err := parse(raw)
		if err != nil {
			return nil, fmt.Errorf("%w. Correct it and run this again", err)
		}
		before := d.bytes()
		if err := apply(d); err != nil {
			return nil, err
		}
		onlyLitter := len(d.root.Members) == 0 && (s.Via != User || s.Client != known.Default())
		switch {
		case bytes.Equal(before, d.bytes()):
			return raw, nil
		case onlyLitter && !s.isLink():
			return nil, nil
		}
		return d.bytes(), nil
	})
}

// rewrite gives the file new content, after making a copy of it. nil stands for no file.
func (s Settings) rewrite(env config.Env, apply func([]byte) ([]byte, error)) (Change, error) {
	change := Change{Path: s.Path}
	failed := func(err error) (Change, error) {
		return Change{}, fmt.Errorf("%s was left as it is: %w", s.Path, err)
	}
	before, err := s.readBytes()
	if err != nil {
		return failed(fmt.Errorf("%w. Correct it and run this again", err))
	}
	after, err := apply(before)
	if err != nil {
		return failed(err)
	}
	if bytes.Equal(before, after) {
		return change, nil
	}
	if before != nil && s.Home != "" {
		change.Backup, err = s.backUp(env, before)
		if err != nil {
			return failed(fmt.Errorf("make a copy of it: %w", err))
		}
	}
	if err := s.write(after); err != nil {
		return failed(err)
	}
	change.Changed = true
	return change, nil
}

func (s Settings) isLink() bool {
	_, err := os.Readlink(s.Path)
	return err == nil
}

func (s Settings) write(content []byte) error {
	if s.isLink() {
		// Replacing a link would cut the file off from the user's dotfiles.
		target, err := filepath.EvalSymlinks(s.Path)
		if err != nil {
			return fmt.Errorf("it is a link that leads nowhere: %w", err)
		}
		return textfile.Write(target, content)
	}
	if content != nil {
		return textfile.Write(s.Path, content)
	}
	folder := filepath.Dir(s.Path)
	if folder != s.Home {
		defer datadir.RemoveIfEmpty(folder)
	}
	return os.Remove(s.Path)
}

// backUp keeps the copy in the client's own folder. Settings can hold keys, so
// it belongs neither in a repository nor among carryover's data.
func (s Settings) backUp(env config.Env, raw []byte) (string, error) {
	if err := os.MkdirAll(s.Home, 0o700); err != nil {
		return "", err
	}
	name := fmt.Sprintf("%s.%s-%s-*.bak", filepath.Base(s.Path), s.Via, env.Now().Format("20060102-150405"))
	file, err := os.CreateTemp(s.Home, name)
	if err != nil {
		return "", err
	}
	_, err = file.Write(raw)
	return file.Name(), errors.Join(err, file.Close())
}
