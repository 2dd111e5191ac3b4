package store

import (
	"encoding/json"
	"fmt"
	"time"

	"carryover/src/internal/secret"
	"carryover/src/internal/store/sqlite"
)

// LoadSession reads a session's running state into state, a pointer, and
// reports whether there is one.
func (s *Store) LoadSession(id string, state any) (bool, error) {
	var content []byte
	found, err := s.db.Get("SELECT state FROM sessions WHERE id = ?", []any{secret.Redact(id)}, &content)
	if !found {
		return false, err
	}
	return true, json.Unmarshal(content, state)
}

// SaveSession redacts and keeps a session's running state, a pointer.
func (s *Store) SaveSession(id string, state any) error {
	EachText(state, secret.Redact)
	content, err := json.Marshal(state)
	if err != nil {
		return fmt.Errorf("encode the session's state: %w", err)
	}
	return s.db.Run("INSERT OR REPLACE INTO sessions VALUES (?, ?)", secret.Redact(id), string(content))
}

// DropSessionState removes a session's running state and its observations.
func (tx *Tx) DropSessionState(id string) {
	tx.db.Do("DELETE FROM sessions WHERE id = ?", id)
	tx.db.Do("DELETE FROM observations WHERE session = ?", id)
}

// Turn says which session first had a turn, and how many of its steps are in
// that session's state.
func (s *Store) Turn(id string) (session string, steps int, err error) {
	_, err = s.db.Get("SELECT session, steps FROM turns WHERE turn = ?", []any{hash(id)}, &session, &steps)
	return session, steps, err
}

// SaveTurn records how far a turn has been learned.
func (s *Store) SaveTurn(id, session string, steps int) error {
	return s.db.Run("INSERT OR REPLACE INTO turns VALUES (?, ?, ?)", hash(id), secret.Redact(session), steps)
}

// SessionsStarting lists, in order, up to limit ids of sessions that begin with prefix.
func (s *Store) SessionsStarting(prefix string, limit int) ([]string, error) {
	const query = `
		SELECT id FROM sessions WHERE id >= ?1 AND id < ?2
		UNION SELECT session FROM memories WHERE session >= ?1 AND session < ?2
		ORDER BY 1 LIMIT ?3`
	return sqlite.Column[string](s.db, query, prefix, prefix+"\U0010FFFF", limit)
}

// SessionIDs lists every session that has left a memory or a state.
func (s *Store) SessionIDs() ([]string, error) { return s.SessionsStarting("", -1) }

// KnowsSession reports whether the store has the state of a session, or anything that was said in it.
func (s *Store) KnowsSession(id string) (bool, error) {
	const query = "SELECT 1 FROM sessions WHERE id = ?1 UNION ALL SELECT 1 FROM records WHERE session != '' AND session = ?1"
	return s.db.Has(query, secret.Redact(id))
}

// summariesSearched is how many of the latest sessions are looked through.
const summariesSearched = 500

// LatestSummaries numbers the summaries of the latest sessions that programs ran, or else of those that people did.
// With a subfolder, only sessions that started in it, above it but for the root, or below it count.
func (s *Store) LatestSummaries(headless bool, subfolder string, limit int) ([]int64, error) {
	return s.numbers(`SELECT n FROM (
			SELECT n, session FROM memories WHERE kind = 'summary' AND status = 'active' ORDER BY seen DESC, n DESC LIMIT ?1
		) m LEFT JOIN sessions ON sessions.id = m.session
		WHERE coalesce(state ->> 'headless', 0) = ?2
		AND (?3 = '/' OR instr((state ->> 'subfolder') || '/', ?3) = 1 OR instr(?3, (state ->> 'subfolder') || '/') = 1)
		LIMIT ?4`, summariesSearched, headless, subfolder+"/", limit)
}

// SessionsAgo is when the session so many before the latest stopped, or the zero time if there are not so many.
func (s *Store) SessionsAgo(n int) (stopped time.Time, err error) {
	const query = "SELECT seen FROM memories WHERE kind = 'summary' AND status = 'active' ORDER BY seen DESC LIMIT 1 OFFSET ?"
	_, err = s.db.Get(query, []any{n}, instant{&stopped})
	return stopped, err
}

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
// Only the memories that pass the filter count.
func (s *Store) SessionOutlines(f Filter, limit, offset int) ([]SessionOutline, error) {
	where, args := s.where(f)
	// History dates a session best: a repeated statement keeps the date on which it was first made.
	return sqlite.All(s.db, `SELECT session, coalesce(min(created) FILTER (WHERE kind IN ('summary', 'episode')), min(created)),
		coalesce(max(created) FILTER (WHERE kind IN ('summary', 'episode')), max(created)),
		sum(kind = 'episode'), sum(kind NOT IN ('summary', 'episode')), max(agent)
		FROM memories WHERE session > '' AND `+where+` GROUP BY session ORDER BY 3 DESC, session LIMIT ? OFFSET ?`,
		append(args, limit, offset),
		func(v *SessionOutline) []any {
			return []any{&v.Session, instant{&v.Started}, instant{&v.Last}, &v.Turns, &v.Others, &v.Agent}
		})
}

// CountSessions counts the sessions that left memories which pass the filter.
func (s *Store) CountSessions(f Filter) (int, error) {
	where, args := s.where(f)
	return sqlite.Value[int](s.db, "SELECT count(DISTINCT session) FROM memories WHERE session > '' AND "+where, args...)
}
