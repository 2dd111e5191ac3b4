package store

// Digested is how far a model has read a transcript. It only saves reading:
// what was sent is known by its marks, in whichever file it turns up.
type Digested struct {
	Resume, Read int64
	Mark         uint32
	// Final says that all up to Read was asked for, not only full pieces.
	Final bool
}

// Digested returns the model's cursor in a transcript, at the top if it has none.
func (s *Store) Digested(path string) (d Digested, err error) {
	_, err = s.db.Get("SELECT resume, read, mark, final FROM digests WHERE path = ?", []any{path}, &d.Resume, &d.Read, &d.Mark, &d.Final)
	return d, err
}

// SaveDigested moves that cursor.
func (s *Store) SaveDigested(path string, d Digested) error {
	return s.db.Run("INSERT OR REPLACE INTO digests VALUES (?, ?, ?, ?, ?)", path, d.Resume, d.Read, d.Mark, d.Final)
}

// MarkSummarized records that a model has read a passage.
func (s *Store) MarkSummarized(key string) error {
	_, err := s.mark(summarizedMark, key)
	return err
}

// Summarized reports whether a model has read a passage.
func (s *Store) Summarized(key string) (bool, error) { return s.marked(summarizedMark, key) }
