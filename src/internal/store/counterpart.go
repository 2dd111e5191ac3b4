package store

import (
	"slices"

	"carryover/src/internal/memory"
	"carryover/src/internal/record"
)

// Counterpart finds the memory that m, from an export, is a copy of: the one that its id leads to,
// or one that says the same and shares a sighting.
func (s *Store) Counterpart(m memory.Memory) (record.View, bool, error) {
	v, err := s.View(m.ID)
	if err != nil || v.Exists() || m.Kind.History() {
		return v, v.Exists(), err
	}
	sources := map[string]bool{}
	heard := false
	for _, occasion := range m.Occasions() {
		sources[occasion.Source] = true
		seen, err := s.marked(seenMark, occasion.Source)
		if err != nil {
			return v, false, err
		}
		heard = heard || seen
	}
	if !heard {
		return v, false, nil
	}
	alike, err := s.alike(m)
	for _, r := range alike {
		v, err := s.View(r.ID)
		// A count without sources may include any of them.
		if err != nil || slices.ContainsFunc(v.Sightings, func(s memory.Sighting) bool { return sources[s.Source] || s.More > 0 }) {
			return v, true, err
		}
	}
	return v, false, err
}

// Restate says again all that was said of a memory, above the revision by which a copy of this store takes it back.
func (tx *Tx) Restate(id string) error {
	v, err := tx.View(id)
	if err != nil {
		return err
	}
	saids := v.Saids()
	for i := range saids {
		saids[i].Rank += 2
	}
	_, err = tx.write(saids...)
	return err
}
