package store

import (
	"carryover/src/internal/memory"
	"carryover/src/internal/store/sqlite"
)

// PassageCursor is how far a transcript's passages have been indexed. Its Resume is the start of the last indexed turn.
type PassageCursor struct {
	Cursor
	// Whole says that the passages were stored whole.
	Whole bool
}

// PassageCursor returns a transcript's passage cursor, at the top if it has none.
func (s *Store) PassageCursor(path string) (PassageCursor, error) {
	c := PassageCursor{Cursor: Cursor{Path: path}}
	_, err := s.db.Get("SELECT dir, resume, read, mark, partial, whole FROM passage_cursors WHERE path = ?", []any{path},
		&c.Dir, &c.Resume, &c.Read, &c.Mark, &c.Partial, &c.Whole)
	return c, err
}

// SavePassageCursor moves a passage cursor.
func (s *Store) SavePassageCursor(c PassageCursor) error {
	return s.db.Run("REPLACE INTO passage_cursors VALUES ((SELECT n FROM passage_cursors WHERE path = ?1), ?1, ?2, ?3, ?4, ?5, ?6, ?7)",
		c.Path, c.Dir, c.Resume, c.Read, c.Mark, c.Partial, c.Whole)
}

// Unindexed lists the cursors of the transcripts that have been learned further than they are indexed.
// With whole, it adds those whose passages were not stored whole.
func (s *Store) Unindexed(whole bool) ([]Cursor, error) {
	const query = "SELECT " + cursorColumns + ` FROM cursors c WHERE read > 0 AND NOT EXISTS (SELECT 1 FROM passage_cursors p
		WHERE p.path = c.path AND (p.read, p.mark, p.partial) = (c.read, c.mark, c.partial) AND p.whole >= ?)`
	return sqlite.All(s.db, query, []any{whole}, (*Cursor).fields)
}

// RewindPassageCursors has every transcript indexed again. The passages stay until that is done.
func (s *Store) RewindPassageCursors() error {
	return s.db.Run("UPDATE passage_cursors SET resume = 0, read = 0, mark = 0")
}

// WasRemoved reports whether a memory with this id is gone, for whatever reason.
func (s *Store) WasRemoved(id string) (bool, error) {
	reason, err := s.removed(memory.OfMemory, id)
	if err != nil || reason != "" {
		return reason != "", err
	}
	return s.inUse(id) // all that was said of it may have been taken back
}
