package curate

import (
	"errors"
	"slices"
	"strings"

	"carryover/src/internal/brief"
	"carryover/src/internal/evidence/stale"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
)

// Edit is a correction to a memory. What is nil stays as it is.
type Edit struct {
	Text   *string        `json:"text"`
	Kind   *memory.Kind   `json:"kind"`
	Status *memory.Status `json:"status"`
	Pinned *bool          `json:"pinned"`
	Files  *[]string      `json:"files"`
	// Was, if it is set, is the memory as the user saw it when they began. A newer change is then not overwritten.
	Was *Content `json:"was"`
}

// Content is what can be rewritten of a memory.
type Content struct {
	Text  string      `json:"text"`
	Kind  memory.Kind `json:"kind"`
	Files []string    `json:"files"`
}

// ErrConflict says that a memory has changed since an edit of it began.
var ErrConflict = errors.New("it was changed elsewhere while you were editing it")

func (e Edit) overwritesNewer(m memory.Memory) bool {
	if e.Was == nil {
		return false
	}
	return e.Text != nil && m.Text != e.Was.Text ||
		e.Kind != nil && m.Kind != e.Was.Kind ||
		e.Files != nil && !slices.Equal(m.Files, e.Was.Files)
}

// checkAgainst refuses what the repository would undo.
func (e Edit) checkAgainst(m memory.Memory) error {
	activates := e.Status != nil && *e.Status == memory.Active
	switch {
	case m.SharedFile != "" && e.changesContent():
		return refusef("it comes from the repository; edit %s instead", m.SharedFile)
	case activates && m.StaleReason == memory.SharedFileGone:
		return refusef("%s is gone from the repository; restore that file, or save the rule with `carryover remember`", m.SharedFile)
	case activates && m.StaleReason == memory.SharedFileChanged:
		return refusef("the team has changed its shared file, and their wording is in force; edit that file instead")
	}
	return nil
}

func (e Edit) check() error {
	if e.Kind != nil && (*e.Kind == memory.Note || !slices.Contains(memory.Kinds, *e.Kind)) {
		return refusef("a memory cannot be given the kind %q", *e.Kind)
	}
	if e.Status != nil && (*e.Status == memory.Superseded || !slices.Contains(memory.Statuses, *e.Status)) {
		return refusef("the status can be set to active, stale, done or dismissed")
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
		m.Edited = m.Edited || m.SharedFile != ""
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
// and a rewritten command is no longer verified. What sessions said stays as they said it.
func Correct(w *workspace.Workspace, id string, e Edit) (memory.Memory, error) {
	if err := errors.Join(w.MayChange(), e.check()); err != nil {
		return memory.Memory{}, err
	}
	row, st, err := find(w, id)
	if err != nil {
		return memory.Memory{}, err
	}
	if err := e.checkAgainst(row.Memory); err != nil {
		return memory.Memory{}, err
	}
	defer w.Changed()
	var m memory.Memory
	err = st.Write(func(tx *store.Tx) error {
		m, err = e.write(w, tx, row.ID)
		return err
	})
	if err != nil {
		return m, err
	}
	m.Global = row.Global
	if e.changesContent() || e.Status != nil {
		outdatesShared(w, row, m.Status)
	}
	if !strings.Contains(m.Text, row.Text) {
		nameOldWording(w, row)
	}
	if m.Pinned && (e.Pinned != nil || e.Text != nil) {
		warnOfPins(w)
	}
	if row.Global {
		return m, nil
	}
	stale.AnchorNames(w, m)
	return m, stale.Anchor(w.Project.Root, st, m)
}

func (e Edit) write(w *workspace.Workspace, tx *store.Tx, id string) (memory.Memory, error) {
	before, err := tx.Get(id)
	if err != nil {
		return memory.Memory{}, err
	}
	if e.overwritesNewer(before.Memory) {
		return memory.Memory{}, ErrConflict
	}
	after, err := tx.Correct(id, func(m *memory.Memory) { e.apply(w, m) })
	if err != nil {
		return after, err
	}
	if e.Status != nil && after.Status == memory.Active {
		// The user says that it holds, even if its files are gone.
		return after, tx.Unanchor(after)
	}
	return after, nil
}

// warnOfPins names the pinned memories that the next session will not get whole.
func warnOfPins(w *workspace.Workspace) {
	const mostNamed = 3
	shortfalls, err := brief.PinShortfalls(w)
	if err != nil {
		w.Log.Debug("the pack could not be tried", "error", err)
	}
	for _, shortfall := range shortfalls[:min(len(shortfalls), mostNamed)] {
		w.Warnf("%s is pinned, but %s", shortfall.ID, shortfall.Why)
	}
}
