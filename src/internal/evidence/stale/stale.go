// Package stale tells whether the files that a memory is about still exist here.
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

// HasFiles reports whether any of a memory's files exists in this checkout. A pattern may yet fit one.
func HasFiles(w *workspace.Workspace, m memory.Memory) bool {
	return slices.ContainsFunc(m.Files, func(file string) bool {
		if strings.Contains(file, "*") {
			return true
		}
		if !filepath.IsAbs(file) {
			file = filepath.Join(w.Project.Root, file)
		}
		_, err := os.Lstat(file)
		return !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR)
	})
}

// JudgesFiles reports whether a missing file means anything: not if the whole
// folder is missing, as on a drive that is not mounted.
func JudgesFiles(w *workspace.Workspace) bool {
	return w.Project.Root != "" && workspace.FileSize(w.Project.Root) >= 0
}

// Anchor notes that a new memory's files exist. Only what was once seen can
// be gone: a memory from another machine does not go stale on arrival.
func Anchor(w *workspace.Workspace, st *store.Store, m memory.Memory) error {
	if m.Kind.History() || !HasFiles(w, m) || !JudgesFiles(w) {
		return nil
	}
	return st.Anchor(m.ID)
}

// CheckFiles makes stale each memory whose files are all gone, and active
// again each whose files have come back, as they do when the user returns to a branch.
func CheckFiles(w *workspace.Workspace) error {
	st, err := w.Store()
	if st == nil || !JudgesFiles(w) || w.MayChange() != nil {
		return err
	}
	rows, err := st.WithFiles()
	if err != nil {
		return fmt.Errorf("list the memories that name files: %w", err)
	}
	for _, r := range rows {
		present := HasFiles(w, r.Memory)
		switch {
		case present && r.StaleReason == memory.FilesGone:
			err = st.SetStaleHere(r.ID, "")
		case present && !r.Anchored:
			err = st.Anchor(r.ID)
		case !present && r.Anchored && r.Status == memory.Active:
			err = st.SetStaleHere(r.ID, memory.FilesGone)
		}
		if err != nil {
			return fmt.Errorf("note the files of %s: %w", r.ID, err)
		}
	}
	return nil
}
