package store

import (
	"fmt"
	"slices"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/search/words"
	"carryover/src/internal/secret"
	"carryover/src/internal/store/sqlite"
)

// Corrections are the passages that the user had taken out of one session's
// history. Only their fingerprints are kept, as tombstones whose id is "SESSION SIZE HASH".
type Corrections []correction

type correction struct {
	session, hash, mark string
	size                int
}

func fingerprint(session, passage string) string {
	return memory.NewID(session, strings.ToLower(passage))
}

func (c correction) matches(passage string) bool { return fingerprint(c.session, passage) == c.hash }

// NoteCorrection keeps a passage out of all that is learned from a session from now on.
// An empty passage notes only that the user has changed the session's history.
func (s *Store) NoteCorrection(session, passage string, reason memory.Reason) error {
	if session == "" {
		return nil
	}
	id := session + " 0 -"
	if passage != "" {
		id = fmt.Sprintf("%s %d %s", session, len(passage), fingerprint(session, passage))
	}
	return s.bury(memory.OfWords, id, reason)
}

// Corrections lists those of a session. Nearly every session has none.
func (s *Store) Corrections(session string) (Corrections, error) {
	const query = "SELECT id, reason FROM tombstones WHERE subject = 'words' AND id > ? AND id < ? AND reason != 'restored'"
	stored := secret.Redact(session)
	tombstones, err := sqlite.All(s.db, query, []any{stored + " ", stored + "!"}, func(t *memory.Tombstone) []any {
		return []any{&t.ID, (*string)(&t.Reason)}
	})
	if err != nil {
		return nil, fmt.Errorf("read the session's corrections: %w", err)
	}
	var all Corrections
	for _, t := range tombstones {
		c := correction{session: session, mark: t.Reason.Mark()}
		_, err := fmt.Sscan(strings.TrimPrefix(t.ID, stored), &c.size, &c.hash)
		if err == nil && c.size >= 0 && c.size <= 4*memory.MaxText {
			all = append(all, c)
		}
	}
	// One passage may contain another.
	slices.SortStableFunc(all, func(a, b correction) int { return b.size - a.size })
	return all, nil
}

// Blank is text without the passages.
func (all Corrections) Blank(text string) string {
	for _, c := range all {
		if c.size > 0 {
			text = words.ReplacePassages(text, c.size, c.mark, c.matches)
		}
	}
	return text
}

// corrected is the text of a learned memory without what was taken out of its session.
func (s *Store) corrected(m memory.Memory) (string, error) {
	learned := m.Source == memory.ByRule || m.Source == memory.ByModel
	if !learned || m.Kind == memory.Command || m.SessionID == "" {
		return m.Text, nil
	}
	corrections, err := s.Corrections(m.SessionID)
	if len(corrections) == 0 {
		return m.Text, err
	}
	return m.RewriteProse(corrections.Blank), nil
}
