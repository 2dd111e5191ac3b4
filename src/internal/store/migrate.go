package store

import (
	"embed"
	"fmt"
	"io/fs"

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

// afterMigration does the part of a migration that takes Go. It names its own
// columns, so that it still works when later versions have added theirs.
func afterMigration(db *sqlite.DB, version int) error {
	s := &Store{db: db}
	switch version {
	case 2:
		return s.afterVersion2()
	case 3:
		return s.afterVersion3()
	}
	return nil
}

// afterVersion3 notes what the user kept in a review, and files the entries for the briefing.
func (s *Store) afterVersion3() error {
	const query = `SELECT n, id, kind, status_everywhere, source, edited, pinned, cue_command, cue_error, files
		FROM memories WHERE n > ? AND kind IN ` + entryKinds + " ORDER BY n LIMIT 1000"
	for last := int64(0); ; {
		page, err := sqlite.All(s.db, query, []any{last}, func(r *Row) []any {
			r.Files = make([]string, 1)
			return []any{&r.N, &r.ID, (*string)(&r.Kind), (*string)(&r.Status), (*string)(&r.Source), &r.Edited, &r.Pinned,
				&r.Cues.Command, &r.Cues.Error, &r.Files[0]}
		})
		if err != nil || len(page) == 0 {
			return err
		}
		for _, r := range page {
			r.Files = lines(r.Files[0])
			if err := s.upgradeToVersion3(r); err != nil {
				return fmt.Errorf("memory %s: %w", r.ID, err)
			}
			last = r.N
		}
	}
}

func (s *Store) upgradeToVersion3(r Row) (err error) {
	r.Kept, err = s.Reviewed("new " + r.ID)
	if err == nil && r.Kept {
		err = s.db.Run("UPDATE memories SET kept = 1 WHERE n = ?", r.N)
	}
	if err != nil {
		return err
	}
	for _, cue := range entryCues(r.Memory) {
		if err := s.addCue(r.N, cue); err != nil {
			return err
		}
	}
	return nil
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
