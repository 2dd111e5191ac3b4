package store

import (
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

// Spaces lists those of which the store knows a batch, or that it was told to keep in mind.
func (s *Store) Spaces() ([]string, error) {
	return sqlite.Column[string](s.db, "SELECT DISTINCT space FROM sync_batches")
}

// KeepSpace keeps a space in mind when all its batches have gone, by one without a name.
func (tx *Tx) KeepSpace(space string) error { return tx.SaveBatch(space, "", nil) }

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
	return s.db.Has(query, space, name)
}

// DoubtSkipped makes doubtful the batches from which something was not taken in, since a new forget may name that too.
func (tx *Tx) DoubtSkipped() { tx.db.Do("UPDATE sync_copies SET skipped = 0 WHERE skipped") }

// DeletedRecords counts those that have ever been deleted or replaced here.
func (s *Store) DeletedRecords() (int64, error) {
	return sqlite.Value[int64](s.db, "SELECT seq - (SELECT count(*) FROM records) FROM sqlite_sequence WHERE name = 'records'")
}

// SaveBatch notes what a batch holds.
func (tx *Tx) SaveBatch(space, name string, copies []Copy) error {
	tx.dropBatch(space, name)
	n, err := tx.db.Insert("INSERT INTO sync_batches (space, name, records) VALUES (?, ?, ?)", space, name, len(copies))
	if err != nil {
		return err
	}
	for _, c := range copies {
		tx.db.Do("INSERT OR IGNORE INTO sync_copies VALUES (?, ?, ?)", n, c.ID, c.Skipped)
	}
	return nil
}

func (tx *Tx) dropBatch(space, name string) {
	const theBatch = " FROM sync_batches WHERE space = ? AND name = ?"
	tx.db.Do("DELETE FROM sync_copies WHERE batch IN (SELECT n"+theBatch+")", space, name)
	tx.db.Do("DELETE"+theBatch, space, name)
}

// DropBatches notes that batches have gone, or are to be read again. What no other batch holds is then unsent, unless they were rewritten.
func (s *Store) DropBatches(rewritten bool, batches ...Batch) error {
	if len(batches) == 0 {
		return nil
	}
	return s.Write(func(tx *Tx) error {
		for _, b := range batches {
			tx.dropBatch(b.Space, b.Name)
			if !rewritten {
				tx.db.Do("DELETE FROM facts WHERE name = 'sync.sent ' || ?", b.Space)
			}
		}
		return nil
	})
}

// LatestRecord is the number of the newest record. No number is used twice.
func (s *Store) LatestRecord() (int64, error) {
	return sqlite.Value[int64](s.db, "SELECT coalesce(max(n), 0) FROM records")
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
	return s.records("WHERE n IN (SELECT value FROM json_each(?)) ORDER BY n", sqlite.Array(numbers)), s.db.Err()
}

// Holds reports whether the store has the record with an id.
func (s *Store) Holds(id string) (bool, error) {
	return s.db.Has("SELECT 1 FROM records WHERE id = ?", id)
}

// CountUnsent says how many memories have changed or been forgotten in ways that a space lacks.
// Of a forget's names, keys are not counted.
func (s *Store) CountUnsent(space string) (int, error) {
	return sqlite.Value[int](s.db, `SELECT count(DISTINCT CASE
		WHEN statement != '' THEN coalesce((SELECT target FROM aliases a WHERE a.id = statement), statement)
		WHEN body ->> '$.tombstone.of' = 'memory' AND body ->> '$.tombstone.id' NOT GLOB '=*' THEN body ->> '$.tombstone.id'
	END) FROM records WHERE `+unsent, space)
}
