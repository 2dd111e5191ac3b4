// Package stale tells whether a checkout still has the files, paths, identifiers and tasks that a memory cites.
package stale

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
)

// HasFiles reports whether any of a memory's files exists in the checkout at root. A pattern may yet fit one.
func HasFiles(root string, files ...string) bool {
	return slices.ContainsFunc(files, func(file string) bool {
		if strings.Contains(file, "*") {
			return true
		}
		if !filepath.IsAbs(file) {
			file = filepath.Join(root, file)
		}
		_, err := os.Lstat(file)
		return !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR)
	})
}

// JudgesFiles reports whether a missing file means anything: not if the whole
// folder is missing, as on a drive that is not mounted.
func JudgesFiles(root string) bool { return root != "" && workspace.FileSize(root) >= 0 }

// Anchor notes that a new memory's files exist. Only what was once seen can
// be gone: a memory from another machine does not go stale on arrival.
func Anchor(root string, st *store.Store, m memory.Memory) error {
	if m.Kind.History() || !HasFiles(root, m.Files...) || !JudgesFiles(root) {
		return nil
	}
	return st.Anchor(m.ID)
}

// CheckFiles finds the memories whose files are all gone from this checkout. It is quick enough for any command.
func CheckFiles(w *workspace.Workspace) error {
	st, err := w.Store()
	if st == nil || !JudgesFiles(w.Project.Root) || w.MayChange() != nil {
		return err
	}
	rows, err := st.WithFiles()
	if err != nil {
		return fmt.Errorf("list the memories that name files: %w", err)
	}
	var gone []store.Gone
	for _, r := range rows {
		present := HasFiles(w.Project.Root, r.Files...)
		if !present && r.Anchored {
			gone = append(gone, store.Gone{ID: r.ID})
		}
		if present && !r.Anchored {
			if err := st.Anchor(r.ID); err != nil {
				return fmt.Errorf("note the files of %s: %w", r.ID, err)
			}
		}
	}
	return st.SetGone(w.Place(), true, gone)
}
