package store

import (
	"time"

	"carryover/src/internal/store/sqlite"
)

// Sitting is a session as its memories show it.
type Sitting struct {
	Session string
	Started time.Time
	// Turns counts its episodes, and Lessons all else but its summary.
	Turns, Lessons int
}

// Sittings returns a page of the sessions that left memories, the latest first.
func (s *Store) Sittings(limit, offset int) ([]Sitting, error) {
	// History dates a session best: a merged lesson keeps the date of its first telling.
	return sqlite.All(s.db, `SELECT session, coalesce(min(created) FILTER (WHERE kind IN ('summary', 'episode')), min(created)),
		sum(kind = 'episode'), sum(kind NOT IN ('summary', 'episode'))
		FROM memories WHERE session > '' GROUP BY session ORDER BY 2 DESC, session LIMIT ? OFFSET ?`, []any{limit, offset},
		func(v *Sitting) []any { return []any{&v.Session, instant{&v.Started}, &v.Turns, &v.Lessons} })
}

// CountSittings counts the sessions that left memories.
func (s *Store) CountSittings() (n int, err error) {
	_, err = s.db.Get("SELECT count(DISTINCT session) FROM memories WHERE session > ''", nil, &n)
	return n, err
}
