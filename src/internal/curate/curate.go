// Package curate changes memory as the user asks: remember, edit, pin, dismiss,
// forget, review, share, promote, import and export.
package curate

import (
	"cmp"
	"errors"
	"fmt"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
	"carryover/src/internal/vault/notes"
)

// find looks up a memory that is to be changed. The id of a vault note is explained.
func find(w *workspace.Workspace, id string) (store.Row, *store.Store, error) {
	row, st, err := w.Find(id)
	if errors.Is(err, store.ErrNotFound) {
		err = cmp.Or(notes.NotAMemory(w, id), err)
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

// findFit is Find for memories that unfit has nothing against.
func findFit(w *workspace.Workspace, ids []string, unfit func(memory.Memory) error) ([]memory.Memory, error) {
	rows, err := Find(w, ids)
	var memories []memory.Memory
	for _, row := range rows {
		if err := unfit(row.Memory); err != nil {
			return nil, refusef("%s: %w", row.ID, err)
		}
		memories = append(memories, row.Memory)
	}
	return memories, err
}

// refusef is the error for what the user asked and cannot have.
func refusef(format string, args ...any) error {
	return fmt.Errorf("%w: %w", store.ErrRefused, fmt.Errorf(format, args...))
}
