package curate

import (
	"fmt"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
)

// Dismiss takes memories out of recall and keeps them from being learned again. It returns them as they now are.
// If any id is unknown, none is changed.
func Dismiss(w *workspace.Workspace, ids []string) ([]memory.Memory, error) {
	return changeAll(w, ids, func(tx *store.Tx, id string) (memory.Memory, error) {
		return tx.Correct(id, func(m *memory.Memory) { m.Status, m.StaleReason = memory.Dismissed, "" })
	})
}

// Restore undoes Dismiss. A memory that was done or replaced stays so.
func Restore(w *workspace.Workspace, ids []string) ([]memory.Memory, error) {
	return changeAll(w, ids, (*store.Tx).Undismiss)
}

// SetPinned pins memories, or unpins them.
func SetPinned(w *workspace.Workspace, ids []string, pinned bool) ([]memory.Memory, error) {
	changed, err := changeAll(w, ids, func(tx *store.Tx, id string) (memory.Memory, error) {
		return tx.Correct(id, func(m *memory.Memory) { m.Pinned = pinned })
	})
	if err == nil && pinned {
		warnOfPins(w)
	}
	return changed, err
}

// changeAll changes memories in one transaction for each store.
func changeAll(w *workspace.Workspace, ids []string, change func(*store.Tx, string) (memory.Memory, error)) ([]memory.Memory, error) {
	if err := w.MayChange(); err != nil {
		return nil, err
	}
	found, err := Find(w, ids)
	if err != nil {
		return nil, err
	}
	defer w.Changed()
	byScope := rowsByScope(found)
	changed := []memory.Memory{}
	for _, global := range []bool{false, true} {
		if len(byScope[global]) == 0 {
			continue
		}
		err := w.Database(global).Store.Write(func(tx *store.Tx) error {
			for _, row := range byScope[global] {
				m, err := change(tx, row.ID)
				if err != nil {
					return fmt.Errorf("change %s: %w", row.ID, err)
				}
				m.Global = global
				changed = append(changed, m)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return changed, nil
}
