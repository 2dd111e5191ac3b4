package store

import (
	"cmp"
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

// tombstone is zero if there is none.
func (s *Store) tombstone(of memory.Subject, id string) memory.Tombstone {
	return cmp.Or(s.tombstones("subject = ? AND id = ?", string(of), id)...)
}

func (s *Store) tombstones(where string, args ...any) []memory.Tombstone {
	all, err := sqlite.All(s.db, "SELECT subject, id, reason, at, life FROM tombstones WHERE "+where, args,
		func(t *memory.Tombstone) []any { return []any{&t.Of, &t.ID, &t.Reason, instant{&t.At}, &t.Life} })
	s.db.Keep(err)
	return all
}

// Tombstones lists those that hold on every machine.
func (s *Store) Tombstones() ([]memory.Tombstone, error) {
	return s.tombstones("reason != 'expired' ORDER BY subject, id"), s.db.Err()
}

// removed says why something was removed, or "" if it never was.
func (s *Store) removed(of memory.Subject, id string) memory.Reason {
	if id == "" {
		return ""
	}
	return value[memory.Reason](s, `SELECT coalesce((SELECT reason FROM tombstones WHERE subject = ? AND id = ?),
		(SELECT 'forgotten' FROM marks WHERE mark = ?), '')`, string(of), id, version1Mark(of, id))
}

// barred reports whether any of some sessions, messages or passages was forgotten.
func (s *Store) barred(of memory.Subject, ids ...string) bool {
	return slices.ContainsFunc(slices.Compact(ids), func(id string) bool { return s.removed(of, id).Bars() })
}

// erasedLife is the highest life in which a record is forgotten, by one of its names or by its session, or -1.
func (s *Store) erasedLife(r record.Record) int {
	if r.Type == record.Forget {
		return -1
	}
	statement, key := r.ForgottenWith()
	return value[int](s, `SELECT max(
		coalesce((SELECT life FROM tombstones WHERE subject = 'memory' AND id = ?1 AND reason != 'expired'), -1),
		coalesce((SELECT life FROM tombstones WHERE subject = 'memory' AND id = ?2 AND reason != 'expired'), -1),
		coalesce((SELECT life FROM tombstones WHERE subject = 'session' AND id = ?3), -1),
		EXISTS (SELECT 1 FROM marks WHERE mark = ?4) - 1)`, statement, key, r.Session, version1Mark(memory.OfMemory, r.Of))
}

// Removed says why the memory with an id was removed, or "" if it never was, or is back.
func (s *Store) Removed(id string) (memory.Reason, error) { return s.whyGone(id), s.db.Err() }

func (s *Store) whyGone(id string) memory.Reason {
	reason := s.removed(memory.OfMemory, id)
	if reason == "" {
		return ""
	}
	_, back := s.find(id)
	if back {
		return ""
	}
	return reason
}

// WasForgotten reports whether a memory with this id must not be stored again.
func (s *Store) WasForgotten(id string) (bool, error) { return s.whyGone(id).Bars(), s.db.Err() }

// SessionForgotten reports whether nothing more may be learned from a session.
func (s *Store) SessionForgotten(id string) (bool, error) {
	return s.barred(memory.OfSession, id), s.db.Err()
}

// SourceForgotten reports whether a memory that came from this message was
// forgotten. A model would learn it again, in other words and under another id.
func (s *Store) SourceForgotten(messageID string) (bool, error) {
	return s.barred(memory.OfMessage, messageID), s.db.Err()
}

// forgetOf is the record that forgets something now, up to a life.
func (s *Store) forgetOf(of memory.Subject, id string, life int) record.Record {
	return record.OfTombstone(memory.Tombstone{Of: of, ID: secret.Redact(id), Reason: memory.Forgotten, At: s.now(), Life: life})
}

// bury forgets a message or some words, unless that has been done.
func (tx *Tx) bury(of memory.Subject, id string) {
	if id != "" && !tx.barred(of, secret.Redact(id)) {
		forget := tx.forgetOf(of, id, 0)
		tx.put(forget)
		tx.obey(*forget.Tombstone)
	}
}

// obey notes a tombstone and erases what it names. It returns the memories that have lost records, as they were,
// and reports whether any text has gone.
func (tx *Tx) obey(t memory.Tombstone) (views []record.View, erased bool) {
	tx.db.Do(`INSERT INTO tombstones VALUES (?, ?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET reason = excluded.reason, at = excluded.at, life = excluded.life
		WHERE reason = 'expired' OR (excluded.life, excluded.at, excluded.reason) > (life, at, reason)`,
		string(t.Of), t.ID, string(t.Reason), t.At.UnixNano(), t.Life)
	switch t.Of {
	case memory.OfMemory:
		views = tx.erase(bearing, t)
	case memory.OfSession:
		tx.DropSessionState(t.ID)
		views = tx.erase("session != '' AND session = ?1", t)
		erased = true
	case memory.OfWords:
		erased = tx.blankSession(sessionOfWords(t.ID))
	}
	return views, erased || len(views) > 0
}

// erase deletes the records that a tombstone reaches, among those that a condition on its id selects.
func (tx *Tx) erase(condition string, t memory.Tombstone) (views []record.View) {
	var ids, names []string
	for _, r := range tx.records("WHERE "+condition+" AND life <= ?2", t.ID, t.Life) {
		statement, key := r.ForgottenWith()
		if t.Of == memory.OfSession || t.ID == statement || t.ID == key {
			ids, names = append(ids, r.ID), append(names, r.Of)
		}
	}
	for _, name := range distinct(names) {
		views = append(views, tx.view(name))
	}
	for _, id := range ids {
		tx.db.Do("DELETE FROM records WHERE id = ?", id)
	}
	return views
}
