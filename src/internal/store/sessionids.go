package store

import (
	"fmt"

	"carryover/src/internal/secret"
	"carryover/src/internal/store/sqlite"
)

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
func (s *Store) KnowsSession(id string) (known bool, err error) {
	const query = `SELECT EXISTS (SELECT 1 FROM sessions WHERE id = ?1)
		OR EXISTS (SELECT 1 FROM records WHERE session != '' AND session = ?1)`
	if _, err := s.db.Get(query, []any{secret.Redact(id)}, &known); err != nil {
		return false, fmt.Errorf("look up session %s: %w", id, err)
	}
	return known, nil
}
