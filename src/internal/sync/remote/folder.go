package remote

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"carryover/src/internal/project/textfile"
)

// Folder is a remote in a folder that something else carries between machines. It may hold other things too.
type Folder string

// Locate is the path of a batch.
func (f Folder) Locate(space, name string) string {
	return filepath.Join(string(f), "carryover-sync", space, name)
}

// Spaces lists the folders of projects.
func (f Folder) Spaces() ([]string, error) { return f.entries("", fs.FileMode.IsDir) }

// List lists a project's files.
func (f Folder) List(space string) ([]string, error) { return f.entries(space, fs.FileMode.IsRegular) }

func (f Folder) entries(space string, wanted func(fs.FileMode) bool) ([]string, error) {
	entries, err := os.ReadDir(f.Locate(space, ""))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var names []string
	for _, entry := range entries {
		if wanted(entry.Type()) {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// Get reads a file.
func (f Folder) Get(space, name string, limit int64) ([]byte, error) {
	file, err := os.Open(f.Locate(space, name))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}

// Put writes a file in one step.
func (f Folder) Put(space, name string, content []byte) error {
	return textfile.Write(f.Locate(space, name), content)
}

// Delete removes a file.
func (f Folder) Delete(space, name string) error {
	err := os.Remove(f.Locate(space, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Close does nothing.
func (f Folder) Close() error { return nil }
