package store

import (
	"reflect"
	"slices"

	"carryover/src/internal/memory"
	"carryover/src/internal/record"
	"carryover/src/internal/secret"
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

// Upsert stores m, made on this machine, under its id. If the id is taken, it revises what is there.
func (tx *Tx) Upsert(m memory.Memory, change func(stored *memory.Memory)) (Outcome, error) {
	old, found := tx.find(m.ID)
	if found {
		_, outcome, err := tx.edit(old, change, record.View.Revise)
		return outcome, err
	}
	m, err := Admit(m)
	if err != nil {
		return Unchanged, err
	}
	_, outcome := tx.add(m, "")
	return outcome, tx.db.Err()
}

// Revise puts right what a source was taken to say, and keeps nothing of the earlier reading. Whatever somebody has set stays.
func (tx *Tx) Revise(id string, change func(*memory.Memory)) (memory.Memory, error) {
	old, err := tx.Get(id)
	if err != nil {
		return memory.Memory{}, err
	}
	m, _, err := tx.edit(old, change, record.View.Revise)
	return m, err
}

// Update sets fields of a memory on behalf of learning.
func (tx *Tx) Update(id string, change func(*memory.Memory)) (memory.Memory, error) {
	return tx.set(id, change, func(v record.View, m memory.Memory) []record.Record { return v.Change(m, false) })
}

// Extend is Update for what a later session adds to an entry. The new cues and files are forgotten with that session.
func (tx *Tx) Extend(id, session string, change func(*memory.Memory)) (memory.Memory, error) {
	return tx.set(id, change, func(v record.View, m memory.Memory) []record.Record {
		sets := v.Change(m, false)
		for i, r := range sets {
			if r.Field == record.Cues || r.Field == record.Files {
				sets[i].Session = secret.Redact(session)
			}
		}
		return sets
	})
}

// Correct sets fields of a memory on behalf of the user, whose word prevails over what learning did unaware of it.
func (tx *Tx) Correct(id string, change func(*memory.Memory)) (memory.Memory, error) {
	return tx.set(id, change, func(v record.View, m memory.Memory) []record.Record { return v.Change(m, true) })
}

func (tx *Tx) set(id string, change func(*memory.Memory), describe describer) (memory.Memory, error) {
	old, err := tx.Get(id)
	if err != nil {
		return memory.Memory{}, err
	}
	dated := func(m *memory.Memory) {
		change(m)
		// A change that came with no time of its own happened now.
		undated := m.LastSeen.Equal(old.LastSeen) && m.UpdatedAt.Equal(old.UpdatedAt)
		if undated && !reflect.DeepEqual(m.Everywhere(), old.Everywhere()) {
			m.UpdatedAt = tx.now()
		}
	}
	m, _, err := tx.edit(old, dated, describe)
	return m, err
}

// Undismiss gives a memory the status again that it had when it was dismissed.
func (tx *Tx) Undismiss(id string) (memory.Memory, error) {
	return tx.Correct(id, func(m *memory.Memory) {
		if m.Status == memory.Dismissed {
			was := tx.view(id).Undismissed()
			m.Status, m.StaleReason = was.Status, was.StaleReason
		}
	})
}

// Reaffirm makes a memory's wording replace its rivals.
func (tx *Tx) Reaffirm(id string) error {
	v := tx.view(id)
	if len(v.Rivals) > 0 {
		tx.commit(v.ID, v.Set(record.Text, v.Memory, true))
	}
	return tx.db.Err()
}

// Alias makes an id lead to the memory with the id target.
func (tx *Tx) Alias(id, target string) error {
	tx.alias(id, target)
	return tx.db.Err()
}

func (tx *Tx) alias(id, target string) {
	if id != target {
		tx.commit(target, record.Alias(id, target))
	}
}

// commit writes records, and returns the memory with the id as it then is.
func (tx *Tx) commit(id string, records ...record.Record) Row {
	tx.write(records...)
	return tx.refresh(id)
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

// add stores an admitted memory whose id names no other, unless that id or its words were forgotten.
func (tx *Tx) add(m memory.Memory, key string) (memory.Memory, Outcome) {
	if tx.whyGone(m.ID).Bars() || tx.echoesForgotten(m) {
		return m, Forgotten
	}
	hasHistory := tx.inUse(m.ID)
	records := tx.write(record.State(tx.madeHere(m), key)...)
	var row Row
	if hasHistory {
		row = tx.refresh(m.ID)
	} else {
		row = tx.showOver(Row{}, record.Fold(records))
	}
	if row.Global {
		return m, Forgotten
	}
	return tx.withStaleness(row, m).Memory, Added
}

// describer gives the records that make a view into a memory.
type describer func(record.View, memory.Memory) []record.Record

// edit applies a change to a stored memory, by the records that describe gives for it.
func (tx *Tx) edit(old Row, change func(*memory.Memory), describe describer) (memory.Memory, Outcome, error) {
	m := old.Memory
	m.Files = slices.Clone(m.Files)
	m.Cues = m.Cues.Clone()
	change(&m)
	if reflect.DeepEqual(m, old.Memory) {
		return m, Unchanged, tx.db.Err()
	}
	m, err := Admit(m)
	if err != nil {
		return m, Unchanged, err
	}
	if m.LastSeen.After(old.LastSeen) && !m.StaleHere() {
		m.UpdatedAt = memory.Later(m.UpdatedAt, m.LastSeen)
	}
	if m.Source == memory.ByRule && m.Text != old.Text {
		m.Rules = memory.RulesVersion
	}
	row := tx.commit(old.ID, describe(tx.view(old.ID), m.Everywhere())...)
	row = tx.withStaleness(row, m)
	if reflect.DeepEqual(row, old) {
		return row.Memory, Unchanged, tx.db.Err()
	}
	return row.Memory, Updated, tx.db.Err()
}

// withStaleness makes a row stale on this machine if m is, and no longer so if it is not. No record tells of that.
func (tx *Tx) withStaleness(row Row, m memory.Memory) Row {
	switch {
	case m.StaleInCheckout():
		return row
	case m.StaleHere() && row.Everywhere().Status == memory.Active:
		row.Status, row.StaleReason = m.Status, m.StaleReason
	case row.StaleHere():
		row.Memory = row.Everywhere()
	default:
		return row
	}
	tx.db.Keep(tx.SetStaleHere(row.ID, row.StaleReason))
	return row
}
