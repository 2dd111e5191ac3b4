package store

import (
	"cmp"
	"errors"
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
	if err := scratch.Write(func(tx *Tx) error { return tx.copyTurns(s, "SELECT turn, session, 0 FROM turns") }); err != nil {
		return nil, errors.Join(err, scratch.Close())
	}
	return scratch, nil
}

func (tx *Tx) copyTurns(from *Store, query string, args ...any) error {
	turns, err := sqlite.All(from.db, query, args, func(t *[3]any) []any { return []any{&t[0], &t[1], &t[2]} })
	for _, t := range turns {
		tx.db.Do("INSERT OR REPLACE INTO turns VALUES (?, ?, ?)", t[:]...)
	}
	return err
}

const inSessions = "session IN (SELECT value FROM json_each(?1))"

func jsonList(items []string) string {
	list, _ := json.Marshal(items) // strings always encode
	return string(list)
}

// AdoptTurns makes the sessions' turns count as learned exactly as far as they are in another store.
func (tx *Tx) AdoptTurns(from *Store, sessions []string) error {
	tx.db.Do("DELETE FROM turns WHERE "+inSessions, jsonList(sessions))
	return tx.copyTurns(from, "SELECT turn, session, steps FROM turns WHERE "+inSessions, jsonList(sessions))
}

// SightedIn lists, oldest first and with their sightings, the memories that were made or repeated in the sessions.
func (s *Store) SightedIn(sessions []string) ([]Row, error) {
	const clauses = "WHERE " + inSessions + " OR n IN (SELECT n FROM sightings WHERE " + inSessions + ") ORDER BY created, n"
	rows := s.load(clauses, jsonList(sessions))
	for i := range rows {
		rows[i].Sightings = s.sightings(rows[i])
	}
	return rows, s.db.Err()
}

// Rederive puts m, with its sightings, in place of old, both as SightedIn gives them.
// Without sightings, old is retracted. A source that is dropped counts again if it is read again.
func (tx *Tx) Rederive(old Row, m memory.Memory) error {
	same := slices.Equal(old.Sightings, m.Sightings)
	if !same && !old.Kind.History() {
		for _, v := range old.Sightings {
			tx.db.Do("DELETE FROM marks WHERE mark = ?", hash(seenMark, v.Source))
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
func (tx *Tx) MarkSeen(m memory.Memory) {
	if m.Kind.History() {
		return
	}
	for _, v := range m.Occasions() {
		tx.db.Do(insertMark, hash(seenMark, v.Source))
	}
}

// Expired reports whether the retention setting has removed a memory.
func (s *Store) Expired(id string) (bool, error) { return s.whyGone(id) == memory.Expired, s.db.Err() }

// ReplaceObservations gives a session those of its observations in another store that are wanted.
func (tx *Tx) ReplaceObservations(from *Store, session string, wanted func(memory.Observation) bool) error {
	tx.db.Do("DELETE FROM observations WHERE session = ?", session)
	observations, err := from.observations("WHERE session = ?", session)
	for _, o := range observations {
		if wanted(o) {
			err = cmp.Or(err, tx.Observe(o))
		}
	}
	return err
}

// UndoRewording puts the keeper's entries back as they were before some sessions changed their words or cues.
// Only a forget erases a record on every machine, so each is forgotten and comes back under a new id.
// A preference rests on what the user typed, and stays.
func (tx *Tx) UndoRewording(sessions []string) error {
	theirs := func(r record.Record) bool { return slices.Contains(sessions, r.Session) }
	for _, set := range tx.records("WHERE session != '' AND "+inSessions, jsonList(sessions)) {
		if set.Type != record.Set {
			continue
		}
		v := tx.view(set.Of)
		if v.Source != memory.ByModel || v.Kind.History() || v.Kind == memory.Preference || v.Adopted() || v.Global {
			continue
		}
		var forgets []record.Record
		for _, name := range v.Names() {
			forgets = append(forgets, tx.forgetOf(memory.OfMemory, name, v.Life()))
		}
		tx.union(forgets)
		before := record.Fold(slices.DeleteFunc(v.Records, theirs))
		if before.Exists() {
			before.ID = memory.NewID("as before", before.ID)
			tx.add(before.Memory, tx.freeKey(before.Memory))
		}
	}
	return tx.db.Err()
}
