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
func (s *Store) Sightings(r Row) ([]memory.Sighting, error) { return s.sightings(r), s.db.Err() }

func (s *Store) sightings(r Row) []memory.Sighting {
	if happensOnce(r.Memory) {
		return []memory.Sighting{r.OwnSighting()}
	}
	return s.storedSightings(r.N)
}

func (s *Store) storedSightings(n int64) []memory.Sighting {
	const query = `SELECT source, session, message_id, at, quote, more, iif(more, until, NULL)
		FROM sightings WHERE n = ? ORDER BY at, source`
	all, err := sqlite.All(s.db, query, []any{n}, func(v *memory.Sighting) []any {
		return []any{&v.Source, &v.SessionID, &v.MessageID, instant{&v.At}, &v.Quote, &v.More, instant{&v.Until}}
	})
	s.db.Keep(err)
	return all
}

func (tx *Tx) addSighting(n int64, v memory.Sighting) {
	until := memory.Later(v.At, v.Until)
	tx.db.Do("INSERT OR REPLACE INTO sightings VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
		n, v.SessionID, v.Source, v.MessageID, v.At.UnixNano(), v.Quote, v.More, until.UnixNano())
}

// showSightings gives a row its sightings, in place of those of old.
func (tx *Tx) showSightings(old, row Row, sightings []memory.Sighting) {
	stored := map[memory.Sighting]bool{}
	if old.N != 0 {
		for _, v := range tx.storedSightings(old.N) {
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
}

// repeat writes one more occasion of a memory, as m has it, and returns the memory as it then is.
func (tx *Tx) repeat(old Row, m memory.Memory, occasion memory.Sighting) Row {
	said := record.Repeat(m, old.Key, occasion)
	// A command can pass thousands of times, so its records are not folded again for a pass that only adds to its counts.
	const many = 20
	const inSpan = "SELECT 1 FROM sightings INDEXED BY sightings_spans WHERE n = ? AND more > 0 AND until >= ?"
	_, revises := tx.held(said)
	later := occasion.At.After(old.LastSeen)
	onlyCounts := m.Verified && old.Verified && !revises && occasion.More == 0 &&
		occasion.At.After(old.CreatedAt) && (later || occasion.At.Before(old.LastSeen))
	if !onlyCounts || old.Count < many || tx.has(inSpan, old.N, occasion.At.UnixNano()) {
		return tx.commit(old.ID, said)
	}
	tx.write(said)
	old.Count++
	if occasion.SessionID != "" && !tx.has("SELECT 1 FROM sightings WHERE n = ? AND session = ?", old.N, occasion.SessionID) {
		old.Sessions++
	}
	old.UpdatedAt = memory.Later(old.UpdatedAt, occasion.At)
	if later {
		old.LastSeen, old.Evidence = occasion.At, said.Value.Evidence
	}
	tx.addSighting(old.N, occasion)
	tx.writeCounts(old.Memory, old.N)
	return old
}

// AddOccasions counts further occasions of a memory, but for those that it has or that were forgotten.
func (tx *Tx) AddOccasions(id string, occasions ...memory.Sighting) (Row, error) {
	row, err := tx.Get(id)
	if err != nil {
		return row, err
	}
	known := map[string]bool{}
	for _, v := range tx.sightings(row) {
		known[v.Source] = true
	}
	var records []record.Record
	for _, v := range occasions {
		if known[v.Source] || tx.occasionForgotten(v) {
			continue
		}
		EachText(&v, redact)
		tidySighting(&v)
		said := record.Repeat(row.Memory, row.Key, v)
		tx.markSeen(said)
		records = append(records, said)
	}
	if len(records) > 0 {
		row = tx.commit(row.ID, records...)
	}
	return row, tx.db.Err()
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
	m.Sightings = slices.DeleteFunc(m.Occasions(), tx.occasionForgotten)
	if len(m.Sightings) == 0 {
		return m, Forgotten, tx.db.Err()
	}
	old, found := tx.find(m.ID)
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
	if err == nil {
		tx.oweReceipt(old.Memory, m)
	}
	return m, outcome, cmp.Or(tx.db.Err(), err)
}

func (tx *Tx) putNew(m memory.Memory) (memory.Memory, Outcome, error) {
	if tx.whyGone(m.ID).Bars() {
		return m, Forgotten, tx.db.Err()
	}
	old, found := tx.sameAs(m, nil)
	if !found {
		return tx.addLearned(m)
	}
	tx.alias(m.ID, old.ID)
	row, err := tx.AddOccasions(old.ID, m.Sightings...)
	return row.Memory, Merged, err
}

// occasionForgotten reports whether a sighting's source or session was forgotten.
func (s *Store) occasionForgotten(v memory.Sighting) bool {
	return s.whyGone(v.Source).Bars() || s.barred(memory.OfSession, v.SessionID)
}
