package store

import (
	"fmt"
	"maps"
	"slices"

	"carryover/src/internal/memory"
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

// removed says why something was removed, or "" if it never was.
func (s *Store) removed(of memory.Subject, id string) (memory.Reason, error) {
	if id == "" {
		return "", nil
	}
	var reason string
	_, err := s.db.Get(`SELECT coalesce((SELECT reason FROM tombstones WHERE subject = ? AND id = ?),
		(SELECT 'forgotten' FROM marks WHERE mark = ?), '')`, []any{string(of), id, version1Mark(of, id)}, &reason)
	if err != nil {
		return "", fmt.Errorf("look for a tombstone: %w", err)
	}
	return memory.Reason(reason), nil
}

func (s *Store) barred(of memory.Subject, id string) (bool, error) {
	reason, err := s.removed(of, id)
	return reason.Bars(), err
}

// WasForgotten reports whether a memory with this id must not be stored again.
func (s *Store) WasForgotten(id string) (bool, error) { return s.barred(memory.OfMemory, id) }

// SessionForgotten reports whether nothing more may be learned from a session.
func (s *Store) SessionForgotten(id string) (bool, error) { return s.barred(memory.OfSession, id) }

// SourceForgotten reports whether a memory that came from this message was
// forgotten. A model would learn it again, in other words and under another id.
func (s *Store) SourceForgotten(messageID string) (bool, error) {
	return s.barred(memory.OfMessage, messageID)
}

// Unforget lets a forgotten id be stored again.
func (s *Store) Unforget(id string) error {
	forgotten, err := s.WasForgotten(id)
	if err != nil || !forgotten {
		return err
	}
	return s.bury(memory.OfMemory, id, memory.Restored)
}

// bury leaves a tombstone. It is dated after the one that it replaces, whatever the clock says.
func (s *Store) bury(of memory.Subject, id string, reason memory.Reason) error {
	if id == "" && of != memory.OfEverything {
		return nil
	}
	id = secret.Redact(id)
	if err := s.LogChange(Item{of, id}); err != nil {
		return err
	}
	return s.db.Run(`INSERT INTO tombstones VALUES (?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET reason = excluded.reason, at = max(excluded.at, at + 1)`,
		string(of), id, string(reason), s.now().UnixNano())
}

// newerTombstone ends an INSERT of tombstones from elsewhere. The user's word
// beats the program's, and otherwise the later one wins.
const newerTombstone = ` ON CONFLICT DO UPDATE SET reason = excluded.reason, at = excluded.at
	WHERE (excluded.reason NOT IN ('expired', 'retracted'), excluded.at, excluded.reason)
		> (reason NOT IN ('expired', 'retracted'), at, reason)`

// AddTombstones keeps tombstones from another store. It returns the memories
// that they newly say were forgotten, for the caller to forget.
func (tx *Tx) AddTombstones(tombstones []memory.Tombstone) ([]Row, error) {
	named := map[int64]Row{}
	for _, t := range tombstones {
		t.ID = redact(t.ID)
		changed, err := tx.db.Exec("INSERT INTO tombstones VALUES (?, ?, ?, ?)"+newerTombstone,
			string(t.Of), t.ID, string(t.Reason), t.At.UnixNano())
		if err != nil {
			return nil, fmt.Errorf("keep a tombstone: %w", err)
		}
		if changed == 0 {
			continue
		}
		if err := tx.LogChange(Item{t.Of, t.ID}); err != nil {
			return nil, err
		}
		if t.Reason != memory.Forgotten {
			continue
		}
		rows, err := tx.namedBy(t)
		if err != nil {
			return nil, fmt.Errorf("find what %s %s left: %w", t.Of, t.ID, err)
		}
		for _, r := range rows {
			named[r.N] = r
		}
	}
	return slices.Collect(maps.Values(named)), tx.dropFromForgottenMessages()
}

// namedBy lists the memories that a tombstone is for. Of a session it also drops all else.
func (tx *Tx) namedBy(t memory.Tombstone) ([]Row, error) {
	switch t.Of {
	case memory.OfMemory:
		r, found, err := tx.find(t.ID)
		if !found {
			return nil, err
		}
		return []Row{r}, nil
	case memory.OfSession:
		if err := tx.dropSession(t.ID); err != nil {
			return nil, err
		}
		return tx.List(Filter{Session: t.ID}, 0, 0)
	}
	return nil, nil
}

// Tombstones lists a page of the tombstones that hold on every machine, in a fixed order.
func (s *Store) Tombstones(after memory.Tombstone, limit int) ([]memory.Tombstone, error) {
	const query = `SELECT subject, id, reason, at FROM tombstones WHERE (subject, id) > (?, ?)
		AND subject != 'everything' AND reason NOT IN ('expired', 'retracted') ORDER BY subject, id LIMIT ?`
	return sqlite.All(s.db, query, []any{string(after.Of), after.ID, limit}, func(t *memory.Tombstone) []any {
		return []any{(*string)(&t.Of), &t.ID, (*string)(&t.Reason), instant{&t.At}}
	})
}
