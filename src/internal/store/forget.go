package store

import (
	"fmt"
	"slices"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/secret"
	"carryover/src/internal/store/sqlite"
)

// Remove deletes a memory and leaves a tombstone. Its bytes stay in the file until Scrub.
func (tx *Tx) Remove(r Row, reason memory.Reason) error {
	if reason.Bars() {
		if err := tx.barSources(r, reason); err != nil {
			return fmt.Errorf("bar the sources of %s: %w", r.ID, err)
		}
	}
	if err := tx.deleteRow(r); err != nil {
		return err
	}
	return tx.bury(memory.OfMemory, r.ID, reason)
}

// Delete removes a memory that its source no longer bears out. It may return.
func (tx *Tx) Delete(r Row) error { return tx.Remove(r, memory.Retracted) }

// barSources keeps a memory from returning under the id of any of its
// sightings, or by way of what was observed in their messages.
func (tx *Tx) barSources(r Row, reason memory.Reason) error {
	ids, err := sqlite.Column[string](tx.db, "SELECT id FROM aliases WHERE target = ?", r.ID)
	if err != nil {
		return err
	}
	if err := tx.db.Run("DELETE FROM aliases WHERE target = ?", r.ID); err != nil {
		return err
	}
	sightings, err := tx.Sightings(r)
	if err != nil {
		return err
	}
	messages := []string{r.Evidence.MessageID}
	for _, v := range sightings {
		ids = append(ids, v.Source)
		messages = append(messages, v.MessageID)
	}
	for _, id := range ids {
		if err := tx.bury(memory.OfMemory, id, reason); err != nil {
			return err
		}
	}
	for _, message := range messages {
		if err := tx.bury(memory.OfMessage, message, reason); err != nil {
			return err
		}
	}
	if r.Kind == memory.Episode {
		return tx.DropObservations(r.Evidence.MessageID)
	}
	return nil
}

// Forget removes memories for good, with what was observed in the messages that they came from.
func (tx *Tx) Forget(rows []Row) error {
	for _, r := range rows {
		if err := tx.Remove(r, memory.Forgotten); err != nil {
			return err
		}
		if !r.Entry() && !r.Guess() {
			continue
		}
		if err := tx.noteForgotten(r.Memory); err != nil {
			return fmt.Errorf("note when %s was forgotten: %w", r.ID, err)
		}
	}
	return tx.dropFromForgottenMessages()
}

// dropFromForgottenMessages removes all else that came from the messages which have tombstones.
func (tx *Tx) dropFromForgottenMessages() error {
	if err := tx.dropForgottenObservations(); err != nil {
		return err
	}
	return tx.dropForgottenPassages()
}

// ForgetSession drops a session's state, its observations and its sightings of
// other sessions' memories, and bars learning from it.
func (tx *Tx) ForgetSession(id string) error {
	if err := tx.bury(memory.OfSession, id, memory.Forgotten); err != nil {
		return err
	}
	return tx.dropSession(secret.Redact(id))
}

func (tx *Tx) dropSession(id string) error {
	if err := tx.DropSessionState(id); err != nil {
		return err
	}
	repeated, err := tx.rows("WHERE n IN (SELECT n FROM sightings WHERE session = ?1) AND session != ?1", id)
	if err != nil {
		return fmt.Errorf("find the session's sightings: %w", err)
	}
	for _, r := range repeated {
		if err := tx.dropSightings(r, id); err != nil {
			return err
		}
	}
	return nil
}

// dropSightings takes one session's sightings, and any evidence from them, out of a memory.
func (tx *Tx) dropSightings(r Row, session string) error {
	sightings, err := tx.Sightings(r)
	if err != nil {
		return err
	}
	quotesSession := slices.ContainsFunc(sightings, func(v memory.Sighting) bool {
		return v.SessionID == session && v.MessageID == r.Evidence.MessageID
	})
	kept := slices.DeleteFunc(sightings, func(v memory.Sighting) bool { return v.SessionID == session })
	if len(kept) == 0 {
		return tx.Remove(r, memory.Forgotten)
	}
	_, _, err = tx.edit(r, func(m *memory.Memory) {
		m.Sightings = kept
		if quotesSession {
			last := kept[len(kept)-1]
			m.Evidence = memory.Evidence{MessageID: last.MessageID, Quote: last.Quote}
		}
	})
	return err
}

// ForgetAll empties the store of all but tombstones, cursors and the size of
// each injection, and returns how many memories it held. No row passes through Go.
func (tx *Tx) ForgetAll() (int, error) {
	count, err := tx.Count(Filter{})
	if err != nil {
		return 0, err
	}
	for _, subjects := range []string{
		"'memory', id FROM memories",
		"'memory', id FROM aliases",
		"'memory', source FROM sightings",
		"'message', message_id FROM memories WHERE message_id != ''",
		"'message', message_id FROM sightings WHERE message_id != ''",
		"'message', message_id FROM observations WHERE message_id != ''",
		"'words', id || ' 0 -' FROM sessions", // as NoteCorrection writes it
	} {
		err := tx.db.Run(`WITH gone (subject, id) AS (SELECT `+subjects+`)
			INSERT INTO tombstones SELECT subject, id, 'forgotten', ?1 FROM gone WHERE true ORDER BY id
			ON CONFLICT DO UPDATE SET reason = 'forgotten', at = max(?1, at + 1) WHERE reason != 'forgotten'`, tx.now().UnixNano())
		if err != nil {
			return 0, fmt.Errorf("leave the tombstones: %w", err)
		}
	}
	err = tx.db.Script(logTombstones + `; INSERT OR REPLACE INTO sync_changes (subject, id) SELECT '', id FROM sync_states;
		DELETE FROM memories; DELETE FROM sightings; DELETE FROM aliases; DELETE FROM cues;
		DELETE FROM vectors; DELETE FROM sketches; INSERT INTO terms (terms) VALUES ('delete-all');
		DELETE FROM passages; DELETE FROM passage_turns; INSERT INTO passage_terms (passage_terms) VALUES ('delete-all');
		DELETE FROM passage_vectors; DELETE FROM passage_sketches;
		DELETE FROM called_up; DELETE FROM receipts; DELETE FROM observations; DELETE FROM sessions; UPDATE ledger SET items = ''`)
	if err != nil {
		return 0, fmt.Errorf("delete the memories: %w", err)
	}
	return count, tx.bury(memory.OfEverything, "", memory.Forgotten)
}

// DropEpisodes lets the episodes and observations from before a time expire,
// pinned episodes apart. It returns the number of episodes.
func (s *Store) DropEpisodes(before time.Time) (int, error) {
	if err := s.db.Run("DELETE FROM observations WHERE at < ?", before.UnixNano()); err != nil {
		return 0, fmt.Errorf("delete old observations: %w", err)
	}
	dropped := 0
	for {
		// In small transactions, so that no hook waits long.
		old, err := s.rows("WHERE kind = 'episode' AND created < ? AND NOT pinned LIMIT 500", before.UnixNano())
		if err != nil || len(old) == 0 {
			return dropped, err
		}
		err = s.Write(func(tx *Tx) error {
			for _, r := range old {
				if err := tx.Remove(r, memory.Expired); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return dropped, err
		}
		dropped += len(old)
	}
}

// Scrub removes every trace of what was deleted or rewritten from the index,
// the free pages and the log.
func (s *Store) Scrub() error {
	if err := s.Tidy(); err != nil {
		return fmt.Errorf("merge the index: %w", err)
	}
	return s.db.Scrub()
}
