package store

import (
	"cmp"

	"carryover/src/internal/memory"
	"carryover/src/internal/secret"
	"carryover/src/internal/store/sqlite"
)

// Observe redacts and keeps an observation, in place of one with the same id.
// One from a forgotten session, turn or message, or with forgotten words, is passed over.
func (s *Store) Observe(o memory.Observation) error {
	if secret.IsDump(o.Text) || secret.IsDump(o.Detail) || !plausible(o.At) {
		return nil
	}
	EachText(&o, redact)
	corrections := s.corrections(o.SessionID)
	hasForgottenWords := corrections.Blank(o.Text) != o.Text || corrections.Blank(o.Detail) != o.Detail
	if hasForgottenWords || s.barred(memory.OfSession, o.SessionID) || s.barred(memory.OfMessage, o.MessageID, o.TurnID) {
		return s.db.Err()
	}
	return s.db.Run("INSERT OR REPLACE INTO observations VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
		o.ID, o.Kind, o.Topic, o.SessionID, o.TurnID, o.MessageID, o.At.UnixNano(),
		memory.Clip(o.Text, memory.MaxText), memory.Clip(o.Detail, memory.MaxText))
}

// Observations lists the newest observations of a kind, newest first.
func (s *Store) Observations(kind string, limit int) ([]memory.Observation, error) {
	return s.observations("WHERE kind = ? ORDER BY at DESC, id LIMIT ?", kind, limit)
}

// HasObserved reports whether there is an observation of a kind on a topic.
func (s *Store) HasObserved(topic, kind string) (bool, error) {
	const query = "SELECT 1 FROM observations INDEXED BY observations_topic WHERE topic = ? AND kind = ? LIMIT 1"
	return s.db.Has(query, topic, kind)
}

func (s *Store) observations(clauses string, args ...any) ([]memory.Observation, error) {
	query := "SELECT id, kind, topic, session, turn, message_id, at, text, detail FROM observations " + clauses
	return sqlite.All(s.db, query, args, func(o *memory.Observation) []any {
		return []any{&o.ID, &o.Kind, &o.Topic, &o.SessionID, &o.TurnID, &o.MessageID, instant{&o.At}, &o.Text, &o.Detail}
	})
}

// ForgetObservations removes those that match, and bars their messages from being observed again.
func (tx *Tx) ForgetObservations(matches func(memory.Observation) bool) error {
	for after := ""; ; {
		page, err := tx.observations("WHERE id > ? ORDER BY id LIMIT 1000", after)
		if err != nil || len(page) == 0 {
			return err
		}
		for _, o := range page {
			after = o.ID
			if matches(o) {
				tx.db.Do("DELETE FROM observations WHERE id = ?", o.ID)
				tx.bury(memory.OfMessage, cmp.Or(o.MessageID, o.TurnID))
			}
		}
	}
}

// DropObservations removes what was observed in a turn.
func (tx *Tx) DropObservations(turnID string) {
	tx.db.Do("DELETE FROM observations WHERE turn = ? AND turn != ''", turnID)
}
