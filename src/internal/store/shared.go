package store

import (
	"carryover/src/internal/memory"
	"carryover/src/internal/store/sqlite"
)

// NoteSharedFile records that a checkout on this machine has a shared file.
func (s *Store) NoteSharedFile(file, checkout string) error {
	return s.db.Run("INSERT OR IGNORE INTO shared_files VALUES (?, ?)", file, checkout)
}

// CheckoutsWith lists the checkouts in which a shared file was seen. One whose memory was only imported has none.
func (s *Store) CheckoutsWith(file string) ([]string, error) {
	return sqlite.Column[string](s.db, "SELECT checkout FROM shared_files WHERE file = ?", file)
}

// DropSharedFile forgets where a shared file was seen.
func (s *Store) DropSharedFile(file string) error {
	return s.db.Run("DELETE FROM shared_files WHERE file = ?", file)
}

// SharedVersion is the version in which the user shared a memory, or "" if they never did.
func (s *Store) SharedVersion(id string) (string, error) { return s.Fact("shared " + memory.NewID(id)) }

// SetSharedVersion records that the user shared a memory.
func (s *Store) SetSharedVersion(id, version string) error {
	return s.SetFact("shared "+memory.NewID(id), version)
}
