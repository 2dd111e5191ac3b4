package curate

import (
	"fmt"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
)

// MakePersonal moves a memory out of the project, so that every project recalls it.
func MakePersonal(w *workspace.Workspace, id string) (memory.Memory, error) {
	if err := w.MaySave(); err != nil {
		return memory.Memory{}, err
	}
	row, st, err := find(w, id)
	if err != nil || row.Global {
		return row.Memory, err
	}
	if row.Kind.History() || row.SharedFile != "" {
		return row.Memory, refusef("it belongs to this project; say it in your own words with `carryover remember --global`")
	}
	personal, err := w.Target(true)
	if err != nil {
		return row.Memory, err
	}
	other, err := personal.Get(row.ID)
	if err == nil && other.Text != row.Text {
		return row.Memory, refusef("another personal memory has the id %s", id)
	}
	defer w.Changed()
	if err := keepGuess(st, row.Memory); err != nil {
		return row.Memory, err
	}
	// It is in the personal store before it leaves the project's.
	err = st.Write(func(tx *store.Tx) error {
		if err := tx.MakePersonal(row.ID); err != nil {
			return err
		}
		records, err := tx.PersonalRecords()
		if err != nil {
			return err
		}
		return personal.Write(func(tx *store.Tx) error {
			if _, err := tx.Union(records); err != nil {
				return err
			}
			row, err = tx.Get(row.ID)
			return err
		})
	})
	row.Global = true
	return row.Memory, err
}

// keepGuess makes an earlier release's guess the user's own, since they have chosen it.
func keepGuess(st *store.Store, m memory.Memory) error {
	if !m.Guess() {
		return nil
	}
	return st.Write(func(tx *store.Tx) error {
		_, err := tx.Correct(m.ID, func(m *memory.Memory) { m.Kept = true })
		return err
	})
}

// PassOn keeps the project and the personal store in step about the memories that have moved. Records that
// reach the project later, such as another machine's edit, go on to the personal store, and a forget in either holds in both.
func PassOn(w *workspace.Workspace) error {
	own, err := w.Store()
	if own == nil {
		return err
	}
	records, err := own.PersonalRecords()
	if err != nil {
		return err
	}
	personal, err := w.Open(&w.Personal, len(records) > 0)
	if personal == nil {
		return err
	}
	forgets, err := personal.ForgetsOfMoved(own)
	if err != nil {
		return err
	}
	if _, err := unite(w, true, append(records, forgets...)); err != nil {
		return fmt.Errorf("pass records on to the personal memory: %w", err)
	}
	forgets, err = own.ForgetsOfMoved(personal)
	if err == nil {
		_, err = unite(w, false, forgets)
	}
	return err
}
