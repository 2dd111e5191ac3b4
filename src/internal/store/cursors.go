package store

import (
	"time"

	"carryover/src/internal/store/sqlite"
)

// Cursor is how far a transcript has been learned.
type Cursor struct {
	Path string
	// Dir is the folder in which its session started.
	Dir          string
	Resume, Read int64
	Mark         uint32
	// Skipped counts its damaged and overlong lines.
	Skipped int
	// Partial says that a setting kept some kinds of memory from being learned.
	Partial bool
}

const cursorColumns = "path, dir, resume, read, mark, skipped, partial"

func (c *Cursor) fields() []any {
	return []any{&c.Path, &c.Dir, &c.Resume, &c.Read, &c.Mark, &c.Skipped, &c.Partial}
}

// Cursor returns a transcript's cursor, at the top if it has none.
func (s *Store) Cursor(path string) (Cursor, error) {
	c := Cursor{Path: path}
	_, err := s.db.Get("SELECT "+cursorColumns+" FROM cursors WHERE path = ?", []any{path}, c.fields()...)
	return c, err
}

// SaveCursor moves a cursor.
func (s *Store) SaveCursor(c Cursor) error {
	return s.db.Run(`INSERT OR REPLACE INTO cursors
		VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, coalesce((SELECT live FROM cursors WHERE path = ?1), 0))`,
		c.Path, c.Dir, c.Resume, c.Read, c.Mark, c.Skipped, c.Partial)
}

// Watch notes that a transcript's session is running, so that its tail is
// found if the client is killed.
func (s *Store) Watch(path, dir string, now time.Time) error {
	return s.db.Run("INSERT INTO cursors VALUES (?1, ?2, 0, 0, 0, 0, 0, ?3) ON CONFLICT DO UPDATE SET live = ?3", path, dir, now.UnixNano())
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
func (s *Store) Unwatched() ([]Cursor, error) {
	return sqlite.All(s.db, "SELECT "+cursorColumns+" FROM cursors WHERE live = 0", nil, (*Cursor).fields)
}

// Cursors lists every cursor.
func (s *Store) Cursors() ([]Cursor, error) {
	return sqlite.All(s.db, "SELECT "+cursorColumns+" FROM cursors", nil, (*Cursor).fields)
}

// DropCursor forgets how far a transcript was read. Reading it again adds nothing.
func (s *Store) DropCursor(path string) error {
	if err := s.db.Run("DELETE FROM cursors WHERE path = ?", path); err != nil {
		return err
	}
	return s.db.Run("DELETE FROM digests WHERE path = ?", path)
}
