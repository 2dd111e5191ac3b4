package store

import (
	"fmt"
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

// Digested is how far the keeper has read a transcript. The offsets only save
// reading: a turn that was read is known by its mark, in whichever file it turns up.
type Digested struct {
	Path string
	// Dir is the folder in which its session started.
	Dir          string
	Resume, Read int64
	Mark         uint32
	// Partial says that some of the turns before Read did not fit into the last request.
	Partial  bool
	Schedule Schedule
	// Failures counts the answers to it in a row that were of no use.
	Failures int
	// Live says that its session has not been seen to end.
	Live bool
	// Unread is about how many of its bytes are left.
	Unread int64
}

// Undigested lists the transcripts that have been learned further than the keeper has read them.
func (s *Store) Undigested() ([]Digested, error) {
	const query = `SELECT c.path, c.dir, coalesce(d.resume, 0), coalesce(d.read, 0), coalesce(d.mark, 0), coalesce(d.schedule, ''),
			coalesce(d.failures, 0), coalesce(d.partial, 0), c.live > 0, max(0, c.read - coalesce(d.resume, 0))
		FROM cursors c LEFT JOIN digests d USING (path) WHERE c.read > 0 AND (d.read, d.mark, d.partial) IS NOT (c.read, c.mark, 0)`
	all, err := sqlite.All(s.db, query, nil, func(d *Digested) []any {
		return []any{&d.Path, &d.Dir, &d.Resume, &d.Read, &d.Mark, (*string)(&d.Schedule), &d.Failures, &d.Partial, &d.Live, &d.Unread}
	})
	if err != nil {
		return nil, fmt.Errorf("list the sessions that wait for the keeper: %w", err)
	}
	return all, nil
}

// SaveDigested moves the keeper's cursor in a transcript.
func (s *Store) SaveDigested(d Digested) error {
	return s.db.Run("INSERT OR REPLACE INTO digests VALUES (?, ?, ?, ?, ?, ?, ?)",
		d.Path, d.Resume, d.Read, d.Mark, d.Partial, string(d.Schedule), d.Failures)
}

// SetSchedule says when the keeper is to read a transcript.
func (s *Store) SetSchedule(path string, schedule Schedule) error {
	return s.db.Run("INSERT INTO digests (path, schedule) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET schedule = ?2", path, string(schedule))
}

// MarkDigested records that the keeper has read a turn as far as a key names it.
func (s *Store) MarkDigested(key string) error {
	_, err := s.mark(digestedMark, key)
	return err
}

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
	return s.db.Run("INSERT INTO digests (path, failures) VALUES (?, 1) ON CONFLICT DO UPDATE SET failures = failures + 1", path)
}
