package store

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/record"
	"carryover/src/internal/store/sqlite"
)

//go:embed migrations/*.sql
var migrationFiles embed.FS

func (o Options) withSchema() sqlite.Options {
	migrations, _ := fs.Sub(migrationFiles, "migrations") // fails only for an invalid name
	return sqlite.Options{
		Migrations:     migrations,
		AfterMigration: afterMigration,
		Create:         o.Create,
		Wait:           o.Wait,
		ShortLived:     o.ShortLived,
		MaxMigrated:    o.MaxMigrated,
	}
}

// afterMigration does the part of a migration that takes Go. That of an earlier version names
// its own columns, so that it still works when later versions have added theirs.
func afterMigration(db *sqlite.DB, version int) error {
	s := &Store{db: db, now: time.Now}
	switch version {
	case 2:
		return s.afterVersion2()
	case 3:
		return s.afterVersion3()
	}
	return nil
}

// afterVersion3 gives every memory, alias and tombstone its records. The rows stay, and are the view of those.
func (s *Store) afterVersion3() error {
	tx := &Tx{s}
	restored, err := sqlite.Column[string](s.db, "SELECT id FROM tombstones WHERE reason = 'restored'")
	if err != nil {
		return fmt.Errorf("list what was brought back: %w", err)
	}
	if err := tx.recordTombstones(); err != nil {
		return fmt.Errorf("record what was forgotten: %w", err)
	}
	aliases, err := sqlite.All(s.db, "SELECT id, target FROM aliases WHERE target IN (SELECT id FROM memories)", nil,
		func(r *record.Record) []any { return []any{&r.Of, &r.Key} })
	if err != nil {
		return fmt.Errorf("list the aliases: %w", err)
	}
	err = s.EachPage(func(page []Row) error {
		for _, r := range page {
			if err := tx.recordRow(r, slices.Contains(restored, r.ID)); err != nil {
				return fmt.Errorf("memory %s: %w", r.ID, err)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, a := range aliases {
		if err := tx.Alias(a.Of, a.Key); err != nil {
			return fmt.Errorf("alias %s: %w", a.Of, err)
		}
	}
	return nil
}

func (tx *Tx) recordTombstones() error {
	if err := tx.db.Run("DELETE FROM tombstones WHERE subject = 'everything' OR reason IN ('restored', 'retracted')"); err != nil {
		return err
	}
	all, err := sqlite.All(tx.db, "SELECT subject, id, reason, at FROM tombstones WHERE reason != 'expired'", nil,
		func(t *memory.Tombstone) []any {
			return []any{(*string)(&t.Of), &t.ID, (*string)(&t.Reason), instant{&t.At}}
		})
	if err != nil {
		return err
	}
	for _, t := range all {
		if err := tx.put(record.OfTombstone(t)); err != nil {
			return err
		}
	}
	return nil
}

// recordRow also notes what the user kept in a review, and files an entry for the briefing.
func (tx *Tx) recordRow(old Row, restored bool) (err error) {
	m := old.Memory
	m.Kept, err = tx.Reviewed("new " + m.ID)
	if err != nil {
		return err
	}
	m.Sightings, err = tx.Sightings(old)
	if err != nil {
		return err
	}
	life := 0
	if restored { // another machine may still have the tombstone
		life = 1
	}
	// Whatever the store holds is meant to be there, as is a memory that was saved in a forgotten session.
	records, err := tx.Revive(record.OfMemory(m, life))
	if err != nil {
		return err
	}
	for i, r := range records {
		records[i], err = tx.blanked(r)
		if err == nil {
			err = tx.put(records[i].Sealed())
		}
		if err != nil {
			return err
		}
	}
	row, err := tx.showOver(old, record.Fold(records))
	if err != nil {
		return err
	}
	return tx.moveCues(row.N, nil, entryCues(row.Memory))
}

func (s *Store) afterVersion2() error {
	db := s.db
	if err := db.Script("INSERT INTO terms (terms) VALUES ('delete-all')"); err != nil {
		return fmt.Errorf("empty the index: %w", err)
	}
	learned, err := db.Get("SELECT 1 FROM cursors", nil, new(int))
	if err != nil {
		return fmt.Errorf("look for transcripts: %w", err)
	}
	if !learned {
		if err := s.SetRulesCurrent(); err != nil {
			return fmt.Errorf("note the rules' version: %w", err)
		}
	}
	for last := int64(0); ; {
		page, err := s.version1Page(last)
		if err != nil {
			return fmt.Errorf("read the memories: %w", err)
		}
		if len(page) == 0 {
			return nil
		}
		for _, r := range page {
			if err := s.upgradeToVersion2(r); err != nil {
				return fmt.Errorf("memory %s: %w", r.ID, err)
			}
			last = r.N
		}
	}
}

func (s *Store) version1Page(after int64) ([]Row, error) {
	const query = `SELECT n, id, kind, source, created, seen, count, session, message_id, files, text, quote
		FROM memories WHERE n > ? ORDER BY n LIMIT 1000`
	return sqlite.All(s.db, query, []any{after}, func(r *Row) []any {
		r.Files = make([]string, 1) // the index joins them by lines again
		return []any{&r.N, &r.ID, (*string)(&r.Kind), (*string)(&r.Source), instant{&r.CreatedAt}, instant{&r.LastSeen}, &r.Count,
			&r.SessionID, &r.Evidence.MessageID, &r.Files[0], &r.Text, &r.Evidence.Quote}
	})
}

// upgradeToVersion2 derives a memory's terms and gist anew, and turns its count into a sighting.
func (s *Store) upgradeToVersion2(r Row) error {
	if err := s.addTerms(r.N, Searchable(r.Memory)); err != nil {
		return err
	}
	err := s.db.Run("UPDATE memories SET machine = iif(source = 'import', '', ?) WHERE n = ?", s.Machine(), r.N)
	if err != nil {
		return err
	}
	if happensOnce(r.Memory) {
		return nil
	}
	if err := s.db.Run("UPDATE memories SET gist = ?1 WHERE n = ?2 AND gist != ?1", gist(r.Memory), r.N); err != nil {
		return err
	}

	return s.addSighting(r.N, r.OwnSighting())
}
