package store

import (
	"slices"

	"carryover/src/internal/memory"
	"carryover/src/internal/record"
	"carryover/src/internal/secret"
	"carryover/src/internal/store/sqlite"
)

// version1Mark is the hash by which version 1 noted that it had forgotten something.
func version1Mark(of memory.Subject, id string) int64 {
	switch of {
	case memory.OfMemory:
		return hash("forgotten", id)
	case memory.OfMessage:
		return hash("forgotten source", id)
	}
	return hash("forgotten "+string(of), id)
}

func (s *Store) tombstone(of memory.Subject, id string) (memory.Tombstone, bool, error) {
	var t memory.Tombstone
	found, err := s.db.Get(selectTombstones+"subject = ? AND id = ?", []any{string(of), id}, tombstoneFields(&t)...)
	return t, found, err
}

const selectTombstones = "SELECT subject, id, reason, at, life FROM tombstones WHERE "

func tombstoneFields(t *memory.Tombstone) []any {
	return []any{&t.Of, &t.ID, &t.Reason, instant{&t.At}, &t.Life}
}

func (s *Store) tombstones(where string, args ...any) ([]memory.Tombstone, error) {
	return sqlite.All(s.db, selectTombstones+where, args, tombstoneFields)
}

// Tombstones lists those that hold on every machine.
func (s *Store) Tombstones() ([]memory.Tombstone, error) {
	return s.tombstones("reason != 'expired' ORDER BY subject, id")
}

// removed says why something was removed, or "" if it never was.
func (s *Store) removed(of memory.Subject, id string) (memory.Reason, error) {
	if id == "" {
		return "", nil
	}
	return sqlite.Value[memory.Reason](s.db, `SELECT coalesce((SELECT reason FROM tombstones WHERE subject = ? AND id = ?),
		(SELECT 'forgotten' FROM marks WHERE mark = ?), '')`, string(of), id, version1Mark(of, id))
}

// erasedLife is the highest life in which a record is forgotten, by one of its names or by its session, or -1.
func (s *Store) erasedLife(r record.Record) (int, error) {
	if r.Type == record.Forget {
		return -1, nil
	}
	statement, key := r.ForgottenWith()
	return sqlite.Value[int](s.db, `SELECT max(
		coalesce((SELECT life FROM tombstones WHERE subject = 'memory' AND id = ?1 AND reason != 'expired'), -1),
		coalesce((SELECT life FROM tombstones WHERE subject = 'memory' AND id = ?2 AND reason != 'expired'), -1),
		coalesce((SELECT life FROM tombstones WHERE subject = 'session' AND id = ?3), -1),
		EXISTS (SELECT 1 FROM marks WHERE mark = ?4) - 1)`, statement, key, r.Session, version1Mark(memory.OfMemory, r.Of))
}

// Removed says why the memory with an id was removed, or "" if it never was, or is back.
func (s *Store) Removed(id string) (memory.Reason, error) {
	reason, err := s.removed(memory.OfMemory, id)
	if err != nil || reason == "" {
		return "", err
	}
	_, back, err := s.find(id)
	if back {
		return "", err
	}
	return reason, err
}

// WasForgotten reports whether a memory with this id must not be stored again.
func (s *Store) WasForgotten(id string) (bool, error) {
	reason, err := s.Removed(id)
	return reason.Bars(), err
}

// SessionForgotten reports whether nothing more may be learned from a session.
func (s *Store) SessionForgotten(id string) (bool, error) { return s.anyForgotten(id) }

// SourceForgotten reports whether a memory that came from this message was
// forgotten. A model would learn it again, in other words and under another id.
func (s *Store) SourceForgotten(messageID string) (bool, error) { return s.anyForgotten("", messageID) }

// anyForgotten reports whether a session, or any of some messages, was forgotten.
func (s *Store) anyForgotten(session string, messages ...string) (bool, error) {
	reason, err := s.removed(memory.OfSession, session)
	for _, id := range slices.Compact(messages) {
		if err == nil && !reason.Bars() {
			reason, err = s.removed(memory.OfMessage, id)
		}
	}
	return reason.Bars(), err
}

// forgetOf is the record that forgets something now, up to a life.
func (s *Store) forgetOf(of memory.Subject, id string, life int) record.Record {
	return record.OfTombstone(memory.Tombstone{Of: of, ID: secret.Redact(id), Reason: memory.Forgotten, At: s.now(), Life: life})
}

// bury forgets a message or some words, unless that has been done.
func (tx *Tx) bury(of memory.Subject, id string) error {
	reason, err := tx.removed(of, secret.Redact(id))
	if err != nil || id == "" || reason.Bars() {
		return err
	}
	forget := tx.forgetOf(of, id, 0)
	tx.put(forget)
	_, _, err = tx.obey(*forget.Tombstone)
	return err
}

// obey notes a tombstone and erases what it names. It returns the memories that have lost records, as they were,
// and reports whether any text has gone.
func (tx *Tx) obey(t memory.Tombstone) (views []record.View, erased bool, err error) {
	tx.db.Do(`INSERT INTO tombstones VALUES (?, ?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET reason = excluded.reason, at = excluded.at, life = excluded.life
		WHERE reason = 'expired' OR (excluded.life, excluded.at, excluded.reason) > (life, at, reason)`,
		string(t.Of), t.ID, string(t.Reason), t.At.UnixNano(), t.Life)
	switch t.Of {
	case memory.OfMemory:
		views, err = tx.erase(bearing, t)
	case memory.OfSession:
		tx.DropSessionState(t.ID)
		views, err = tx.erase("session != '' AND session = ?1", t)
		erased = true
	case memory.OfWords:
		erased, err = tx.blankSession(sessionOfWords(t.ID))
	}
	return views, erased || len(views) > 0, err
}

// erase deletes the records that a tombstone reaches, among those that a condition on its id selects.
func (tx *Tx) erase(condition string, t memory.Tombstone) (views []record.View, err error) {
	records, err := tx.records("WHERE "+condition+" AND life <= ?2", t.ID, t.Life)
	if err != nil {
		return nil, err
	}
	var ids, names []string
	for _, r := range records {
		statement, key := r.ForgottenWith()
		if t.Of == memory.OfSession || t.ID == statement || t.ID == key {
			ids, names = append(ids, r.ID), append(names, r.Of)
		}
	}
	if len(ids) == 0 {
		return nil, nil
	}
	for _, name := range distinct(names) {
		v, err := tx.View(name)
		if err != nil {
			return nil, err
		}
		views = append(views, v)
	}
	return views, tx.db.Run("DELETE FROM records WHERE id IN (SELECT value FROM json_each(?))", jsonList(ids))
}
