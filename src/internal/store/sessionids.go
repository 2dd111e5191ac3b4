package store

import "carryover/src/internal/store/sqlite"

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
