package store

import (
	"encoding/json"
	"fmt"

	"carryover/src/internal/secret"
)

// LoadSession reads a session's running state into state, a pointer, and
// reports whether there is one.
func (s *Store) LoadSession(id string, state any) (bool, error) {
	var content []byte
	found, err := s.db.Get("SELECT state FROM sessions WHERE id = ?", []any{secret.Redact(id)}, &content)
	if !found {
		return false, err
	}
	return true, json.Unmarshal(content, state)
}

// SaveSession redacts and keeps a session's running state, a pointer.
func (s *Store) SaveSession(id string, state any) error {
	EachText(state, secret.Redact)
	content, err := json.Marshal(state)
	if err != nil {
		return fmt.Errorf("encode the session's state: %w", err)
	}
	return s.db.Run("INSERT OR REPLACE INTO sessions VALUES (?, ?)", secret.Redact(id), string(content))
}

// DropSessionState removes a session's running state and its observations.
func (tx *Tx) DropSessionState(id string) error {
	if err := tx.db.Run("DELETE FROM sessions WHERE id = ?", id); err != nil {
		return fmt.Errorf("delete the session's state: %w", err)
	}
	if err := tx.db.Run("DELETE FROM observations WHERE session = ?", id); err != nil {
		return fmt.Errorf("delete the session's observations: %w", err)
	}
	return nil
}

// Turn says which session first had a turn, and how many of its steps are in
// that session's state.
func (s *Store) Turn(id string) (session string, steps int, err error) {
	_, err = s.db.Get("SELECT session, steps FROM turns WHERE turn = ?", []any{hash(id)}, &session, &steps)
	return session, steps, err
}

// SaveTurn records how far a turn has been learned.
func (s *Store) SaveTurn(id, session string, steps int) error {
	return s.db.Run("INSERT OR REPLACE INTO turns VALUES (?, ?, ?)", hash(id), secret.Redact(session), steps)
}
