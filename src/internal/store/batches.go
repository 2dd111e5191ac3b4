package store

import (
	"fmt"
	"strconv"

	"carryover/src/internal/record"
	"carryover/src/internal/store/sqlite"
)

// Batch is one on the remote that this store has read or written.
type Batch struct {
	Space, Name string
	Records     int
}

// Copy is a record as one batch holds it.
type Copy struct {
	ID string
	// Skipped says that this store is not meant to have it: it is excluded or has expired here, or cannot be read.
	Skipped bool
}

func (s *Store) batches(clauses string, args ...any) ([]Batch, error) {
	return sqlite.All(s.db, "SELECT space, name, records FROM sync_batches "+clauses+" ORDER BY space, name", args, func(b *Batch) []any {
		return []any{&b.Space, &b.Name, &b.Records}
	})
}

// Batches lists those of a space.
func (s *Store) Batches(space string) ([]Batch, error) { return s.batches("WHERE space = ?", space) }

// AllBatches lists those of every space.
func (s *Store) AllBatches() ([]Batch, error) { return s.batches("") }

// SkippedBatches lists those of a space from which something was not taken in.
func (s *Store) SkippedBatches(space string) ([]Batch, error) {
	return s.batches("WHERE space = ? AND n IN (SELECT batch FROM sync_copies WHERE skipped)", space)
}

// doubtful is true of a copy whose record this store should have and has not.
const doubtful = "NOT skipped AND record NOT IN (SELECT id FROM records)"

// DoubtfulBatches lists those, of any space, that hold such a copy. It has to look at every record.
func (s *Store) DoubtfulBatches() ([]Batch, error) {
	return s.batches("WHERE n IN (SELECT batch FROM sync_copies WHERE " + doubtful + ")")
}

// Doubts reports whether one batch is among the DoubtfulBatches.
func (s *Store) Doubts(space, name string) (bool, error) {
	const query = "SELECT 1 FROM sync_copies WHERE batch = (SELECT n FROM sync_batches WHERE space = ? AND name = ?) AND " + doubtful
	return s.db.Get(query, []any{space, name}, new(int))
}

// DoubtSkipped makes doubtful the batches from which something was not taken in, since a new forget may name that too.
func (tx *Tx) DoubtSkipped() error {
	return tx.db.Run("UPDATE sync_copies SET skipped = 0 WHERE skipped")
}

// DeletedRecords counts those that have ever been deleted or replaced here.
func (s *Store) DeletedRecords() (count int64, err error) {
	const query = "SELECT seq - (SELECT count(*) FROM records) FROM sqlite_sequence WHERE name = 'records'"
	_, err = s.db.Get(query, nil, &count)
	return count, err
}

// SaveBatch notes what a batch holds.
func (tx *Tx) SaveBatch(space, name string, copies []Copy) error {
	if err := tx.DropRewrittenBatch(Batch{Space: space, Name: name}); err != nil {
		return err
	}
	n, err := tx.db.Insert("INSERT INTO sync_batches (space, name, records) VALUES (?, ?, ?)", space, name, len(copies))
	if err != nil {
		return err
	}
	for _, c := range copies {
		if err := tx.db.Run("INSERT OR IGNORE INTO sync_copies VALUES (?, ?, ?)", n, c.ID, c.Skipped); err != nil {
			return err
		}
	}
	return nil
}

// DropBatch notes that a batch has gone, or is to be read again. What no other batch holds is then unsent.
func (tx *Tx) DropBatch(b Batch) error {
	if err := tx.SetSent(b.Space, 0); err != nil {
		return err
	}
	return tx.DropRewrittenBatch(b)
}

// DropRewrittenBatch notes that a batch has gone, and that nothing went with it.
func (tx *Tx) DropRewrittenBatch(b Batch) error {
	const theBatch = " FROM sync_batches WHERE space = ? AND name = ?"
	if err := tx.db.Run("DELETE FROM sync_copies WHERE batch IN (SELECT n"+theBatch+")", b.Space, b.Name); err != nil {
		return err
	}
	return tx.db.Run("DELETE"+theBatch, b.Space, b.Name)
}

// LatestRecord is the number of the newest record. No number is used twice.
func (s *Store) LatestRecord() (n int64, err error) {
	_, err = s.db.Get("SELECT coalesce(max(n), 0) FROM records", nil, &n)
	return n, err
}

// SetSent notes that a space has all that it is to have of the records up to a number, which need no further look.
func (s *Store) SetSent(space string, n int64) error {
	return s.SetFact("sync.sent "+space, strconv.FormatInt(n, 10))
}

const (
	lastSent    = "coalesce((SELECT CAST(value AS INTEGER) FROM facts WHERE name = 'sync.sent ' || ?1), 0)"
	spaceCopies = "SELECT c.record FROM sync_batches b CROSS JOIN sync_copies c ON c.batch = b.n WHERE b.space = ?1"
	// unsent is true of a record that travels, and that the space ?1 lacks.
	// For fewer records than a batch holds, looking into each batch is quicker than listing all copies.
	unsent = "n > " + lastSent + " AND NOT local AND CASE WHEN (SELECT max(n) FROM records) - " + lastSent + ` < 500
		THEN NOT EXISTS (` + spaceCopies + ` AND c.record = records.id)
		ELSE id NOT IN (` + spaceCopies + ") END"
)

// Unsent lists the numbers of the records that a space lacks.
func (s *Store) Unsent(space string) ([]int64, error) {
	return sqlite.Column[int64](s.db, "SELECT n FROM records WHERE "+unsent+" ORDER BY n", space)
}

// RecordsAt gives those of the records with the numbers that are still there.
func (s *Store) RecordsAt(numbers []int64) ([]record.Record, error) {
	return s.records("WHERE n IN (SELECT value FROM json_each(?)) ORDER BY n", sqlite.Array(numbers))
}

// Holds reports whether the store has the record with an id.
func (s *Store) Holds(id string) (bool, error) {
	return s.db.Get("SELECT 1 FROM records WHERE id = ?", []any{id}, new(int))
}

// CountUnsent says how many memories have changed or been forgotten in ways that a space lacks.
// Of a forget's names, keys are not counted.
func (s *Store) CountUnsent(space string) (count int, err error) {
	_, err = s.db.Get(`SELECT count(DISTINCT CASE
			WHEN statement != '' THEN coalesce((SELECT target FROM aliases a WHERE a.id = statement), statement)
			WHEN body ->> '$.tombstone.of' = 'memory' AND body ->> '$.tombstone.id' NOT GLOB '=*' THEN body ->> '$.tombstone.id'
		END) FROM records WHERE `+unsent, []any{space}, &count)
	if err != nil {
		return 0, fmt.Errorf("count the changes: %w", err)
	}
	return count, nil
}
