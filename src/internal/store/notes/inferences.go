package notes

// Unenriched lists the notes, journal aside, whose text no model has read.
func (s *Store) Unenriched() ([]File, error) {
	return s.files(`WHERE hash != '' AND words > 0 AND hash NOT IN (SELECT hash FROM inferences)
		AND id IN (SELECT id FROM nodes WHERE kind = 'note') ORDER BY modified DESC, path`)
}

// Infer stores what a model found in the text with that hash, and returns the
// notes that have this text.
func (s *Store) Infer(hash, found string) ([]int64, error) {
	if err := s.db.Run("REPLACE INTO inferences VALUES (?, ?)", hash, found); err != nil {
		return nil, err
	}
	return s.db.Numbers("SELECT group_concat(id) FROM files WHERE hash = ?", hash)
}

// ForgetInferences drops what models made of texts that no note has now.
func (s *Store) ForgetInferences() error {
	return s.db.Script(`DELETE FROM inferences WHERE hash NOT IN (SELECT hash FROM files);
		DELETE FROM vectors WHERE hash NOT IN (SELECT hash FROM files)`)
}
