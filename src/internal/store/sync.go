package store

import (
	"fmt"
	"slices"

	"carryover/src/internal/memory"
)

// SyncState is what sync keeps of a memory, or nil.
func (s *Store) SyncState(id string) (state []byte, err error) {
	_, err = s.db.Get("SELECT state FROM sync_states WHERE id = ?", []any{id}, &state)
	return state, err
}

// SetSyncState keeps a memory's state, and the digest that a copy of that version has.
func (s *Store) SetSyncState(id string, digest int64, state []byte) error {
	return s.db.Run("INSERT OR REPLACE INTO sync_states VALUES (?, ?, ?)", id, digest, state)
}

// DropSyncState removes it.
func (s *Store) DropSyncState(id string) error {
	return s.db.Run("DELETE FROM sync_states WHERE id = ?", id)
}

// Whole finds the memory that has exactly this id, with its sightings. If the id leads to another, that is what it returns.
func (s *Store) Whole(id string) (r Row, found bool, err error) {
	r, found, err = s.find(id)
	if err != nil || !found || r.ID != id {
		return r, false, err
	}
	if !happensOnce(r.Memory) {
		r.Sightings, err = s.Sightings(r)
	}
	return r, true, err
}

// Removed says why a memory was removed, or "" if it never was.
func (s *Store) Removed(id string) (memory.Reason, error) { return s.removed(memory.OfMemory, id) }

// Tombstone finds one that holds on every machine.
func (s *Store) Tombstone(item Item) (memory.Tombstone, bool, error) {
	t := memory.Tombstone{Of: item.Of, ID: item.ID}
	found, err := s.db.Get(`SELECT reason, at FROM tombstones WHERE subject = ? AND id = ?
		AND subject != 'everything' AND reason NOT IN ('expired', 'retracted')`,
		[]any{string(item.Of), item.ID}, (*string)(&t.Reason), instant{&t.At})
	return t, found, err
}

// Bar keeps out a memory that is not here, unless a tombstone does so already.
func (tx *Tx) Bar(id string) error {
	t, _, err := tx.Tombstone(Item{memory.OfMemory, id})
	if err != nil || t.Reason.Bars() {
		return err
	}
	return tx.bury(memory.OfMemory, id, memory.Forgotten)
}

// Drop deletes a memory whose tombstone came from elsewhere.
func (tx *Tx) Drop(r Row) error { return tx.deleteRow(r) }

// SupersededBy lists the memories that one has superseded.
func (s *Store) SupersededBy(id string) ([]Row, error) {
	return s.rows("INDEXED BY memories_superseded WHERE superseded_by != '' AND superseded_by = ?", id)
}

// Screen admits a memory from another machine, and takes out the sightings and passages that were forgotten here.
// It reports whether the memory itself may stay.
func (s *Store) Screen(m memory.Memory) (memory.Memory, bool, error) {
	m, err := Admit(m)
	if err != nil {
		return m, false, err
	}
	reason, err := s.Removed(m.ID)
	if err != nil || reason.Bars() || reason == memory.Restored {
		return m, !reason.Bars(), err
	}
	if m.Kind.History() {
		m.Text, err = s.corrected(m)
		if err != nil {
			return m, false, err
		}
	}
	sessionForgotten, err := s.SessionForgotten(m.SessionID)
	if err != nil {
		return m, false, err
	}
	kept, err := s.unforgotten(m.Sightings)
	if err != nil {
		return m, false, err
	}
	if sessionForgotten || len(kept) == 0 && len(m.Sightings) > 0 {
		// What was asked for may have been saved after its session was forgotten.
		return m, m.Source != memory.ByRule && m.Source != memory.ByModel, nil
	}
	m.Sightings = kept
	return m, true, nil
}

// Place stores a screened memory as it is over old, which is zero for a new one. What is true of this machine only stays.
func (tx *Tx) Place(m memory.Memory, old Row) error {
	if old.N == 0 {
		if err := tx.db.Run("DELETE FROM aliases WHERE id = ?", m.ID); err != nil {
			return err
		}
	}
	if old.StaleHere() && m.Status == memory.Active {
		m.Status, m.StaleReason = old.Status, old.StaleReason
	}
	sightings := sightingsIn(m)
	m.Count, m.Sessions = memory.CountSightings(sightings)
	n, err := tx.writeRow(m, old)
	if err != nil {
		return err
	}
	if happensOnce(m) || slices.Equal(sightings, old.Sightings) {
		return nil
	}
	if err := tx.replaceSightings(n, sightings); err != nil {
		return err
	}
	return tx.MarkSeen(m)
}

// MayHaveTwin reports whether another memory may say the same as the one with this id.
func (s *Store) MayHaveTwin(id string) (bool, error) {
	return s.db.Get(`SELECT 1 FROM memories m CROSS JOIN memories other INDEXED BY memories_gist
		WHERE m.id = ? AND m.gist != 0 AND other.gist != 0 AND other.gist = m.gist AND other.n != m.n`, []any{id}, new(int))
}

// JoinTwins makes one memory of this one and any that says the same, if both are in force or they have a sighting in common.
// Two machines that hear the same thing give it two ids. The lower one stays, so every machine joins them the same way.
func (tx *Tx) JoinTwins(id string) error {
	possible, err := tx.MayHaveTwin(id)
	if err != nil || !possible {
		return err
	}
	r, _, err := tx.Whole(id)
	if err != nil || r.SharedFile != "" {
		return err
	}
	alike, err := tx.alike(r.Memory)
	if err != nil {
		return err
	}
	for _, other := range alike {
		other.Sightings, err = tx.Sightings(other)
		if err != nil {
			return err
		}
		if other.ID == id || !areTwins(r.Everywhere(), other.Everywhere()) {
			continue
		}
		r, err = tx.joinTwins(r, other)
		if err != nil {
			return fmt.Errorf("join %s and %s: %w", id, other.ID, err)
		}
	}
	return nil
}

func areTwins(a, b memory.Memory) bool {
	if a.Status == memory.Active && b.Status == memory.Active {
		return true
	}
	apart := len(memory.UniteSightings(a.Sightings, b.Sightings)) == len(a.Sightings)+len(b.Sightings)
	return !apart && a.SupersededBy != b.ID && b.SupersededBy != a.ID
}

func (tx *Tx) joinTwins(kept, gone Row) (Row, error) {
	if gone.ID < kept.ID {
		kept, gone = gone, kept
	}
	m := combine(kept.Everywhere(), gone.Everywhere())
	m.ID = kept.ID
	if err := tx.Join(gone, m, kept); err != nil {
		return Row{}, err
	}
	joined, _, err := tx.Whole(m.ID)
	return joined, err
}

// Join removes a memory, and leads its id to m, which is stored over old.
func (tx *Tx) Join(gone Row, m memory.Memory, old Row) error {
	if err := tx.deleteRow(gone); err != nil {
		return err
	}
	if err := tx.Place(m, old); err != nil {
		return err
	}
	return tx.Alias(gone.ID, m.ID)
}
