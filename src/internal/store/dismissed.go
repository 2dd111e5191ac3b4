package store

import (
	"slices"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/record"
	"carryover/src/internal/store/sqlite"
)

// Dismissed lists the entries that the user dismissed last.
func (s *Store) Dismissed(limit int) ([]Row, error) {
	return s.rows("INDEXED BY memories_kind WHERE status = 'dismissed' AND kind IN "+entryKinds+" ORDER BY updated DESC LIMIT ?", limit)
}

// repeatsDismissed reports whether the rules have found another cure for an error whose pitfall the user dismissed.
func (s *Store) repeatsDismissed(m memory.Memory) (bool, error) {
	if m.Source != memory.ByRule || m.Kind != memory.Pitfall || m.Cues.Error == "" {
		return false, nil
	}
	rows, err := s.rows("WHERE n IN (SELECT n FROM cues WHERE cue = ?)", int64(ErrorCue(m.Cues.Error)))
	return slices.ContainsFunc(rows, func(r Row) bool { return r.Status == memory.Dismissed }), err
}

// forgottenName is forgotten along with an entry, so that its wording is known again under any id.
func forgottenName(m memory.Memory) string { return "=" + memory.NewID("forgotten", record.Gist(m)) }

// ForgottenAt is when the user forgot a statement in the words of m, or the zero time.
func (s *Store) ForgottenAt(m memory.Memory) (time.Time, error) {
	t, _, err := s.tombstone(memory.OfMemory, forgottenName(m))
	return t.At, err
}

// Overruled lists the occasions, by session and message alone, that taught what the user has since dismissed or reworded.
func (s *Store) Overruled() ([]memory.Sighting, error) {
	const query = `SELECT DISTINCT session, message_id FROM sightings WHERE message_id != '' AND n IN (
		SELECT n FROM memories INDEXED BY memories_kind WHERE status = 'dismissed' AND kind IN ` + entryKinds + `
		UNION ALL SELECT n FROM wordings CROSS JOIN memories ON id = memory WHERE wordings.gist != 0) LIMIT 1000`
	return sqlite.All(s.db, query, nil, func(v *memory.Sighting) []any { return []any{&v.SessionID, &v.MessageID} })
}

// StillOpen leaves out of a session's open work what is also one of its todos, and has since been closed or reworded.
func (s *Store) StillOpen(session string, work []string) ([]string, error) {
	var open []string
	for _, text := range work {
		todo := memory.Memory{Kind: memory.Todo, Text: text}
		alike, err := s.Alike(todo)
		if err != nil {
			return nil, err
		}
		reworded, err := s.FormerlyAlike(todo)
		if err != nil {
			return nil, err
		}
		closed := slices.ContainsFunc(alike, func(r Row) bool { return r.SessionID == session && r.Status != memory.Active })
		if !closed && (!reworded.Exists() || reworded.SessionID != session) {
			open = append(open, text)
		}
	}
	return open, nil
}
