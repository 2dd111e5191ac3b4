package store

import (
	"fmt"
	"slices"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/store/sqlite"
)

// happensOnce reports whether a memory is its own only sighting, and needs no row for it.
func happensOnce(m memory.Memory) bool { return m.Kind.History() && m.Count == 1 }

// sightingsIn is the sightings that a memory comes with, or else its own.
func sightingsIn(m memory.Memory) []memory.Sighting {
	if len(m.Sightings) == 0 {
		return []memory.Sighting{m.OwnSighting()}
	}
	return memory.UniteSightings(m.Sightings)
}

// Sightings lists the occasions on which a memory was said or proved, oldest first.
func (s *Store) Sightings(r Row) ([]memory.Sighting, error) {
	if happensOnce(r.Memory) {
		return []memory.Sighting{r.OwnSighting()}, nil
	}
	const query = "SELECT source, session, message_id, at, quote, more, until FROM sightings WHERE n = ? ORDER BY at, source"
	all, err := sqlite.All(s.db, query, []any{r.N}, func(v *memory.Sighting) []any {
		return []any{&v.Source, &v.SessionID, &v.MessageID, instant{&v.At}, &v.Quote, &v.More, instant{&v.Until}}
	})
	if err != nil {
		return nil, fmt.Errorf("read the sightings of %s: %w", r.ID, err)
	}
	if len(all) == 0 { // it was an episode until its kind was edited
		return []memory.Sighting{r.OwnSighting()}, nil
	}
	for i := range all {
		if all[i].More == 0 {
			all[i].Until = time.Time{}
		}
	}
	return all, nil
}

func (s *Store) addSighting(n int64, v memory.Sighting) error {
	until := memory.Later(v.At, v.Until)
	return s.db.Run("INSERT OR REPLACE INTO sightings VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
		n, v.SessionID, v.Source, v.MessageID, v.At.UnixNano(), v.Quote, v.More, until.UnixNano())
}

func (tx *Tx) addSightings(n int64, sightings []memory.Sighting) error {
	for _, v := range sightings {
		if err := tx.addSighting(n, v); err != nil {
			return fmt.Errorf("add sighting %s: %w", v.Source, err)
		}
	}
	return nil
}

func (tx *Tx) replaceSightings(n int64, sightings []memory.Sighting) error {
	if err := tx.db.Run("DELETE FROM sightings WHERE n = ?", n); err != nil {
		return fmt.Errorf("clear the sightings: %w", err)
	}
	return tx.addSightings(n, sightings)
}

// sight adds one sighting of a new source to a memory, and returns its new counts.
func (tx *Tx) sight(r Row, v memory.Sighting) (count, sessions int, err error) {
	var sameSession, hasSpans bool
	_, err = tx.db.Get(`SELECT EXISTS (SELECT 1 FROM sightings WHERE n = ?1 AND session = ?2),
		EXISTS (SELECT 1 FROM sightings INDEXED BY sightings_spans WHERE n = ?1 AND more > 0)`,
		[]any{r.N, v.SessionID}, &sameSession, &hasSpans)
	if err != nil {
		return 0, 0, err
	}
	// A command can pass thousands of times, so its sightings are read only if this one may be counted already.
	mayBeCounted := r.Count == 1 && r.ID == v.Source || hasSpans && !v.At.After(r.LastSeen)
	if mayBeCounted || v.More > 0 {
		stored, err := tx.Sightings(r)
		if err != nil {
			return 0, 0, err
		}
		all := memory.UniteSightings(stored, []memory.Sighting{v})
		count, sessions = memory.CountSightings(all)
		if len(all) == len(stored) {
			return r.Count, r.Sessions, nil
		}
		return count, sessions, tx.addSighting(r.N, v)
	}
	sessions = r.Sessions
	if !sameSession && v.SessionID != "" {
		sessions++
	}
	return r.Count + 1, sessions, tx.addSighting(r.N, v)
}

// Put stores a memory that was derived from exactly m.Sightings, or brings the
// one with its id up to date. What the user did wins: a forgotten memory or
// sighting stays out, one that they wrote or edited keeps all but its
// sightings, and a pin or a status stays. A new memory that says the same as a
// stored one adds its sightings to that.
func (tx *Tx) Put(m memory.Memory) (memory.Memory, Outcome, error) {
	m, err := Admit(m)
	if err != nil {
		return m, Unchanged, err
	}
	m.Sightings, err = tx.unforgotten(sightingsIn(m))
	if err != nil {
		return m, Unchanged, err
	}
	if len(m.Sightings) == 0 {
		return m, Forgotten, nil
	}
	old, found, err := tx.find(m.ID)
	if err != nil {
		return m, Unchanged, err
	}
	if !found {
		return tx.putNew(m)
	}
	stored, err := tx.Sightings(old)
	if err != nil {
		return m, Unchanged, err
	}
	own := old.ID == m.ID
	if !own {
		m.Sightings = memory.UniteSightings(stored, m.Sightings)
	}
	m, outcome, err := tx.edit(old, func(kept *memory.Memory) {
		if !slices.Equal(stored, m.Sightings) {
			kept.Sightings = m.Sightings
		}
		kept.LastSeen = memory.Later(kept.LastSeen, m.LastSeen)
		if !own || kept.Edited || kept.Source == memory.ByUser && m.Source != memory.ByUser {
			return
		}
		kept.Kind = m.Kind
		kept.Text = m.Text
		kept.Files = m.Files
		kept.Cues = m.Cues
		kept.Evidence = m.Evidence
		kept.SessionID = m.SessionID
		kept.CreatedAt = m.CreatedAt
		kept.LastSeen = m.LastSeen
		kept.Rules = tx.madeHere(m).Rules
	})
	if err != nil {
		return m, outcome, err
	}
	return m, outcome, tx.oweReceipt(old.Memory, m)
}

func (tx *Tx) putNew(m memory.Memory) (memory.Memory, Outcome, error) {
	forgotten, err := tx.WasForgotten(m.ID)
	if err != nil {
		return m, Unchanged, err
	}
	if forgotten {
		return m, Forgotten, nil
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
	merged, _, err := tx.Put(m)
	return merged, Merged, err
}

// unforgotten leaves out the sightings whose source or session was forgotten.
func (s *Store) unforgotten(sightings []memory.Sighting) ([]memory.Sighting, error) {
	var kept []memory.Sighting
	for _, v := range sightings {
		source, err := s.WasForgotten(v.Source)
		if err != nil {
			return nil, err
		}
		session, err := s.SessionForgotten(v.SessionID)
		if err != nil {
			return nil, err
		}
		if !source && !session {
			kept = append(kept, v)
		}
	}
	return kept, nil
}
