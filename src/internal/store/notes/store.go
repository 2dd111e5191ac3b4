// Package notes is a vault's database: its notes, their graph and their
// search index. All of it can be derived again from the notes.
package notes

import (
	"embed"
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

// Write runs fn in one transaction. Every change must be made inside one.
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

// Clear deletes everything except what a model inferred, which would cost calls to get again.
func (s *Store) Clear() error {
	return s.db.Script(`
		DELETE FROM nodes; DELETE FROM edges; DELETE FROM files; DELETE FROM contents;
		DELETE FROM aliases; DELETE FROM attachments; DELETE FROM common_terms;
		INSERT INTO note_terms (note_terms) VALUES ('delete-all');
		INSERT INTO label_terms (label_terms) VALUES ('delete-all');
		UPDATE state SET notes = 0, verified = 0, settled = 0`)
}

// State is what is known of the graph as a whole.
type State struct {
	// Notes is their number at the last build.
	Notes int
	// Verified is when every note was last read, in Unix seconds.
	Verified int64
	// Complete says that communities and term counts match the notes.
	Complete bool
}

// State reads the graph's state.
func (s *Store) State() (st State, err error) {
	_, err = s.db.Get("SELECT notes, verified, settled FROM state", nil, &st.Notes, &st.Verified, &st.Complete)
	return st, err
}

// SetState records the graph's state.
func (s *Store) SetState(st State) error {
	return s.db.Run("UPDATE state SET notes = ?, verified = ?, settled = ?", st.Notes, st.Verified, st.Complete)
}

// MarkChanged records a change that the next build must take into account.
func (s *Store) MarkChanged() error { return s.db.Run("UPDATE state SET settled = 0 WHERE settled") }
