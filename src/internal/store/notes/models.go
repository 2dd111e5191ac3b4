package notes

import (
	"database/sql"

	"carryover/src/internal/search/vector"
)

// Unenriched lists the notes, journal aside, whose text no model has read.
func (s *Store) Unenriched() ([]File, error) {
	return s.files(`WHERE hash != '' AND words > 0 AND NOT journal AND hash NOT IN (SELECT hash FROM inferences)
		ORDER BY modified DESC, path`)
}

// Infer stores what a model found in the text with that hash.
func (s *Store) Infer(hash, found string) error {
	return s.db.Run("REPLACE INTO inferences VALUES (?, ?)", hash, found)
}

// Unembedded lists the notes, journal aside, that have no vector in this space, the newest first.
func (s *Store) Unembedded(space string, limit int) ([]File, error) {
	return s.files(`WHERE hash != '' AND NOT journal AND hash NOT IN (SELECT hash FROM vectors WHERE space = ?)
		ORDER BY modified DESC, path LIMIT ?`, space, limit)
}

// SetVector keeps the vector of the text with that hash.
func (s *Store) SetVector(hash, space string, v []float32) error {
	return s.db.Run("REPLACE INTO vectors VALUES (?, ?, ?)", hash, space, []byte(vector.Pack(v)))
}

// Nearest returns the rows of the notes that lie closest to a vector, closest first.
func (s *Store) Nearest(space string, to []float32, limit int) ([]vector.Match, error) {
	query := vector.NewQuery(to)
	best := vector.NewBest(limit)
	const all = "SELECT id, vector FROM files CROSS JOIN vectors USING (hash) WHERE space = ?"
	err := s.db.Each(all, []any{space}, func(rows *sql.Rows) error {
		var row int64
		var packed sql.RawBytes
		err := rows.Scan(&row, &packed)
		best.Offer(row, query.Cosine(vector.Packed(packed)))
		return err
	})
	return best.Matches(), err
}
