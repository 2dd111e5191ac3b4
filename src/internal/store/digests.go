package store

import (
	"time"

	"carryover/src/internal/store/sqlite"
)

// Schedule says when the keeper reads a transcript.
type Schedule string

// The schedules.
const (
	// WhenAsked transcripts wait for `learn`: they were imported, or their sessions are still running.
	WhenAsked Schedule = ""
	// Due transcripts may be read in the background.
	Due Schedule = "due"
	// Older transcripts were too many for a first start, and wait for `learn --all`.
	Older Schedule = "older"
)

// Undigested lists the transcripts that have been learned further than the keeper has read them.
func (s *Store) Undigested() ([]Cursor, error) { return s.cursors("digest_read < read") }

// SaveDigested notes how far the keeper has got, with an answer that was of use.
func (s *Store) SaveDigested(c Cursor) error {
	return s.db.Run("UPDATE cursors SET digest_resume = ?, digest_read = ?, schedule = ?, failures = 0 WHERE path = ?",
		c.Digested.Resume, c.Digested.Read, string(c.Schedule), c.Path)
}

// SetSchedule says when the keeper is to read a transcript that has been learned.
func (s *Store) SetSchedule(path string, schedule Schedule) error {
	return s.db.Run("UPDATE cursors SET schedule = ? WHERE path = ?", string(schedule), path)
}

// MarkDigested records that the keeper has read a turn as far as a key names it.
func (s *Store) MarkDigested(key string) error { return s.db.Run(insertMark, hash(digestedMark, key)) }

// WasDigested reports whether it has.
func (s *Store) WasDigested(key string) (bool, error) { return s.marked(digestedMark, key) }

// NoteCalledUp records that one of an entry's cues has fired.
func (s *Store) NoteCalledUp(id string, at time.Time) error {
	return s.db.Run("INSERT OR REPLACE INTO called_up VALUES (?, ?)", id, at.UnixNano())
}

// CalledUpSince lists the entries whose cues have fired since a time.
func (s *Store) CalledUpSince(since time.Time) ([]string, error) {
	return sqlite.Column[string](s.db, "SELECT id FROM called_up WHERE at >= ?", since.UnixNano())
}

// CountDigestFailure notes that the keeper's answer to a transcript was of no use.
func (s *Store) CountDigestFailure(path string) error {
	return s.db.Run("UPDATE cursors SET failures = failures + 1 WHERE path = ?", path)
}
