package store

import (
	"cmp"
	"slices"

	"carryover/src/internal/memory"
	"carryover/src/internal/record"
	"carryover/src/internal/store/sqlite"
)

// happensOnce reports whether a memory is its own only sighting, and needs no row for it.
func happensOnce(m memory.Memory) bool { return m.Kind.History() && m.Count == 1 }

// Sightings lists the occasions on which a memory was said or proved, oldest first.
func (s *Store) Sightings(r Row) ([]memory.Sighting, error) {
	if happensOnce(r.Memory) {
		return []memory.Sighting{r.OwnSighting()}, nil
	}
	return s.storedSightings(r.N)
}

func (s *Store) storedSightings(n int64) ([]memory.Sighting, error) {
	const query = "SELECT source, session, message_id, at, quote, more, iif(more, until, NULL) FROM sightings WHERE n = ? ORDER BY at, source"
	return sqlite.All(s.db, query, []any{n}, func(v *memory.Sighting) []any {
		return []any{&v.Source, &v.SessionID, &v.MessageID, instant{&v.At}, &v.Quote, &v.More, instant{&v.Until}}
	})
}

func (tx *Tx) addSighting(n int64, v memory.Sighting) {
	until := memory.Later(v.At, v.Until)
	tx.db.Do("INSERT OR REPLACE INTO sightings VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
		n, v.SessionID, v.Source, v.MessageID, v.At.UnixNano(), v.Quote, v.More, until.UnixNano())
}

// showSightings gives a row its sightings, in place of those of old.
func (tx *Tx) showSightings(old, row Row, sightings []memory.Sighting) error {
	stored := map[memory.Sighting]bool{}
	if old.N != 0 {
		all, err := tx.storedSightings(old.N)
		if err != nil {
			return err
		}
		for _, v := range all {
			stored[v] = true
		}
	}
	if happensOnce(row.Memory) {
		sightings = nil
	}
	var missing []memory.Sighting
	for _, v := range sightings {
		if !stored[v] {
			missing = append(missing, v)
		}
		delete(stored, v)
	}
	for v := range stored {
		tx.db.Do("DELETE FROM sightings WHERE n = ? AND session = ? AND source = ?", row.N, v.SessionID, v.Source)
	}
	for _, v := range missing {
		tx.addSighting(row.N, v)
	}
	return nil
}

// repeat writes one more occasion of a memory, as m has it, and returns the memory as it then is.
func (tx *Tx) repeat(old Row, m memory.Memory, occasion memory.Sighting) (Row, error) {
	said := record.Repeat(m, old.Key, occasion)
	_, revises, err := tx.held(said)
	if err != nil {
		return old, err
	}
	var sameSession, hasSpans bool
	_, err = tx.db.Get(`SELECT EXISTS (SELECT 1 FROM sightings WHERE n = ?1 AND session = ?2),
		EXISTS (SELECT 1 FROM sightings INDEXED BY sightings_spans WHERE n = ?1 AND more > 0 AND until >= ?3)`,
		[]any{old.N, occasion.SessionID, occasion.At.UnixNano()}, &sameSession, &hasSpans)
	if err != nil {
		return old, err
	}
	// A command can pass thousands of times, so its records are not folded again for a pass that only adds to its counts.
	const many = 20
	later := occasion.At.After(old.LastSeen)
	onlyCounts := m.Verified && old.Verified && !revises && !hasSpans && occasion.More == 0 &&
		occasion.At.After(old.CreatedAt) && (later || occasion.At.Before(old.LastSeen))
	if !onlyCounts || old.Count < many {
		return tx.commit(old.ID, said)
	}
	if _, err := tx.write(said); err != nil {
		return old, err
	}
	old.Count++
	if !sameSession && occasion.SessionID != "" {
		old.Sessions++
	}
	old.UpdatedAt = memory.Later(old.UpdatedAt, occasion.At)
	if later {
		old.LastSeen, old.Evidence = occasion.At, said.Value.Evidence
	}
	tx.addSighting(old.N, occasion)
	return old, tx.writeCounts(old.Memory, old.N)
}

// AddOccasions counts further occasions of a memory, but for those that it has or that were forgotten.
func (tx *Tx) AddOccasions(id string, occasions ...memory.Sighting) (Row, error) {
	row, err := tx.Get(id)
	if err != nil {
		return row, err
	}
	known, err := tx.Sightings(row)
	if err != nil {
		return row, err
	}
	sources := map[string]bool{}
	for _, v := range known {
		sources[v.Source] = true
	}
	occasions, err = tx.unforgotten(slices.DeleteFunc(slices.Clone(occasions), func(v memory.Sighting) bool { return sources[v.Source] }))
	if err != nil || len(occasions) == 0 {
		return row, err
	}
	var records []record.Record
	for _, v := range occasions {
		EachText(&v, redact)
		tidySighting(&v)
		said := record.Repeat(row.Memory, row.Key, v)
		tx.markSeen(said)
		records = append(records, said)
	}
	return tx.commit(row.ID, records...)
}

// markSeen notes that the source of a said has been counted, so that reading it again adds nothing.
func (tx *Tx) markSeen(r record.Record) {
	if r.Type == record.Said && r.Value != nil && !r.Value.Kind.History() {
		tx.db.Do(insertMark, hash(seenMark, r.Sighting().Source))
	}
}

// Put stores a memory that was derived from m.Sightings, or revises the one with its id.
// A new memory that says the same as a stored one adds its sightings to that.
func (tx *Tx) Put(m memory.Memory) (memory.Memory, Outcome, error) {
	m, err := Admit(m)
	if err != nil {
		return m, Unchanged, err
	}
	m.Sightings, err = tx.unforgotten(m.Occasions())
	if err != nil || len(m.Sightings) == 0 {
		return m, Forgotten, err
	}
	old, found, err := tx.find(m.ID)
	if err != nil {
		return m, Unchanged, err
	}
	if !found {
		return tx.putNew(m)
	}
	row, err := tx.AddOccasions(old.ID, m.Sightings...)
	if err != nil || old.ID != m.ID || old.Edited || old.Source == memory.ByUser {
		return row.Memory, Merged, err
	}
	m, outcome, err := tx.edit(row, func(kept *memory.Memory) {
		kept.Kind, kept.Text, kept.Files, kept.Cues = m.Kind, m.Text, m.Files, m.Cues
		kept.Evidence, kept.LastSeen = m.Evidence, memory.Later(kept.LastSeen, m.LastSeen)
	}, record.View.Revise)
	if err != nil {
		return m, outcome, err
	}
	return m, outcome, tx.oweReceipt(old.Memory, m)
}

func (tx *Tx) putNew(m memory.Memory) (memory.Memory, Outcome, error) {
	forgotten, err := tx.WasForgotten(m.ID)
	if err != nil || forgotten {
		return m, Forgotten, err
	}
	old, found, err := tx.sameAs(m, nil)
	if err != nil {
		return m, Unchanged, err
	}
	if !found {
		return tx.addLearned(m)
	}
	if err := tx.Alias(m.ID, old.ID); err != nil {
		return m, Unchanged, err
	}
	row, err := tx.AddOccasions(old.ID, m.Sightings...)
	return row.Memory, Merged, err
}

// unforgotten leaves out the sightings whose source or session was forgotten.
func (s *Store) unforgotten(sightings []memory.Sighting) ([]memory.Sighting, error) {
	var kept []memory.Sighting
	for _, v := range sightings {
		source, sourceErr := s.WasForgotten(v.Source)
		session, sessionErr := s.SessionForgotten(v.SessionID)
		if err := cmp.Or(sourceErr, sessionErr); err != nil {
			return nil, err
		}
		if !source && !session {
			kept = append(kept, v)
		}
	}
	return kept, nil
}
