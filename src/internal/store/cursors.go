package store

import (
	"time"

	"carryover/src/internal/store/sqlite"
)

// Cursor is how far a transcript has been read. Learning goes first, and the index and the keeper follow it.
type Cursor struct {
	Path string
	// Dir is the folder in which its session started.
	Dir string
	// Read is the end of what has been learned, and Resume the start of the last turn in that.
	Resume, Read int64
	// Mark is a checksum of the bytes before Read. While it holds, so do all the offsets.
	Mark uint32
	// Skipped counts its damaged and overlong lines.
	Skipped int
	// Partial says that a setting kept some kinds of memory from being learned.
	Partial bool
	// Live says that its session has not been seen to end.
	Live bool

	Indexed Progress
	// Whole says that its passages were stored whole.
	Whole bool

	// Digested only saves the keeper reading: a turn that it has read is known by its mark, in whichever file it turns up.
	Digested Progress
	Schedule Schedule
	// Failures counts the keeper's answers to it in a row that were of no use.
	Failures int
}

// Progress is how far a follower has read, and the turn at which it goes on.
type Progress struct{ Resume, Read int64 }

const cursorColumns = `path, dir, resume, read, mark, skipped, partial, live > 0,
	index_resume, index_read, whole, digest_resume, digest_read, schedule, failures`

func (c *Cursor) fields() []any {
	return []any{
		&c.Path, &c.Dir, &c.Resume, &c.Read, &c.Mark, &c.Skipped, &c.Partial, &c.Live,
		&c.Indexed.Resume, &c.Indexed.Read, &c.Whole, &c.Digested.Resume, &c.Digested.Read, (*string)(&c.Schedule), &c.Failures,
	}
}

func (s *Store) cursors(where string, args ...any) ([]Cursor, error) {
	return sqlite.All(s.db, "SELECT "+cursorColumns+" FROM cursors WHERE "+where, args, (*Cursor).fields)
}

// Cursor returns a transcript's cursor, at the top if it has none.
func (s *Store) Cursor(path string) (Cursor, error) {
	c := Cursor{Path: path}
	_, err := s.db.Get("SELECT "+cursorColumns+" FROM cursors WHERE path = ?", []any{path}, c.fields()...)
	return c, err
}

const insertCursor = "INSERT INTO cursors (path, dir, resume, read, mark, skipped, partial, live) "

// SaveCursor notes how far learning has got.
func (s *Store) SaveCursor(c Cursor) error {
	return s.db.Run(insertCursor+`VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, 0)
		ON CONFLICT DO UPDATE SET dir = ?2, resume = ?3, read = ?4, mark = ?5, skipped = ?6, partial = ?7`,
		c.Path, c.Dir, c.Resume, c.Read, c.Mark, c.Skipped, c.Partial)
}

// FollowFromTop has the index and the keeper start again, in a transcript in which learning has.
func (tx *Tx) FollowFromTop(path string) {
	tx.db.Do("UPDATE cursors SET index_resume = 0, index_read = 0, digest_resume = 0, digest_read = 0 WHERE path = ?", path)
}

// Unindexed lists the transcripts that have been learned further than they are indexed.
// With whole, it adds those whose passages were not stored whole.
func (s *Store) Unindexed(whole bool) ([]Cursor, error) {
	return s.cursors("read > 0 AND (index_read < read OR whole < ?)", whole)
}

// SaveIndexed notes how far the index has got, unless learning has moved meanwhile: it may have found another file.
func (s *Store) SaveIndexed(c Cursor) error {
	return s.db.Run("UPDATE cursors SET index_resume = ?, index_read = ?, whole = ? WHERE path = ? AND mark = ? AND partial = ?",
		c.Indexed.Resume, c.Indexed.Read, c.Whole, c.Path, c.Mark, c.Partial)
}

// IndexFromTop has transcripts indexed again. The passages stay until that is done.
func (s *Store) IndexFromTop(paths []string) error {
	return s.db.Run("UPDATE cursors SET index_resume = 0, index_read = 0 WHERE path IN (SELECT value FROM json_each(?))", jsonList(paths))
}

// Watch notes that a transcript's session is running, so that its tail is
// found if the client is killed.
func (s *Store) Watch(path, dir string, now time.Time) error {
	return s.db.Run(insertCursor+"VALUES (?1, ?2, 0, 0, 0, 0, 0, ?3) ON CONFLICT DO UPDATE SET live = ?3", path, dir, now.UnixNano())
}

// Unwatch notes that a transcript's session has ended.
func (s *Store) Unwatch(path string) error {
	return s.db.Run("UPDATE cursors SET live = 0 WHERE path = ?", path)
}

// Watched is the cursor of a session that was not seen to end.
type Watched struct {
	Cursor
	// Heard is when it last started or finished a turn.
	Heard time.Time
}

// Watched lists such sessions, the newest first; all of them if limit is negative.
func (s *Store) Watched(limit int) ([]Watched, error) {
	return sqlite.All(s.db, "SELECT "+cursorColumns+", live FROM cursors WHERE live > 0 ORDER BY live DESC LIMIT ?", []any{limit},
		func(w *Watched) []any { return append(w.fields(), instant{&w.Heard}) })
}

// Unwatched lists the cursors of sessions that have ended.
func (s *Store) Unwatched() ([]Cursor, error) { return s.cursors("live = 0") }

// Cursors lists every cursor.
func (s *Store) Cursors() ([]Cursor, error) { return s.cursors("true") }

// DropCursor forgets how far a transcript was read. Reading it again adds nothing.
func (s *Store) DropCursor(path string) error {
	return s.db.Run("DELETE FROM cursors WHERE path = ?", path)
}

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
func (s *Store) WasDigested(key string) (bool, error) { return s.marked(digestedMark, key), s.db.Err() }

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

// CountDigested counts the transcripts of which the keeper has read anything.
func (s *Store) CountDigested() (n int, err error) {
	_, err = s.db.Get("SELECT count(*) FROM cursors WHERE digest_read > 0", nil, &n)
	return n, err
}

// NothingRead reports whether the store is known to have learned from no transcript yet.
func (s *Store) NothingRead() bool {
	some, err := s.db.Has("SELECT 1 FROM cursors WHERE read > 0 LIMIT 1")
	return err == nil && !some
}
