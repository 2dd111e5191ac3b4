package store

import (
	"reflect"
	"slices"

	"carryover/src/internal/memory"
)

// Outcome says what storing did.
type Outcome int

// The outcomes of storing.
const (
	Unchanged Outcome = iota
	Added
	Updated
	Merged    // into a memory that says the same
	Forgotten // the user forgot it, so it stays out
)

// Insert stores m, made on this machine, unless its id is taken or was forgotten.
func (tx *Tx) Insert(m memory.Memory) (Outcome, error) {
	return tx.Upsert(m, func(*memory.Memory) {})
}

// Upsert stores m, made on this machine, under its id. If the id is taken,
// change edits what is there.
func (tx *Tx) Upsert(m memory.Memory, change func(stored *memory.Memory)) (Outcome, error) {
	old, found, err := tx.find(m.ID)
	if err != nil {
		return Unchanged, err
	}
	if found {
		_, outcome, err := tx.edit(old, func(stored *memory.Memory) {
			change(stored)
			if m.Source == memory.ByRule && stored.Source == memory.ByRule && stored.Text != old.Text {
				stored.Rules = memory.RulesVersion
			}
		})
		return outcome, err
	}
	m, err = Admit(m)
	if err != nil {
		return Unchanged, err
	}
	_, outcome, err := tx.add(tx.madeHere(m))
	return outcome, err
}

// Update edits the memory with the given id.
func (tx *Tx) Update(id string, change func(*memory.Memory)) (memory.Memory, error) {
	old, err := tx.Get(id)
	if err != nil {
		return memory.Memory{}, err
	}
	m, _, err := tx.edit(old, func(m *memory.Memory) {
		change(m)
		// A change that came with no time of its own happened now.
		undated := m.LastSeen.Equal(old.LastSeen) && m.UpdatedAt.Equal(old.UpdatedAt)
		if undated && !reflect.DeepEqual(m.Everywhere(), old.Everywhere()) {
			m.UpdatedAt = tx.now()
		}
	})
	return m, err
}

// madeHere notes the machine, the agent and the rules that made a new memory.
func (tx *Tx) madeHere(m memory.Memory) memory.Memory {
	if m.Machine == "" && m.Source != memory.ByImport {
		m.Machine = tx.Machine()
	}
	if m.Agent == "" && m.SessionID != "" {
		// A session that cannot be looked up leaves the agent unknown.
		_, _ = tx.db.Get("SELECT coalesce(state ->> 'agent', '') FROM sessions WHERE id = ?", []any{m.SessionID}, &m.Agent)
	}
	if m.Rules == 0 && m.Source == memory.ByRule {
		m.Rules = memory.RulesVersion
	}
	return m
}

// add stores an admitted memory whose id is free, unless that id was forgotten.
func (tx *Tx) add(m memory.Memory) (memory.Memory, Outcome, error) {
	reason, err := tx.removed(memory.OfMemory, m.ID)
	if err != nil {
		return m, Unchanged, err
	}
	if reason.Bars() {
		return m, Forgotten, nil
	}
	text, err := tx.corrected(m)
	if err != nil {
		return m, Unchanged, err
	}
	if text != m.Text && !m.Kind.History() {
		return m, Forgotten, nil
	}
	m.Text = text
	if reason == memory.Expired || reason == memory.Retracted {
		if err := tx.db.Run("DELETE FROM tombstones WHERE subject = 'memory' AND id = ?", m.ID); err != nil {
			return m, Unchanged, err
		}
	}
	sightings := sightingsIn(m)
	m.Sightings = nil
	m.Count, m.Sessions = memory.CountSightings(sightings)
	n, err := tx.writeRow(m, Row{})
	if err != nil {
		return m, Unchanged, err
	}
	if happensOnce(m) {
		return m, Added, nil
	}
	return m, Added, tx.addSightings(n, sightings)
}

// edit applies a change to a stored memory. Its counts follow its sightings,
// which are replaced if change sets any.
func (tx *Tx) edit(old Row, change func(*memory.Memory)) (memory.Memory, Outcome, error) {
	m := old.Memory
	m.Files = slices.Clone(m.Files)
	m.Cues = m.Cues.Clone()
	change(&m)
	if reflect.DeepEqual(m, old.Memory) {
		return m, Unchanged, nil
	}
	m, err := Admit(m)
	if err != nil {
		return m, Unchanged, err
	}
	if m.Kind.History() && m.Text != old.Text {
		m.Text, err = tx.corrected(m)
		if err != nil {
			return m, Unchanged, err
		}
	}
	m.Count, m.Sessions = old.Count, old.Sessions
	sightings := memory.UniteSightings(m.Sightings)
	m.Sightings = nil
	if len(sightings) > 0 {
		m.Count, m.Sessions = memory.CountSightings(sightings)
		if err := tx.replaceSightings(old.N, sightings); err != nil {
			return m, Unchanged, err
		}
		if err := tx.LogChange(Item{ID: m.ID}); err != nil {
			return m, Unchanged, err
		}
	}
	return tx.rewrite(old, m)
}

// rewrite stores an admitted memory over its old row, with the least work that it takes.
func (tx *Tx) rewrite(old Row, m memory.Memory) (memory.Memory, Outcome, error) {
	if reflect.DeepEqual(m, old.Memory) {
		return m, Unchanged, nil
	}
	if m.LastSeen.After(old.LastSeen) && !m.StaleHere() {
		m.UpdatedAt = memory.Later(m.UpdatedAt, m.LastSeen)
	}
	counted := old.Memory
	counted.Count, counted.Sessions = m.Count, m.Sessions
	counted.LastSeen, counted.UpdatedAt = m.LastSeen, m.UpdatedAt
	counted.Evidence = m.Evidence
	if reflect.DeepEqual(m, counted) {
		return m, Updated, tx.writeCounts(m, old.N)
	}
	_, err := tx.writeRow(m, old)
	return m, Updated, err
}
