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
	return changeAll(w, ids, func(m *memory.Memory) {
		m.Status = memory.Dismissed
		m.StaleReason = ""
	})
}

// Restore undoes Dismiss. A memory that another had replaced stays replaced.
func Restore(w *workspace.Workspace, ids []string) ([]memory.Memory, error) {
	return changeAll(w, ids, func(m *memory.Memory) {
		switch {
		case m.Status != memory.Dismissed:
		case m.SupersededBy != "":
			m.Status = memory.Superseded
		default:
			m.Status = memory.Active
		}
	})
}

// SetPinned pins memories, or unpins them.
func SetPinned(w *workspace.Workspace, ids []string, pinned bool) ([]memory.Memory, error) {
	changed, err := changeAll(w, ids, func(m *memory.Memory) { m.Pinned = pinned })
	if err == nil && pinned {
		warnOfPins(w)
	}
	return changed, err
}

// changeAll changes memories in one transaction for each store.
func changeAll(w *workspace.Workspace, ids []string, change func(*memory.Memory)) ([]memory.Memory, error) {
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
				m, err := tx.Update(row.ID, change)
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
