package curate

import (
	"errors"
	"fmt"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/stale"
	"carryover/src/internal/store"
	"carryover/src/internal/workspace"
)

// Edit is a correction to a memory. What is nil stays as it is.
type Edit struct {
	Text   *string        `json:"text"`
	Kind   *memory.Kind   `json:"kind"`
	Status *memory.Status `json:"status"`
	Pinned *bool          `json:"pinned"`
	Files  *[]string      `json:"files"`
}

func (e Edit) check() error {
	if e.Kind != nil {
		if kind, err := memory.ParseKind(string(*e.Kind)); err != nil || kind != *e.Kind || kind == memory.Note {
			return fmt.Errorf("%w: a memory cannot be given the kind %q", store.ErrRefused, *e.Kind)
		}
	}
	if e.Status != nil && *e.Status != memory.Active && *e.Status != memory.Done && *e.Status != memory.Stale {
		return fmt.Errorf("%w: the status can be set to active, stale or done", store.ErrRefused)
	}
	return nil
}

// Correct corrects a memory. One whose text is rewritten becomes the user's own,
// and a rewritten command is no longer verified.
func Correct(w *workspace.Workspace, id string, e Edit) (memory.Memory, error) {
	if err := errors.Join(w.MayChange(), e.check()); err != nil {
		return memory.Memory{}, err
	}
	row, st, err := find(w, id)
	if err != nil {
		return memory.Memory{}, err
	}
	if row.SharedFile != "" && (e.Text != nil || e.Kind != nil || e.Files != nil) {
		return memory.Memory{}, fmt.Errorf("%w: it comes from the repository; edit %s instead", store.ErrRefused, row.SharedFile)
	}
	var m memory.Memory
	apply := func(m *memory.Memory) {
		if e.Text != nil && strings.TrimSpace(*e.Text) != m.Text {
			m.Text, m.Source, m.Verified = strings.TrimSpace(*e.Text), memory.ByUser, false
		}
		if e.Kind != nil && *e.Kind != m.Kind {
			m.Kind, m.Verified = *e.Kind, false
		}
		if e.Status != nil {
			m.Status, m.StaleReason, m.SupersededBy = *e.Status, "", ""
		}
		if e.Pinned != nil {
			m.Pinned = *e.Pinned
		}
		if e.Files != nil {
			m.Files = nil
			for _, file := range *e.Files {
				m.Files = append(m.Files, w.FilePath(file))
			}
		}
		m.Edited = m.Edited || e.Text != nil || e.Kind != nil || e.Files != nil
	}
	err = st.Write(func(tx *store.Tx) (err error) {
		m, err = tx.Update(id, apply)
		return err
	})
	if m.Global = row.Global; err == nil && !row.Global {
		err = stale.Anchor(w, st, m)
	}
	if err == nil && (e.Text != nil || e.Kind != nil || e.Files != nil || e.Status != nil) {
		outdatesShared(w, row, m.Status)
	}
	w.Changed()
	return m, err
}

// MakePersonal moves a memory out of the project, so that every project recalls it.
func MakePersonal(w *workspace.Workspace, id string) (memory.Memory, error) {
	if err := w.MaySave(); err != nil {
		return memory.Memory{}, err
	}
	row, _, err := find(w, id)
	if err != nil || row.Global {
		return row.Memory, err
	}
	if row.Kind.History() || row.SharedFile != "" {
		return row.Memory, fmt.Errorf("%w: it belongs to this project; put its lesson in your own words with `carryover remember --global`", store.ErrRefused)
	}
	personal, err := w.Target(true)
	if err != nil {
		return row.Memory, err
	}
	// A command that passed here has not passed in other projects.
	row.Verified, row.Global = false, true
	err = personal.Write(func(tx *store.Tx) error {
		if err := personal.Unforget(id); err != nil {
			return err
		}
		if _, err := tx.Insert(row.Memory); err != nil {
			return err
		}
		if stored, err := personal.Get(id); err != nil || stored.Text != row.Text {
			return errors.Join(err, fmt.Errorf("%w: another personal memory has the id %s", store.ErrRefused, id))
		}
		return nil
	})
	if err != nil {
		return row.Memory, err
	}
	// Forgotten here, so that the project's backup holds no second copy.
	return row.Memory, erase(w, &w.Own, func(tx *store.Tx) error { return tx.Remove(row, memory.Moved) })
}
