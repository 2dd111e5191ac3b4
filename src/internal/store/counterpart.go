package store

import (
	"slices"

	"carryover/src/internal/memory"
	"carryover/src/internal/record"
)

// Counterpart finds the memory that m, from an export, is a copy of: the one that its id leads to,
// or one that says the same and shares a sighting.
func (s *Store) Counterpart(m memory.Memory) (record.View, bool, error) {
	own := s.view(m.ID)
	if own.Exists() || m.Kind.History() {
		return own, own.Exists(), s.db.Err()
	}
	sources := map[string]bool{}
	heard := false
	for _, occasion := range m.Occasions() {
		sources[occasion.Source] = true
		heard = heard || s.marked(seenMark, occasion.Source)
	}
	if !heard {
		return own, false, s.db.Err()
	}
	for _, r := range s.alike(m) {
		v := s.view(r.ID)
		// A count without sources may include any of them.
		if slices.ContainsFunc(v.Sightings, func(s memory.Sighting) bool { return sources[s.Source] || s.More > 0 }) {
			return v, true, s.db.Err()
		}
	}
	return own, false, s.db.Err()
}

// Restate says again all that was said of a memory, above the revision by which a copy of this store takes it back.
func (tx *Tx) Restate(id string) error {
	for _, said := range tx.view(id).Saids() {
		said.Rank += 2
		tx.write(said)
	}
	return tx.db.Err()
}
