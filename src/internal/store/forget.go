package store

import (
	"fmt"
	"slices"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/record"
	"carryover/src/internal/secret"
	"carryover/src/internal/store/sqlite"
)

// Delete takes back all that was said of a memory, which its sources no longer bear out. It may return.
func (tx *Tx) Delete(r Row) error {
	if r.SharedFile != "" {
		return tx.Drop(r)
	}
	var withdrawn []record.Record
	for _, said := range tx.view(r.ID).Saids() {
		withdrawn = append(withdrawn, said.Withdrawn())
	}
	tx.commit(r.ID, withdrawn...)
	return tx.db.Err()
}

// Drop removes a memory and its records from this store only. Any other keeps them, and may send them again.
func (tx *Tx) Drop(r Row) error {
	names := tx.view(r.ID).Names()
	for _, name := range names {
		tx.db.Do("DELETE FROM records WHERE statement = ?", name)
	}
	tx.refreshAll(append(names, r.ID), new(United))
	return tx.db.Err()
}

// Forget removes memories for good, with what was observed in the messages that they came from.
// It returns them in each wording that they have had. Their bytes stay in the file until Scrub.
func (tx *Tx) Forget(rows []Row) ([]Row, error) {
	var forgets []record.Record
	for _, r := range rows {
		forgets = append(forgets, tx.forgetsOf(tx.view(r.ID))...)
	}
	return tx.union(forgets).Forgotten, tx.db.Err()
}

// forgetsOf keep a memory from returning under any of its names or sources, or by way of their messages.
func (s *Store) forgetsOf(v record.View) (forgets []record.Record) {
	names := v.Names()
	messages := []string{v.Evidence.MessageID}
	for _, occasion := range v.Sightings {
		names = append(names, occasion.Source)
		messages = append(messages, occasion.MessageID)
	}
	if v.Entry() || v.Guess() {
		names = append(names, forgottenName(v.Memory))
	}
	life := v.Life()
	for _, name := range distinct(names) {
		forgets = append(forgets, s.forgetOf(memory.OfMemory, name, life))
	}
	for _, message := range distinct(messages) {
		forgets = append(forgets, s.forgetOf(memory.OfMessage, message, 0))
	}
	return forgets
}

func distinct(ids []string) []string {
	slices.Sort(ids)
	return slices.DeleteFunc(slices.Compact(ids), func(id string) bool { return id == "" })
}

// dropFromForgottenMessages removes all else that came from the messages which have tombstones, and reports whether there was any.
func (tx *Tx) dropFromForgottenMessages() bool {
	const gone = "WITH gone AS (SELECT id FROM tombstones WHERE subject = 'message' AND reason IN ('forgotten', 'moved')) "
	observations, err := tx.db.Exec(gone + "DELETE FROM observations WHERE message_id IN gone OR turn IN gone")
	tx.db.Keep(err)
	passages := column[int64](tx.Store, gone+"SELECT n FROM passages WHERE id IN gone OR message_id IN gone")
	for _, n := range passages {
		tx.deletePassage(n)
	}
	return observations > 0 || len(passages) > 0
}

// ForgetSession erases all that a session said, and bars learning from it. A memory that other sessions said too stays.
// It returns the memories that have gone, as Forget does.
func (tx *Tx) ForgetSession(id string) ([]Row, error) {
	records := tx.records("WHERE session != '' AND session = ?", secret.Redact(id))
	forgets := []record.Record{tx.forgetOf(memory.OfSession, id, record.View{Records: records}.Life())}
	for _, r := range tx.load("WHERE session = ? ORDER BY created DESC, n DESC", id) {
		v := tx.view(r.ID)
		saidElsewhere := slices.ContainsFunc(v.Sightings, func(s memory.Sighting) bool { return s.SessionID != r.SessionID })
		// Another machine may know of further sessions, so only what would outlive this one is forgotten by name.
		if !saidElsewhere && (v.Edited || v.Kind.History()) {
			forgets = append(forgets, tx.forgetsOf(v)...)
		}
	}
	return tx.union(forgets).Forgotten, tx.db.Err()
}

// ForgetAll empties the store of all but forgets, cursors and the size of each injection, and returns how many memories it held.
// A memory that has become personal stays.
func (tx *Tx) ForgetAll() (int, error) {
	count := value[int](tx.Store, "SELECT count(*) FROM memories")
	const doomed = `records WHERE statement != ''
		AND coalesce((SELECT target FROM aliases WHERE aliases.id = statement), statement)
		NOT IN (SELECT memory FROM wordings WHERE personal)`
	gone, err := sqlite.All(tx.db, `WITH gone (subject, id, life) AS (
			SELECT 'memory', statement, life FROM `+doomed+`
			UNION ALL SELECT 'memory', key, life FROM `+doomed+`
			UNION ALL SELECT 'memory', source, 0 FROM sightings UNION ALL SELECT 'message', message_id, 0 FROM sightings
			UNION ALL SELECT 'message', message_id, 0 FROM memories UNION ALL SELECT 'message', message_id, 0 FROM observations
			UNION ALL SELECT 'words', id || ' 0 -', 0 FROM sessions
		) SELECT subject, id, max(life) FROM gone WHERE id != '' GROUP BY subject, id`, nil,
		func(t *memory.Tombstone) []any { return []any{(*string)(&t.Of), &t.ID, &t.Life} })
	tx.db.Keep(err)
	// With the tables empty, the forgets have nothing to look for.
	err = tx.db.Script("DELETE FROM " + doomed + `;
		DELETE FROM memories; DELETE FROM sightings; DELETE FROM cues; DELETE FROM wordings WHERE NOT personal;
		DELETE FROM aliases WHERE target NOT IN (SELECT memory FROM wordings);
		DELETE FROM vectors; DELETE FROM sketches; INSERT INTO terms (terms) VALUES ('delete-all');
		DELETE FROM passages; DELETE FROM passage_turns; INSERT INTO passage_terms (passage_terms) VALUES ('delete-all');
		DELETE FROM passage_vectors; DELETE FROM passage_sketches;
		DELETE FROM called_up; DELETE FROM receipts; DELETE FROM observations; DELETE FROM sessions; UPDATE ledger SET items = ''`)
	tx.db.Keep(err)
	forgets := make([]record.Record, len(gone))
	for i, t := range gone {
		forgets[i] = tx.forgetOf(t.Of, t.ID, t.Life)
	}
	_, err = tx.Union(forgets)
	return count, err
}

// DropEpisodes lets the episodes and observations from before a time expire,
// pinned episodes apart. It returns the number of episodes.
func (s *Store) DropEpisodes(before time.Time) (int, error) {
	s.db.Do("DELETE FROM observations WHERE at < ?", before.UnixNano())
	dropped := 0
	for {
		// In small transactions, so that no hook waits long.
		old, err := s.rows("WHERE kind = 'episode' AND created < ? AND NOT pinned LIMIT 500", before.UnixNano())
		if err != nil || len(old) == 0 {
			return dropped, err
		}
		err = s.Write(func(tx *Tx) error {
			for _, r := range old {
				tx.db.Keep(tx.Drop(r))
				// It is not to be fetched or learned again. No record tells other machines of that.
				tx.db.Do("INSERT OR IGNORE INTO tombstones VALUES ('memory', ?, 'expired', ?, 0)", r.ID, tx.now().UnixNano())
			}
			return nil
		})
		if err != nil {
			return dropped, err
		}
		dropped += len(old)
	}
}

// Scrub writes the index and the file anew, so that no trace stays of what was deleted or rewritten.
func (s *Store) Scrub() error {
	if err := s.Tidy(); err != nil {
		return fmt.Errorf("merge the index: %w", err)
	}
	if err := s.db.Script("VACUUM; DELETE FROM facts WHERE name = '" + notOverwritten + "'"); err != nil {
		return err
	}
	return s.db.Scrub()
}

// notOverwritten holds from a migration to the next Scrub: formats 1 and 2 left deleted rows in free pages.
const notOverwritten = "not overwritten"

// ScrubInPlace is Scrub without writing the file anew, for a database in which that takes long.
func (s *Store) ScrubInPlace() error {
	if s.has("SELECT 1 FROM facts WHERE name = ? AND value != ''", notOverwritten) {
		return s.Scrub()
	}
	if err := s.Tidy(); err != nil {
		return fmt.Errorf("merge the index: %w", err)
	}
	return s.db.Scrub()
}
