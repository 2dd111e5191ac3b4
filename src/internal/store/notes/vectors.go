package notes

import (
	"database/sql"

	"carryover/src/internal/search/vector"
)

// Unembedded lists the notes, journal aside, that have no vector in this space, the newest first.
func (s *Store) Unembedded(space string, limit int) ([]File, error) {
	return s.files(`WHERE hash != '' AND hash NOT IN (SELECT hash FROM vectors WHERE space = ?)
		AND id IN (SELECT id FROM nodes WHERE kind = 'note') ORDER BY modified DESC, path LIMIT ?`, space, limit)
}

// SetVector keeps the vector of the text with that hash.
func (s *Store) SetVector(hash, space string, v []float32) error {
	return s.db.Run("REPLACE INTO vectors VALUES (?, ?, ?)", hash, space, []byte(vector.Pack(v)))
}

// A Near is a note and its cosine with a query.
type Near struct {
	Path, Label, Summary string
	Modified             int64
	Cosine               float32
}

// Nearest returns the notes that lie closest to a vector, closest first.
func (s *Store) Nearest(space string, to []float32, limit int) ([]Near, error) {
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
	if err != nil {
		return nil, err
	}
	var nearest []Near
	for _, match := range best.Matches() {
		n := Near{Cosine: match.Score}
		const one = "SELECT files.path, label, summary, modified FROM files JOIN nodes USING (id) WHERE id = ?"
		if _, err := s.db.Get(one, []any{match.N}, &n.Path, &n.Label, &n.Summary, &n.Modified); err != nil {
			return nil, err
		}
		nearest = append(nearest, n)
	}
	return nearest, nil
}
