package store

import (
	"slices"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/record"
	"carryover/src/internal/secret"
	"carryover/src/internal/store/sqlite"
)

// Dismissed lists the entries that the user dismissed last.
func (s *Store) Dismissed(limit int) ([]Row, error) {
	return s.rows("INDEXED BY memories_kind WHERE status = 'dismissed' AND kind IN "+entryKinds+" ORDER BY updated DESC LIMIT ?", limit)
}

// repeatsDismissed reports whether the rules have found another cure for an error whose pitfall the user dismissed.
func (s *Store) repeatsDismissed(m memory.Memory) bool {
	const query = "SELECT 1 FROM cues CROSS JOIN memories USING (n) WHERE cue = ? AND status = 'dismissed'"
	return m.Source == memory.ByRule && m.Kind == memory.Pitfall && m.Cues.Error != "" && s.has(query, int64(ErrorCue(m.Cues.Error)))
}

// forgottenName is forgotten along with an entry, so that its wording is known again under any id.
func forgottenName(m memory.Memory) string { return "=" + memory.NewID("forgotten", record.Gist(m)) }

// ForgottenAt is when the user forgot a statement in the words of m, or the zero time.
func (s *Store) ForgottenAt(m memory.Memory) (time.Time, error) {
	return s.tombstone(memory.OfMemory, forgottenName(m)).At, s.db.Err()
}

// Overruled lists the occasions, by session and message alone, that taught what the user has since dismissed or reworded,
// and what some sessions were the first to say and has been superseded.
func (s *Store) Overruled(sessions []string) ([]memory.Sighting, error) {
	const query = `SELECT DISTINCT session, message_id FROM sightings WHERE message_id != '' AND n IN (
		SELECT n FROM memories INDEXED BY memories_kind WHERE status = 'dismissed' AND kind IN ` + entryKinds + `
		UNION ALL SELECT n FROM memories INDEXED BY memories_session WHERE ` + inSessions + `
			AND kind IN ` + entryKinds + ` AND status = 'superseded'
		UNION ALL SELECT n FROM wordings CROSS JOIN memories ON id = memory WHERE wordings.gist != 0) LIMIT 1000`
	return sqlite.All(s.db, query, []any{jsonList(sessions)},
		func(v *memory.Sighting) []any { return []any{&v.SessionID, &v.MessageID} })
}

// StillOpen leaves out of a session's open work what is also one of its todos, and has since been closed or reworded.
func (s *Store) StillOpen(session string, work []string) (open []string, err error) {
	for _, text := range work {
		todo := memory.Memory{Kind: memory.Todo, Text: secret.Redact(text)}
		closed := slices.ContainsFunc(s.alike(todo), func(r Row) bool { return r.SessionID == session && r.Status != memory.Active })
		reworded := s.formerlyAlike(todo)
		if !closed && (!reworded.Exists() || reworded.SessionID != session) {
			open = append(open, text)
		}
	}
	return open, s.db.Err()
}
