package store

import (
	"time"

	"carryover/src/internal/store/sqlite"
)

// SessionOutline is a session as its memories show it.
type SessionOutline struct {
	Session string
	Agent   string
	// Last is when its latest turn began.
	Started, Last time.Time
	// Turns counts its episodes, and Others all else but its summary.
	Turns, Others int
}

// SessionOutlines returns a page of the sessions that left memories, the one that was last worked in first.
func (s *Store) SessionOutlines(limit, offset int) ([]SessionOutline, error) {
	// History dates a session best: a repeated statement keeps the date on which it was first made.
	return sqlite.All(s.db, `SELECT session, coalesce(min(created) FILTER (WHERE kind IN ('summary', 'episode')), min(created)),
		coalesce(max(created) FILTER (WHERE kind IN ('summary', 'episode')), max(created)),
		sum(kind = 'episode'), sum(kind NOT IN ('summary', 'episode')), max(agent)
		FROM memories WHERE session > '' GROUP BY session ORDER BY 3 DESC, session LIMIT ? OFFSET ?`, []any{limit, offset},
		func(v *SessionOutline) []any {
			return []any{&v.Session, instant{&v.Started}, instant{&v.Last}, &v.Turns, &v.Others, &v.Agent}
		})
}

// CountSessions counts the sessions that left memories.
func (s *Store) CountSessions() (n int, err error) {
	_, err = s.db.Get("SELECT count(DISTINCT session) FROM memories WHERE session > ''", nil, &n)
	return n, err
}
