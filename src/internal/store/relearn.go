package store

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
	"carryover/src/internal/record"
	"carryover/src/internal/store/sqlite"
)

// rulesFact holds the newest version of the rules that the store was made or relearned with.
const rulesFact = "rules"

// RulesOutdated reports whether the rules have changed since the store last learned with them.
func (s *Store) RulesOutdated() (bool, error) {
	fact, err := s.Fact(rulesFact)
	version, _ := strconv.Atoi(fact) // format version 1 has none
	return version < memory.RulesVersion, err
}

// SetRulesCurrent notes that today's rules need not be run again.
func (s *Store) SetRulesCurrent() error {
	return s.SetFact(rulesFact, strconv.Itoa(memory.RulesVersion))
}

// Scratch opens an empty store that has no file, and that knows which session each of this one's turns belongs to.
func (s *Store) Scratch() (*Store, error) {
	db, err := sqlite.OpenTemporary(Options{}.withSchema())
	if err != nil {
		return nil, err
	}
	scratch := &Store{db: db, now: s.now}
	err = scratch.Write(func(tx *Tx) error {
		if err := tx.copyTurns(s, "true"); err != nil {
			return err
		}
		return tx.db.Run("UPDATE turns SET steps = 0")
	})
	if err != nil {
		_ = scratch.Close()
		return nil, err
	}
	return scratch, nil
}

func (tx *Tx) copyTurns(from *Store, where string, args ...any) error {
	type turn struct {
		hash, steps int64
		session     string
	}
	query := "SELECT turn, session, steps FROM turns WHERE " + where
	turns, err := sqlite.All(from.db, query, args, func(t *turn) []any { return []any{&t.hash, &t.session, &t.steps} })
	if err != nil {
		return fmt.Errorf("read the turns: %w", err)
	}
	for _, t := range turns {
		if err := tx.db.Run("INSERT OR REPLACE INTO turns VALUES (?, ?, ?)", t.hash, t.session, t.steps); err != nil {
			return fmt.Errorf("copy the turns: %w", err)
		}
	}
	return nil
}

const inSessions = "session IN (SELECT value FROM json_each(?1))"

func jsonList[T string | int64](items []T) string {
	list, _ := json.Marshal(items) // strings always encode
	return string(list)
}

// AdoptTurns makes the sessions' turns count as learned exactly as far as they are in another store.
func (tx *Tx) AdoptTurns(from *Store, sessions []string) error {
	if err := tx.db.Run("DELETE FROM turns WHERE "+inSessions, jsonList(sessions)); err != nil {
		return fmt.Errorf("clear the turns: %w", err)
	}
	return tx.copyTurns(from, inSessions, jsonList(sessions))
}

// SightedIn lists, oldest first and with their sightings, the memories that were made or repeated in the sessions.
func (s *Store) SightedIn(sessions []string) ([]Row, error) {
	const clauses = "WHERE " + inSessions + " OR n IN (SELECT n FROM sightings WHERE " + inSessions + ") ORDER BY created, n"
	rows, err := s.rows(clauses, jsonList(sessions))
	if err != nil {
		return nil, err
	}
	for i := range rows {
		rows[i].Sightings, err = s.Sightings(rows[i])
		if err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// Rederive puts m, with its sightings, in place of old, both as SightedIn gives them.
// Without sightings, old is retracted. A source that is dropped counts again if it is read again.
func (tx *Tx) Rederive(old Row, m memory.Memory) error {
	same := slices.Equal(old.Sightings, m.Sightings)
	if !same && !old.Kind.History() {
		for _, v := range old.Sightings {
			if err := tx.db.Run("DELETE FROM marks WHERE mark = ?", hash(seenMark, v.Source)); err != nil {
				return err
			}
		}
	}
	old.Sightings = nil
	if len(m.Sightings) == 0 {
		return tx.Delete(old)
	}
	if same || happensOnce(m) {
		m.Sightings = nil
	}
	_, _, err := tx.edit(old, func(stored *memory.Memory) { *stored = m }, record.View.Revise)
	return err
}

// MarkSeen notes that a memory's sightings have been counted.
func (tx *Tx) MarkSeen(m memory.Memory) error {
	if m.Kind.History() {
		return nil
	}
	for _, v := range m.Occasions() {
		if _, err := tx.mark(seenMark, v.Source); err != nil {
			return err
		}
	}
	return nil
}

// Expired reports whether the retention setting has removed a memory.
func (s *Store) Expired(id string) (bool, error) {
	reason, err := s.Removed(id)
	return reason == memory.Expired, err
}

// ReplaceObservations gives a session those of its observations in another store that are wanted.
func (tx *Tx) ReplaceObservations(from *Store, session string, wanted func(memory.Observation) bool) error {
	if err := tx.db.Run("DELETE FROM observations WHERE session = ?", session); err != nil {
		return err
	}
	observations, err := from.observations("WHERE session = ?", session)
	if err != nil {
		return err
	}
	for _, o := range observations {
		if !wanted(o) {
			continue
		}
		if err := tx.Observe(o); err != nil {
			return err
		}
	}
	return nil
}
