package store

import (
	"maps"
	"slices"

	"carryover/src/internal/memory"
	"carryover/src/internal/store/sqlite"
)

// Place is a checkout as it stands. Visit changes whenever it is switched to another branch or commit.
type Place struct{ Checkout, Branch, Commit, Visit string }

// Gone is something that a memory cites and that a checkout has lost.
type Gone struct {
	ID string
	// Name is a path, an identifier or a task. If it is empty, all the memory's files are gone.
	Name string
	// Committed says that the branch has lost it. Otherwise that is known only until the next switch.
	Committed bool
}

// LookFrom has every memory that is read from now on show what it cites and is gone at a place.
// Nothing of that is stored with a memory, since other checkouts read the same store.
func (s *Store) LookFrom(place func() Place) error {
	s.gone = nil
	if !s.has("SELECT 1 FROM gone") {
		return s.db.Err()
	}
	p := place()
	all, err := sqlite.All(s.db, `SELECT DISTINCT id, name FROM gone WHERE checkout = ?
		AND iif(committed, branch != '' AND branch = ? OR head = ?, visit = ?) ORDER BY name`,
		[]any{p.Checkout, p.Branch, p.Commit, p.Visit}, func(g *Gone) []any { return []any{&g.ID, &g.Name} })
	s.gone = map[string][]string{}
	for _, g := range all {
		s.gone[g.ID] = append(s.gone[g.ID], g.Name)
	}
	return err
}

// withGone shows what is gone. That makes a memory stale, but the user's own is only marked while any of its files is left.
func (s *Store) withGone(r Row) Row {
	names := s.gone[r.ID]
	switch {
	case len(names) == 0 || r.Status != memory.Active:
	case slices.Contains(names, ""):
		r.Status, r.StaleReason = memory.Stale, memory.FilesGone
	case r.Saved() || r.Adopted():
		r.Gone = names
	default:
		r.Status, r.StaleReason, r.Gone = memory.Stale, memory.NamesGone, names
	}
	return r
}

// shownStatus is SQL for the status that a memory shows.
func (s *Store) shownStatus() (expression string, args []any) {
	if len(s.gone) == 0 {
		return "status", nil
	}
	rows, err := s.WithIDs(slices.Collect(maps.Keys(s.gone)))
	s.db.Keep(err)
	stale := []string{}
	for _, r := range rows {
		if r.StaleInCheckout() {
			stale = append(stale, r.ID)
		}
	}
	return "iif(id IN (SELECT value FROM json_each(?)), 'stale', status)", []any{jsonList(stale)}
}

// SetGone replaces what an earlier check of the branch found: of memories' files, or else of the names that they cite.
func (s *Store) SetGone(p Place, ofFiles bool, found []Gone) error {
	const earlier = " FROM gone WHERE checkout = ? AND (name = '') = ? AND (branch = ? OR NOT committed)"
	if len(found) == 0 && !s.has("SELECT 1"+earlier, p.Checkout, ofFiles, p.Branch) {
		return s.db.Err()
	}
	err := s.Write(func(*Tx) error {
		s.db.Do("DELETE"+earlier, p.Checkout, ofFiles, p.Branch)
		for _, g := range found { // a memory may have been forgotten during the check
			s.db.Do("INSERT INTO gone SELECT id, ?, ?, ?, ?, ?, ? FROM memories WHERE id = ?",
				g.Name, p.Checkout, p.Branch, p.Commit, p.Visit, g.Committed, g.ID)
		}
		return s.db.Err()
	})
	if err != nil {
		return err
	}
	return s.LookFrom(func() Place { return p })
}

func (s *Store) dropGone(id string) {
	s.db.Do("DELETE FROM gone WHERE id = ?", id)
	delete(s.gone, id)
}

// Anchor records that one of a memory's files exists.
func (s *Store) Anchor(id string) error {
	return s.db.Run("UPDATE memories SET anchored = 1 WHERE id = ?", id)
}

// AnchorName records that a checkout had a name while the memory was worded as it is.
func (s *Store) AnchorName(m memory.Memory, name string) error {
	if s.marked(hadMark, citation(m, name)) {
		return nil
	}
	return s.db.Run(insertMark, hash(hadMark, citation(m, name)))
}

// NameAnchored reports whether one had, and whether the user has said that the memory holds without the name.
func (s *Store) NameAnchored(m memory.Memory, name string) (had, waived bool, err error) {
	return s.marked(hadMark, citation(m, name)), s.marked(reviewedMark, citation(m, name)), s.db.Err()
}

func citation(m memory.Memory, name string) string { return memory.NewID(m.ID, m.Text, name) }

// Unanchor takes the user's word that a memory holds without what is gone.
func (s *Store) Unanchor(m memory.Memory) error {
	for _, name := range s.gone[m.ID] {
		s.db.Do(insertMark, hash(reviewedMark, citation(m, name)))
	}
	s.dropGone(m.ID)
	return s.db.Run("UPDATE memories SET anchored = 0 WHERE id = ?", m.ID)
}
