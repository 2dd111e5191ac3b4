// Package store keeps one project's memories in SQLite. Everything that enters
// is redacted here, whatever its way in.
//
// A helper that returns no error keeps the database's failure, as a bufio.Writer does: it gives a zero value, no later
// statement runs, and the exported method that called it ends by returning that failure.
package store

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"os"
	"strings"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/search/words"
	"carryover/src/internal/store/sqlite"
)

// Store is an open database, for one goroutine at a time. Its methods read, or
// make a change of one statement, and can be used inside a transaction or outside.
type Store struct {
	db      *sqlite.DB
	stems   words.Stems
	ahead   lookahead
	now     func() time.Time
	machine string
	// gone has, by memory, the names that the checkout has lost.
	gone map[string][]string
	// unsaved says that a record has been written since the store was opened or backed up.
	unsaved bool
}

// Tx is a store inside Write. The changes that take several statements are its methods.
type Tx struct{ *Store }

// Options say how to open a store.
type Options struct {
	// Create, Wait, ShortLived and MaxMigrated are as in sqlite.Options.
	Create      bool
	Wait        time.Duration
	ShortLived  bool
	MaxMigrated int64
	// Personal says that it holds the memories for all projects.
	Personal bool
	// Now is the clock that dates corrections and removals; nil means the system's.
	Now func() time.Time
}

// Open opens the database at path, and migrates it if it is of an older format.
func Open(path string, opts Options) (*Store, error) {
	db, err := sqlite.Open(path, opts.withSchema())
	if err != nil {
		return nil, err
	}
	if opts.Now == nil {
		opts.Now = time.Now
	}
	return &Store{db: db, now: opts.Now}, nil
}

// Close ends the connection.
func (s *Store) Close() error { return s.db.Close() }

// Path is the database's file.
func (s *Store) Path() string { return s.db.Path }

// Version is the schema version.
func (s *Store) Version() (int, error) { return s.db.Version() }

// Write runs fn in one transaction: all of it is kept, or none. It fails
// inside another Write or Read; pass the Tx on instead.
func (s *Store) Write(fn func(tx *Tx) error) error {
	return s.db.Write(func() error { return fn(&Tx{Store: s}) })
}

// Rehearse runs fn as Write does, and then undoes it.
func (s *Store) Rehearse(fn func(tx *Tx) error) error {
	undo := errors.New("only a rehearsal")
	err := s.Write(func(tx *Tx) error { return cmp.Or(fn(tx), undo) })
	if errors.Is(err, undo) {
		return nil
	}
	return err
}

// WouldChange reports whether fn writes anything, and undoes what it writes.
func (s *Store) WouldChange(fn func(tx *Tx) error) (changes bool, err error) {
	err = s.Rehearse(func(tx *Tx) error {
		changes, err = s.db.Changes(func() error { return fn(tx) })
		return err
	})
	return changes, err
}

// Read runs fn against one snapshot.
func (s *Store) Read(fn func() error) error { return s.db.Read(fn) }

// Machine names this machine without giving its host name away.
func (s *Store) Machine() string {
	if s.machine == "" {
		host, _ := os.Hostname() // a machine without a name is still one machine
		name, _, _ := strings.Cut(strings.ToLower(host), ".")
		s.machine = memory.NewID("machine", name)
	}
	return s.machine
}

// value, column and has run a query, and keep its failure.
func value[T any](s *Store, query string, args ...any) T {
	v, err := sqlite.Value[T](s.db, query, args...)
	s.db.Keep(err)
	return v
}

func column[T any](s *Store, query string, args ...any) []T {
	all, err := sqlite.Column[T](s.db, query, args...)
	s.db.Keep(err)
	return all
}

func (s *Store) has(query string, args ...any) bool { return value[bool](s, query, args...) }

// hash keys a row by something that must not itself be stored.
func hash(parts ...string) int64 {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return int64(binary.BigEndian.Uint64(sum[:]))
}

// instant scans nanoseconds into a time in UTC.
type instant struct{ *time.Time }

func (i instant) Scan(value any) error {
	nanos, ok := value.(int64)
	if ok {
		*i.Time = time.Unix(0, nanos).UTC()
	}
	return nil
}

// lines splits a column that holds one item to a line.
func lines(column string) []string {
	if column == "" {
		return nil
	}
	return strings.Split(column, "\n")
}

// ExpectMuch readies the store for many large transactions.
func (s *Store) ExpectMuch() error { return s.db.ExpectMuch() }
