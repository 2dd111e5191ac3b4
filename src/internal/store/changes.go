package store

import (
	"fmt"

	"carryover/src/internal/memory"
	"carryover/src/internal/store/sqlite"
)

// Item names something that sync carries: a tombstone, or with no subject a memory.
type Item struct {
	Of memory.Subject
	ID string
}

// Change is an entry in the log of what sync has yet to look at. An item has one at most, its latest.
type Change struct {
	Item
	N int64
}

// syncFact holds what StartChangeLog was last given. A store without it keeps no log.
const syncFact = "sync"

const (
	whileSyncing = " EXISTS (SELECT 1 FROM main.facts WHERE name = '" + syncFact + "')"
	// logTombstones logs those that travel.
	logTombstones = `INSERT OR REPLACE INTO main.sync_changes (subject, id) SELECT subject, id FROM main.tombstones
		WHERE subject != 'everything' AND reason NOT IN ('expired', 'retracted') AND` + whileSyncing
)

// LogChange notes that an item has changed. A trigger, or an INSERT with a SELECT, would make FTS5 flush at every row.
func (s *Store) LogChange(item Item) error {
	syncedAs, err := s.SyncedAs()
	if err != nil || syncedAs == "" {
		return err
	}
	return s.db.Run("INSERT OR REPLACE INTO sync_changes (subject, id) VALUES (?, ?)", string(item.Of), item.ID)
}

// SyncedAs is what StartChangeLog was last given, or "" if the store has never been synced.
func (s *Store) SyncedAs() (string, error) { return s.Fact(syncFact) }

// StartChangeLog logs all that the store holds, and from then on every change.
func (tx *Tx) StartChangeLog(syncedAs string) error {
	if err := tx.SetFact(syncFact, syncedAs); err != nil {
		return err
	}
	return tx.db.Script(logTombstones + `;
		INSERT OR IGNORE INTO sync_changes (subject, id) SELECT '', id FROM memories ORDER BY n;
		INSERT OR IGNORE INTO sync_changes (subject, id) SELECT '', id FROM sync_states`)
}

// Changes lists the oldest entries of the log.
func (s *Store) Changes(limit int) ([]Change, error) {
	const query = "SELECT n, subject, id FROM sync_changes ORDER BY n LIMIT ?"
	return sqlite.All(s.db, query, []any{limit}, func(c *Change) []any { return []any{&c.N, (*string)(&c.Of), &c.ID} })
}

// DropChanges removes the entries up to n. An item that has changed again since has a later one.
func (s *Store) DropChanges(n int64) error {
	return s.db.Run("DELETE FROM sync_changes WHERE n <= ?", n)
}

// DropChange removes an item's entry.
func (tx *Tx) DropChange(item Item) error {
	return tx.db.Run("DELETE FROM sync_changes WHERE subject = ? AND id = ?", string(item.Of), item.ID)
}

// CountChanges says how many memories have changed since the last sync. Before the first, that is all of them.
func (s *Store) CountChanges() (count int, err error) {
	_, err = s.db.Get("SELECT iif("+whileSyncing+`, (SELECT count(*) FROM sync_changes WHERE subject = ''),
		(SELECT count(*) FROM memories WHERE shared_file = ''))`, nil, &count)
	if err != nil {
		return 0, fmt.Errorf("count the changes: %w", err)
	}
	return count, nil
}
