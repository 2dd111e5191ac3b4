package store

// mark records a hash and reports whether it is new.
func (s *Store) mark(parts ...string) (bool, error) {
	added, err := s.db.Exec("INSERT OR IGNORE INTO marks VALUES (?)", hash(parts...))
	return added > 0, err
}

func (s *Store) marked(parts ...string) (bool, error) {
	return s.db.Get("SELECT 1 FROM marks WHERE mark = ?", []any{hash(parts...)}, new(int))
}

// WasForgotten reports whether the memory with this id was forgotten.
func (s *Store) WasForgotten(id string) (bool, error) { return s.marked("forgotten", id) }

// Unforget lets a forgotten id be stored again.
func (s *Store) Unforget(id string) error {
	_, err := s.db.Exec("DELETE FROM marks WHERE mark = ?", hash("forgotten", id))
	return err
}

// SessionForgotten reports whether nothing more may be learned from a session.
func (s *Store) SessionForgotten(id string) (bool, error) { return s.marked("forgotten session", id) }
