package store

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"carryover/src/internal/memory"
)

// Dismissed lists the entries that the user dismissed last.
func (s *Store) Dismissed(limit int) ([]Row, error) {
	const query = "INDEXED BY memories_kind WHERE status = 'dismissed' AND kind IN " + entryKinds + " ORDER BY updated DESC LIMIT ?"
	rows, err := s.rows(query, limit)
	if err != nil {
		return nil, fmt.Errorf("read what was dismissed: %w", err)
	}
	return rows, nil
}

// repeatsDismissed reports whether the rules have found another cure for an error whose pitfall the user dismissed.
func (s *Store) repeatsDismissed(m memory.Memory) (bool, error) {
	if m.Source != memory.ByRule || m.Kind != memory.Pitfall || m.Cues.Error == "" {
		return false, nil
	}
	rows, err := s.rows("WHERE n IN (SELECT n FROM cues WHERE cue = ?)", int64(ErrorCue(m.Cues.Error)))
	return slices.ContainsFunc(rows, func(r Row) bool { return r.Status == memory.Dismissed }), err
}

// forgottenFact holds when a statement was forgotten. Its name has only a hash of the statement's gist.
func forgottenFact(m memory.Memory) string { return "forgotten " + strconv.FormatInt(gist(m), 32) }

func (s *Store) noteForgotten(m memory.Memory) error {
	return s.SetFact(forgottenFact(m), s.now().UTC().Format(time.RFC3339Nano))
}

// ForgottenAt is when the user forgot a statement in the words of m, or the zero time.
func (s *Store) ForgottenAt(m memory.Memory) (time.Time, error) {
	fact, err := s.Fact(forgottenFact(m))
	if err != nil || fact == "" {
		return time.Time{}, err
	}
	return time.Parse(time.RFC3339Nano, fact)
}
