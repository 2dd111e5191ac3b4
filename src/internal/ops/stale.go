package ops

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"carryover/src/internal/memory"
	"carryover/src/internal/recall"
	"carryover/src/internal/store"
)

// filesGone is the reason that is lifted when a file comes back, as it does
// when the user returns to a branch.
const filesGone = "its files are gone"

// hasFiles reports whether any of a memory's files exists in this checkout.
func (w *Workspace) hasFiles(m memory.Memory) bool {
	return slices.ContainsFunc(m.Files, func(file string) bool {
		if !filepath.IsAbs(file) {
			file = filepath.Join(w.Project.Root, file)
		}
		_, err := os.Lstat(file)
		return !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR)
	})
}

// judgesFiles reports whether a missing file means anything: not if the whole
// folder is missing, as on a drive that is not mounted.
func (w *Workspace) judgesFiles() bool { return w.Project.Root != "" && size(w.Project.Root) >= 0 }

// anchor notes that a new memory's files exist. Only what was once seen can
// be gone: a memory from another machine does not go stale on arrival.
func (w *Workspace) anchor(st *store.Store, m memory.Memory) error {
	if m.Kind.History() || !w.hasFiles(m) || !w.judgesFiles() {
		return nil
	}
	return st.Anchor(m.ID)
}

// holds checks a memory's files just before it is offered.
func (w *Workspace) holds(h recall.Hit) bool {
	if h.Global || !h.Anchored || h.Kind.History() || w.hasFiles(h.Memory) || !w.judgesFiles() {
		return true
	}
	if w.pace == Hurried && w.MayChange() == nil {
		if err := w.setStale(h.ID, memory.Stale, filesGone); err != nil {
			w.Log.Debug("a stale memory could not be marked", "id", h.ID, "error", err)
		}
	}
	return false
}

func (w *Workspace) setStale(id string, status memory.Status, reason string) error {
	_, err := w.own.store.Update(id, func(m *memory.Memory) { m.Status, m.StaleReason = status, reason })
	return err
}

// CheckFiles makes stale each memory whose files are all gone, and active
// again each whose files have come back.
func (w *Workspace) CheckFiles() error {
	st, err := w.Store()
	if st == nil || !w.judgesFiles() || w.MayChange() != nil {
		return err
	}
	rows, err := st.WithFiles()
	for _, r := range rows {
		switch present := w.hasFiles(r.Memory); {
		case err != nil:
		case present && !r.Anchored:
			err = st.Anchor(r.ID)
		case present && r.StaleReason == filesGone:
			err = w.setStale(r.ID, memory.Active, "")
		case !present && r.Anchored && r.Status == memory.Active:
			err = w.setStale(r.ID, memory.Stale, filesGone)
		}
	}
	return err
}

// Refresh takes in what has changed in the repository: shared memories, and
// files that have gone. What it cannot do leaves memory as it was.
func (w *Workspace) Refresh() {
	if err := errors.Join(w.SyncShared(), w.CheckFiles()); err != nil {
		w.Log.Debug("memory could not be refreshed", "error", err)
	}
}
