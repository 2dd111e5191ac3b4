package store

import "time"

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
func (s *Store) SessionsAgo(n int) (time.Time, error) {
	stopped, err := s.numbers(`SELECT seen AS n FROM memories WHERE kind = 'summary' AND status = 'active'
		ORDER BY seen DESC LIMIT 1 OFFSET ?`, n)
	if len(stopped) == 0 {
		return time.Time{}, err
	}
	return time.Unix(0, stopped[0]), err
}
