// Package remote keeps batches where other machines can reach them: in a folder, or in PostgreSQL.
package remote

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"carryover/src/internal/project/textfile"
)

// Remote holds batches, in a space for each project. A batch is written once and never changed.
type Remote interface {
	// Spaces lists the spaces that may hold batches.
	Spaces() ([]string, error)
	// List names the batches of a space, in no order.
	List(space string) ([]string, error)
	// Get reads a batch, or the first limit bytes of it. It fails with fs.ErrNotExist if the batch has gone.
	Get(space, name string, limit int64) ([]byte, error)
	// Put stores all of a batch durably, or none of it.
	Put(space, name string, content []byte) error
	// Delete removes a batch, if it is there.
	Delete(space, name string) error
	// Locate says where a batch is, for a user who has to deal with it.
	Locate(space, name string) string
	Close() error
}

// IsPostgres reports whether a URL is one of PostgreSQL's.
func IsPostgres(url string) bool {
	scheme, _, _ := strings.Cut(strings.ToLower(url), "://")
	return scheme == "postgres" || scheme == "postgresql"
}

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
	return textfile.Start(f.Locate(space, name), limit)
}

// Put writes a file in one step.
func (f Folder) Put(space, name string, content []byte) error {
	return textfile.Write(f.Locate(space, name), content)
}

// Delete removes a file.
func (f Folder) Delete(space, name string) error { return textfile.Remove(f.Locate(space, name)) }

// Close does nothing.
func (f Folder) Close() error { return nil }
