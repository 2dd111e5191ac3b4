package store

import (
	"fmt"
	"slices"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/record"
	"carryover/src/internal/search/words"
	"carryover/src/internal/secret"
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

// ForgetWords takes a passage out of a session's history, and keeps it out of all that is learned from there.
// An empty passage notes only that the user has changed the session's history.
func (tx *Tx) ForgetWords(session, passage string) error {
	if session == "" {
		return nil
	}
	id := session + " 0 -"
	if passage != "" {
		id = fmt.Sprintf("%s %d %s", session, len(passage), fingerprint(session, passage))
	}
	tx.bury(memory.OfWords, id)
	return tx.db.Err()
}

// sessionOfWords is the session that a tombstone of words names.
func sessionOfWords(id string) string {
	parts := strings.Split(id, " ")
	return strings.Join(parts[:max(0, len(parts)-2)], " ")
}

// Corrections lists those of a session. Nearly every session has none.
func (s *Store) Corrections(session string) (Corrections, error) {
	return s.corrections(session), s.db.Err()
}

func (s *Store) corrections(session string) (all Corrections) {
	stored := secret.Redact(session)
	for _, t := range s.tombstones("subject = 'words' AND id > ? AND id < ?", stored+" ", stored+"!") {
		c := correction{session: session, mark: t.Reason.Mark()}
		_, err := fmt.Sscan(strings.TrimPrefix(t.ID, stored), &c.size, &c.hash)
		if err == nil && c.size >= 0 && c.size <= 4*memory.MaxText {
			all = append(all, c)
		}
	}
	// One passage may contain another.
	slices.SortStableFunc(all, func(a, b correction) int { return b.size - a.size })
	return all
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

// echoesForgotten reports whether a learned statement has words that were taken out of its session.
func (s *Store) echoesForgotten(m memory.Memory) bool {
	learned := m.Source == memory.ByRule || m.Source == memory.ByModel
	if !learned || m.Kind == memory.Command || m.Kind.History() || m.SessionID == "" {
		return false
	}
	return s.corrections(m.SessionID).Blank(m.Text) != m.Text
}

// blanked is a record of an episode or summary without the words that were taken out of its session.
func (s *Store) blanked(r record.Record) record.Record {
	if !r.Whole() || !r.Value.Kind.History() || r.Session == "" {
		return r
	}
	corrections := s.corrections(r.Session)
	if len(corrections) > 0 {
		r.Value = new(*r.Value)
		r.Value.Text = r.Value.RewriteProse(corrections.Blank)
	}
	return r
}

// blankSession erases the forgotten words from the records of a session, and reports whether any had them.
func (tx *Tx) blankSession(session string) bool {
	var changed []string
	for _, r := range tx.records("WHERE session != '' AND session = ?", session) {
		clean := tx.blanked(r)
		if r.Value != nil && clean.Value.Text != r.Value.Text {
			tx.db.Do("DELETE FROM records WHERE id = ?", r.ID)
			tx.put(clean.Sealed())
			changed = append(changed, r.Of)
		}
	}
	tx.refreshAll(changed, new(United))
	return len(changed) > 0
}
