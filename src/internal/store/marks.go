package store

// What a mark says of the id that is hashed with it.
const (
	seenMark     = "seen" // the source has been counted
	digestedMark = "digested"
	reviewedMark = "reviewed"
)

// mark records a hash and reports whether it is new.
func (s *Store) mark(kind, id string) (bool, error) {
	added, err := s.db.Exec("INSERT OR IGNORE INTO marks VALUES (?)", hash(kind, id))
	return added > 0, err
}

func (s *Store) marked(kind, id string) (bool, error) {
	return s.db.Get("SELECT 1 FROM marks WHERE mark = ?", []any{hash(kind, id)}, new(int))
}

// MarkReviewed notes that the user has settled a question about some memories.
func (s *Store) MarkReviewed(question string) error {
	_, err := s.mark(reviewedMark, question)
	return err
}

// Reviewed reports whether they have.
func (s *Store) Reviewed(question string) (bool, error) { return s.marked(reviewedMark, question) }
