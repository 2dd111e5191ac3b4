// Package curate changes memory as the user asks: remember, edit, pin, dismiss,
// forget, review, share, promote, import and export.
package curate

import (
	"errors"

	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
	"carryover/src/internal/vault/notes"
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

// Find looks up memories that are to be changed, each once. It fails if any id is unknown.
func Find(w *workspace.Workspace, ids []string) ([]store.Row, error) {
	var rows []store.Row
	found := map[string]bool{}
	for _, id := range ids {
		row, _, err := find(w, id)
		if err != nil {
			return nil, err
		}
		if !found[row.ID] {
			rows = append(rows, row)
		}
		found[row.ID] = true
	}
	return rows, nil
}

// rowsByScope parts personal memories, under true, from the project's.
func rowsByScope(rows []store.Row) map[bool][]store.Row {
	byScope := map[bool][]store.Row{}
	for _, row := range rows {
		byScope[row.Global] = append(byScope[row.Global], row)
	}
	return byScope
}

// existing is the project's store, or with global the personal one, or nil if there is none yet.
func existing(w *workspace.Workspace, global bool) (*store.Store, error) {
	if global {
		return w.Open(&w.Personal, false)
	}
	return w.Store()
}
