package store

import (
	"carryover/src/internal/store/sqlite"
)

// Batch is one on the remote that this store has read or written.
type Batch struct {
	N           int64
	Space, Name string
	Records     int
}

// Copy is an item as one batch holds it.
type Copy struct {
	Item
	Digest int64
	// Skipped says that it was not taken in, so this store cannot tell whether it is out of date.
	Skipped bool
}

func (s *Store) batches(clauses string, args ...any) ([]Batch, error) {
	return sqlite.All(s.db, "SELECT n, space, name, records FROM sync_batches "+clauses, args, func(b *Batch) []any {
		return []any{&b.N, &b.Space, &b.Name, &b.Records}
	})
}

// Batches lists those of a space.
func (s *Store) Batches(space string) ([]Batch, error) { return s.batches("WHERE space = ?", space) }

// AddBatch notes what a batch holds.
func (tx *Tx) AddBatch(space, name string, copies []Copy) error {
	n, err := tx.db.Insert("INSERT INTO sync_batches (space, name, records) VALUES (?, ?, ?)", space, name, len(copies))
	if err != nil {
		return err
	}
	for _, c := range copies {
		err := tx.db.Run("INSERT OR REPLACE INTO sync_copies VALUES (?, ?, ?, ?, ?)", n, string(c.Of), c.ID, c.Digest, c.Skipped)
		if err != nil {
			return err
		}
	}
	return nil
}

// DropBatch notes that a batch has gone. What it held is logged, so that it is sent again unless another batch has it.
func (tx *Tx) DropBatch(b Batch) error {
	err := tx.db.Run("INSERT OR IGNORE INTO sync_changes (subject, id) SELECT subject, id FROM sync_copies WHERE batch = ?", b.N)
	if err != nil {
		return err
	}
	return tx.DropRewrittenBatch(b)
}

// DropRewrittenBatch notes that a batch has gone, and that nothing went with it.
func (tx *Tx) DropRewrittenBatch(b Batch) error {
	if err := tx.db.Run("DELETE FROM sync_copies WHERE batch = ?", b.N); err != nil {
		return err
	}
	return tx.db.Run("DELETE FROM sync_batches WHERE n = ?", b.N)
}

// ReadSkippedAgain makes unread the batches of a space from which something was not taken in.
func (tx *Tx) ReadSkippedAgain(space string) error {
	batches, err := tx.batches("WHERE space = ? AND n IN (SELECT batch FROM sync_copies WHERE skipped)", space)
	if err != nil {
		return err
	}
	for _, b := range batches {
		if err := tx.DropBatch(b); err != nil {
			return err
		}
	}
	return nil
}

// HasCopy reports whether a batch in a space holds an item with this digest.
func (s *Store) HasCopy(space string, item Item, digest int64) (bool, error) {
	return s.db.Get(`SELECT 1 FROM sync_copies c INDEXED BY sync_copies_item CROSS JOIN sync_batches b ON b.n = c.batch
		WHERE c.subject = ? AND c.id = ? AND c.digest = ? AND b.space = ?`, []any{string(item.Of), item.ID, digest, space}, new(int))
}

// isObsolete is true of a copy c of a memory that was forgotten, or of which the space ?1 has this store's newer version.
const isObsolete = `(c.subject = '' AND (
	EXISTS (SELECT 1 FROM tombstones t WHERE t.subject = 'memory' AND t.id = c.id AND t.reason IN ('forgotten', 'moved'))
	OR NOT c.skipped AND EXISTS (SELECT 1 FROM sync_states s
		CROSS JOIN sync_copies newer INDEXED BY sync_copies_item ON newer.subject = '' AND newer.id = s.id AND newer.digest = s.digest
		CROSS JOIN sync_batches b ON b.n = newer.batch
		WHERE s.id = c.id AND s.digest != c.digest AND b.space = ?1)))`

// ObsoleteBatches lists the batches, of any space, that hold a copy which the current space can do without.
func (s *Store) ObsoleteBatches(current string) ([]Batch, error) {
	return s.batches("WHERE n IN (SELECT batch FROM sync_copies c WHERE "+isObsolete+") ORDER BY space, name", current)
}

// WantedCopies lists the copies in a batch that are not obsolete.
func (s *Store) WantedCopies(current string, b Batch) ([]Copy, error) {
	query := "SELECT subject, id, digest, skipped FROM sync_copies c WHERE batch = ?2 AND NOT " + isObsolete
	return sqlite.All(s.db, query, []any{current, b.N}, func(c *Copy) []any {
		return []any{(*string)(&c.Of), &c.ID, &c.Digest, &c.Skipped}
	})
}
