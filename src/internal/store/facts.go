package store

import (
	"carryover/src/internal/memory"
	"carryover/src/internal/store/sqlite"
)

// Fact reads a note that the program keeps for itself, or "".
func (s *Store) Fact(name string) (string, error) {
	return sqlite.Value[string](s.db, "SELECT value FROM facts WHERE name = ?", name)
}

// SetFact keeps such a note.
func (s *Store) SetFact(name, value string) error {
	return s.db.Run("INSERT OR REPLACE INTO facts VALUES (?, ?)", name, value)
}

// What a mark says of the id that is hashed with it.
const (
	seenMark     = "seen" // the source has been counted
	digestedMark = "digested"
	reviewedMark = "reviewed"
	hadMark      = "had" // a checkout had a name that a memory cites
)

func (s *Store) marked(kind, id string) bool {
	return s.has("SELECT 1 FROM marks WHERE mark = ?", hash(kind, id))
}

const insertMark = "INSERT OR IGNORE INTO marks VALUES (?)"

// MarkReviewed notes that the user has settled a question about some memories.
func (s *Store) MarkReviewed(question string) error {
	return s.db.Run(insertMark, hash(reviewedMark, question))
}

// Reviewed reports whether they have.
func (s *Store) Reviewed(question string) (bool, error) {
	return s.marked(reviewedMark, question), s.db.Err()
}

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
