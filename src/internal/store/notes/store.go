// Package notes is a vault's database: its notes, their search index and
// the last build's graph. All of it can be derived again from the notes.
package notes

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"carryover/src/internal/store/sqlite"
)

//go:embed migrations/*.sql
var migrations embed.FS

// Store is one connection to a vault's database, for one goroutine at a time.
type Store struct {
	db     *sqlite.DB
	staged []staged
}

func withSchema(opts sqlite.Options) sqlite.Options {
	opts.Migrations, _ = fs.Sub(migrations, "migrations") // fails only for a malformed name
	return opts
}

// Open opens the database at path. It supplies opts.Migrations.
func Open(path string, opts sqlite.Options) (*Store, error) {
	db, err := sqlite.Open(path, withSchema(opts))
	if err != nil {
		return nil, err
	}
	return &Store{db: db}, nil
}

// SetAside moves the database out of the way if it is damaged, and reports
// whether it was. Only the latest such file is kept.
func SetAside(path string, wait time.Duration, now time.Time) (bool, error) {
	older := sqlite.SetAsideFiles(path)
	aside, err := sqlite.SetAside(path, withSchema(sqlite.Options{Wait: wait}), now)
	for _, file := range older {
		if aside != "" && !strings.HasPrefix(file, aside) {
			_ = os.Remove(file) // at worst it takes up room
		}
	}
	return aside != "", err
}

// Close ends the connection.
func (s *Store) Close() error { return s.db.Close() }

// Read runs fn against one snapshot.
func (s *Store) Read(fn func() error) error { return s.db.Read(fn) }

// Write runs fn in one transaction. Notes must be put and deleted inside one.
func (s *Store) Write(fn func() error) error {
	defer func() { s.staged = nil }()
	return s.db.Write(func() error {
		if err := fn(); err != nil {
			return err
		}
		return s.flush()
	})
}

// EnlargeCache gives this connection the page cache that a build needs.
func (s *Store) EnlargeCache() error { return s.db.Script("PRAGMA cache_size = -32768") }

// Clear deletes every note. What models made of them stays, since it would cost calls to get again.
func (s *Store) Clear() error {
	return s.db.Script("DELETE FROM files; DELETE FROM contents; INSERT INTO note_terms (note_terms) VALUES ('delete-all')")
}

// Graph is what SetGraph was given, or nothing if a note, attachment or inference has changed since.
func (s *Store) Graph() ([]byte, error) {
	return sqlite.Value[[]byte](s.db, "SELECT encoded FROM settled CROSS JOIN graph USING (id)")
}

// SetGraph keeps the graph of the notes as they are. It also merges the search index into one segment,
// counts its common terms, and drops what models made of texts that no note has now.
func (s *Store) SetGraph(encoded []byte) error {
	if err := s.flush(); err != nil {
		return err
	}
	err := s.db.Script(`
		INSERT INTO note_terms (note_terms) VALUES ('optimize');
		REPLACE INTO settled VALUES (1);
		DELETE FROM common_terms;
		DELETE FROM inferences WHERE hash NOT IN (SELECT hash FROM files);
		DELETE FROM vectors WHERE hash NOT IN (SELECT hash FROM files)`)
	if err != nil {
		return fmt.Errorf("tidy the index: %w", err)
	}
	return errors.Join(
		s.db.Run("INSERT INTO common_terms SELECT term, doc FROM note_vocabulary WHERE doc >= ?", CommonTerm),
		s.db.Run("REPLACE INTO graph VALUES (1, ?)", encoded),
	)
}
