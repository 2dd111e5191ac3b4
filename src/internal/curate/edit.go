package curate

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/stale"
	"carryover/src/internal/store"
	"carryover/src/internal/words"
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
	if e.Kind != nil && (*e.Kind == memory.Note || !slices.Contains(memory.Kinds, *e.Kind)) {
		return fmt.Errorf("%w: a memory cannot be given the kind %q", store.ErrRefused, *e.Kind)
	}
	if e.Status != nil && *e.Status != memory.Active && *e.Status != memory.Done && *e.Status != memory.Stale {
		return fmt.Errorf("%w: the status can be set to active, stale or done", store.ErrRefused)
	}
	return nil
}

func (e Edit) changesContent() bool { return e.Text != nil || e.Kind != nil || e.Files != nil }

func (e Edit) apply(w *workspace.Workspace, m *memory.Memory) {
	if e.Text != nil && strings.TrimSpace(*e.Text) != m.Text {
		m.Text = strings.TrimSpace(*e.Text)
		m.Source = memory.ByUser
		m.Verified = false
	}
	if e.Kind != nil && *e.Kind != m.Kind {
		m.Kind = *e.Kind
		m.Verified = false
	}
	if e.Status != nil {
		m.Status = *e.Status
		m.StaleReason = ""
		m.SupersededBy = ""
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
	m.Edited = m.Edited || e.changesContent()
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
	if row.SharedFile != "" && e.changesContent() {
		return memory.Memory{}, fmt.Errorf("%w: it comes from the repository; edit %s instead", store.ErrRefused, row.SharedFile)
	}
	defer w.Changed()
	var m memory.Memory
	err = st.Write(func(tx *store.Tx) error {
		m, err = tx.Update(id, func(m *memory.Memory) { e.apply(w, m) })
		if err != nil {
			return err
		}
		if m.Text != row.Text { // what the user has rewritten stands for the turn
			if err := tx.DropPassages(row.N); err != nil {
				return err
			}
		}
		return correctEchoes(tx, row.Memory, m)
	})
	if err != nil {
		return m, err
	}
	m.Global = row.Global
	if e.changesContent() || e.Status != nil {
		outdatesShared(w, row, m.Status)
	}
	if !row.Global {
		return m, stale.Anchor(w, st, m)
	}
	own, err := w.Store()
	if own == nil {
		return m, err
	}
	return m, own.Write(func(tx *store.Tx) error { return correctEchoes(tx, row.Memory, m) })
}

// correctEchoes takes a memory's old wording out of the history, unless the new one still says it.
func correctEchoes(tx *store.Tx, before, after memory.Memory) error {
	if before.Text == after.Text || before.Kind == memory.Summary {
		return nil
	}
	_, stillSaid := words.Blank(after.Text, before.Text, "")
	if len(stillSaid) > 0 && before.Kind != memory.Episode {
		return nil
	}
	return wordingOf(before, memory.Corrected).removeEchoes(tx)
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
		return row.Memory, fmt.Errorf("%w: it belongs to this project; say it in your own words with `carryover remember --global`",
			store.ErrRefused)
	}
	personal, err := w.Target(true)
	if err != nil {
		return row.Memory, err
	}
	// A command that passed here has not passed in other projects.
	row.Verified = false
	row.Global = true
	err = personal.Write(func(tx *store.Tx) error {
		if err := personal.Unforget(row.ID); err != nil {
			return err
		}
		if _, err := tx.Insert(row.Memory); err != nil {
			return err
		}
		stored, err := personal.Get(row.ID)
		if err != nil || stored.Text != row.Text {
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
