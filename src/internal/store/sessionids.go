package store

import "database/sql"

// SessionsStarting lists, in order, up to limit ids of sessions that begin with prefix.
func (s *Store) SessionsStarting(prefix string, limit int) ([]string, error) {
	const query = `
		SELECT id FROM sessions WHERE id >= ? AND id < ?
		UNION SELECT session FROM memories WHERE session >= ? AND session < ?
		ORDER BY 1 LIMIT ?`
	end := prefix + "\U0010FFFF"
	var ids []string
	err := s.db.Each(query, []any{prefix, end, prefix, end, limit}, func(rows *sql.Rows) error {
		var id string
		if err := rows.Scan(&id); err != nil {
			return err
		}
		ids = append(ids, id)
		return nil
	})
	return ids, err
}
