// Package notes is a vault's database: its notes, their search index and
// the last build's graph. All of it can be derived again from the notes.
package notes

import (
	"database/sql"
	"embed"
	"io/fs"
	"os"
	"strings"
	"time"

	"carryover/src/internal/search/vector"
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
		err := fn()
		if err == nil {
			s.flush()
		}
		return err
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
	s.flush()
	s.db.Do("INSERT INTO note_terms (note_terms) VALUES ('optimize')")
	s.db.Do("REPLACE INTO settled VALUES (1)")
	s.db.Do("DELETE FROM common_terms")
	s.db.Do("DELETE FROM inferences WHERE hash NOT IN (SELECT hash FROM files)")
	s.db.Do("DELETE FROM vectors WHERE hash NOT IN (SELECT hash FROM files)")
	s.db.Do("INSERT INTO common_terms SELECT term, doc FROM note_vocabulary WHERE doc >= ?", CommonTerm)
	return s.db.Run("REPLACE INTO graph VALUES (1, ?)", encoded)
}

// Unenriched lists the notes, journal aside, whose text no model has read.
func (s *Store) Unenriched() ([]File, error) {
	return s.files(`WHERE hash != '' AND words > 0 AND NOT journal AND hash NOT IN (SELECT hash FROM inferences)
		ORDER BY modified DESC, path`)
}

// Infer stores what a model found in the text with that hash.
func (s *Store) Infer(hash, found string) error {
	return s.db.Run("REPLACE INTO inferences VALUES (?, ?)", hash, found)
}

// Unembedded lists the notes, journal aside, that have no vector in this space, the newest first.
func (s *Store) Unembedded(space string, limit int) ([]File, error) {
	return s.files(`WHERE hash != '' AND NOT journal AND hash NOT IN (SELECT hash FROM vectors WHERE space = ?)
		ORDER BY modified DESC, path LIMIT ?`, space, limit)
}

// SetVector keeps the vector of the text with that hash.
func (s *Store) SetVector(hash, space string, v []float32) error {
	return s.db.Run("REPLACE INTO vectors VALUES (?, ?, ?)", hash, space, []byte(vector.Pack(v)))
}

// Nearest returns the rows of the notes that lie closest to a vector, closest first.
func (s *Store) Nearest(space string, to []float32, limit int) ([]vector.Match, error) {
	query := vector.NewQuery(to)
	best := vector.NewBest(limit)
	const all = "SELECT id, vector FROM files CROSS JOIN vectors USING (hash) WHERE space = ?"
	err := s.db.Each(all, []any{space}, func(rows *sql.Rows) error {
		var row int64
		var packed sql.RawBytes
		err := rows.Scan(&row, &packed)
		best.Offer(row, query.Cosine(vector.Packed(packed)))
		return err
	})
	return best.Matches(), err
}
