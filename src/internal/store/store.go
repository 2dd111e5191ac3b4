// Package store keeps one project's memories in SQLite. Everything that enters
// is redacted here, whatever its way in.
package store

import (
	"crypto/sha256"
	"embed"
	"encoding/binary"
	"io/fs"
	"strings"
	"time"

	"carryover/src/internal/store/sqlite"
	"carryover/src/internal/words"
)

//go:embed migrations/*.sql
var migrationFiles embed.FS

// Store is an open database, for one goroutine at a time.
type Store struct {
	db    *sqlite.DB
	stems words.Stems
}

// Options say how to open a store; Migrations is filled in here.
type Options = sqlite.Options

func withSchema(opts Options) Options {
	opts.Migrations, _ = fs.Sub(migrationFiles, "migrations")
	return opts
}

// Open opens the database at path.
func Open(path string, opts Options) (*Store, error) {
	db, err := sqlite.Open(path, withSchema(opts))
	if err != nil {
		return nil, err
	}
	return &Store{db: db}, nil
}

// Close ends the connection.
func (s *Store) Close() error { return s.db.Close() }

// Path is the database's file.
func (s *Store) Path() string { return s.db.Path }

// Version is the schema version.
func (s *Store) Version() (int, error) { return s.db.Version() }

// Write runs fn in one transaction: all of it is kept, or none.
func (s *Store) Write(fn func() error) error { return s.db.Write(fn) }

// Read runs fn against one snapshot.
func (s *Store) Read(fn func() error) error { return s.db.Read(fn) }

// hash keys a row by something that must not itself be stored.
func hash(parts ...string) int64 {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return int64(binary.BigEndian.Uint64(sum[:]))
}

// instant scans nanoseconds into a time in UTC.
type instant struct{ *time.Time }

func (i instant) Scan(value any) error {
	if nanos, ok := value.(int64); ok {
		*i.Time = time.Unix(0, nanos).UTC()
	}
	return nil
}
