// Package curate changes memory as the user asks: remember, edit, pin, forget,
// share, import and export.
package curate

import (
	"errors"

	"carryover/src/internal/notes"
	"carryover/src/internal/store"
	"carryover/src/internal/workspace"
)

// find looks up a memory that is to be changed. The id of a vault note is explained.
func find(w *workspace.Workspace, id string) (store.Row, *store.Store, error) {
	row, st, err := w.Find(id)
	if !errors.Is(err, store.ErrNotFound) {
		return row, st, err
	}
	isNote := notes.NotAMemory(w, id)
	if isNote != nil {
		return row, st, isNote
	}
	return row, st, err
}

// existing is the project's store, or with global the personal one, or nil if there is none yet.
func existing(w *workspace.Workspace, global bool) (*store.Store, error) {
	if global {
		return w.Open(&w.Personal, false)
	}
	return w.Store()
}
