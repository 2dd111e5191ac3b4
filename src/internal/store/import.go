package store

import (
	"slices"

	"carryover/src/internal/memory"
)

// Counterpart finds the stored memory that m, from another store, is a copy
// of: the one with its id, or one that says the same and shares a sighting.
func (s *Store) Counterpart(m memory.Memory) (Row, bool, error) {
	r, found, err := s.find(m.ID)
	if err != nil || found || m.Kind.History() {
		return r, found, err
	}
	for _, v := range sightingsIn(m) {
		seen, err := s.marked(seenMark, v.Source)
		if err != nil {
			return Row{}, false, err
		}
		if seen {
			return s.sighted(m)
		}
	}
	return Row{}, false, nil
}

// sighted finds a memory that says the same as m and has one of its sightings.
func (s *Store) sighted(m memory.Memory) (Row, bool, error) {
	sources := map[string]bool{}
	for _, v := range sightingsIn(m) {
		sources[v.Source] = true
	}
	alike, err := s.Alike(m)
	if err != nil {
		return Row{}, false, err
	}
	for _, r := range alike {
		stored, err := s.Sightings(r)
		if err != nil {
			return Row{}, false, err
		}
		// A count without sources may include any of them.
		if slices.ContainsFunc(stored, func(v memory.Sighting) bool { return sources[v.Source] || v.More > 0 }) {
			return r, true, nil
		}
	}
	return Row{}, false, nil
}

// Import stores, as it is, a memory from another store that has no Counterpart
// here. Reading its transcript afterwards counts nothing again.
func (tx *Tx) Import(m memory.Memory) (Outcome, error) {
	m, err := Admit(m)
	if err != nil {
		return Unchanged, err
	}
	_, outcome, err := tx.add(m)
	if err != nil || outcome != Added {
		return outcome, err
	}
	return outcome, tx.MarkSeen(m)
}

// ImportSightings adds the sightings of a memory from another store to its
// Counterpart, to which its id leads from now on.
func (tx *Tx) ImportSightings(r Row, m memory.Memory) error {
	m, err := Admit(m)
	if err != nil {
		return err
	}
	if err := tx.Alias(m.ID, r.ID); err != nil {
		return err
	}
	if happensOnce(m) {
		return nil
	}
	stored, err := tx.Sightings(r)
	if err != nil {
		return err
	}
	arriving, err := tx.unforgotten(sightingsIn(m))
	if err != nil {
		return err
	}
	_, _, err = tx.edit(r, func(kept *memory.Memory) {
		kept.Sightings = memory.UniteSightings(stored, arriving)
		kept.LastSeen = memory.Later(kept.LastSeen, m.LastSeen)
	})
	if err != nil {
		return err
	}
	return tx.MarkSeen(m)
}
