package store

// Fact reads a note that the program keeps for itself, or "".
func (s *Store) Fact(name string) (value string, err error) {
	_, err = s.db.Get("SELECT value FROM facts WHERE name = ?", []any{name}, &value)
	return value, err
}

// SetFact keeps such a note.
func (s *Store) SetFact(name, value string) error {
	return s.db.Run("INSERT OR REPLACE INTO facts VALUES (?, ?)", name, value)
}
