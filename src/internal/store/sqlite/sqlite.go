// Package sqlite opens, migrates and checkpoints carryover's databases.
package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/mattn/go-sqlite3"
)

// walLimit is the size past which closing checkpoints the log. A process that
// opens an idle database must read its whole log, so the log is kept short;
// a checkpoint costs two fsyncs, so it is not done on every close.
const walLimit = 192 << 10

// Options say how to open a database.
type Options struct {
	// Migrations holds 001_name.sql, 002_name.sql and so on in its root. Their
	// number is the schema version.
	Migrations fs.FS
	// AfterMigration, if set, does what a version's script cannot, in the same transaction.
	AfterMigration func(db *DB, version int) error
	// Create makes a missing database; without it Open fails with fs.ErrNotExist.
	Create bool
	// Wait is how long to wait for another process's lock.
	Wait time.Duration
	// ShortLived says that the process exits right after Close, as a hook
	// does. Close then leaves a short log for the next process.
	ShortLived bool
	// MaxMigrated, unless 0, is the largest file that there is time to migrate.
	MaxMigrated int64
}

// DB is one connection to one database. It is for one goroutine at a time.
type DB struct {
	Path string

	pool  *sql.DB
	conn  *sql.Conn
	stmts map[string]*sql.Stmt
	opts  Options
	// failed is the failure that is being kept, and writing says that Write is under way.
	failed  error
	writing bool
}

// Open opens the database at path and brings its schema up to date.
func Open(path string, opts Options) (*DB, error) {
	if _, err := os.Stat(path); err != nil {
		if !opts.Create {
			return nil, err
		}
		if err := create(path, opts); err != nil {
			return nil, fmt.Errorf("creating %s: %w", path, err)
		}
	}
	db, err := connect(path, opts)
	if err == nil {
		if err = db.migrate(); err != nil {
			err = errors.Join(err, db.Close())
		}
	}
	if vanished(err) { // another process has just set it aside
		err = fs.ErrNotExist
	}
	if err != nil {
		return nil, fmt.Errorf("opening %s: %w", path, err)
	}
	if !opts.ShortLived {
		// The file may have been moved. This fails while another process has it open, and a later one tries again.
		_ = db.suitJournal()
	}
	return db, nil
}

// OpenTemporary opens an empty database that no other process can see, and that SQLite deletes when it is closed.
func OpenTemporary(opts Options) (*DB, error) {
	db, err := connect("", opts)
	if err != nil {
		return nil, err
	}
	if err := db.Write(func() error { return db.applyFrom(0) }); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func connect(path string, opts Options) (*DB, error) {
	dsn := fmt.Sprintf("file:%s?mode=rw&_mutex=no&_busy_timeout=%d&_sync=NORMAL&_secure_delete=on",
		(&url.URL{Path: filepath.ToSlash(path)}).EscapedPath(), opts.Wait.Milliseconds())
	pool, err := sql.Open("sqlite3", dsn)
	if err != nil {
		return nil, err
	}
	conn, err := pool.Conn(context.Background())
	if err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	return &DB{Path: path, pool: pool, conn: conn, stmts: map[string]*sql.Stmt{}, opts: opts}, nil
}

// ExpectMuch readies the connection for many large transactions: it keeps more pages, and moves the log into the file less often.
func (db *DB) ExpectMuch() error {
	return db.Script("PRAGMA cache_size = -49152; PRAGMA wal_autocheckpoint = 16384; PRAGMA temp_store = MEMORY")
}

// Close ends the connection. All committed work is in the log already.
func (db *DB) Close() error {
	if db.opts.ShortLived {
		info, err := os.Stat(db.Path + "-wal")
		if err != nil || info.Size() < walLimit {
			return nil //nolint:nilerr // no log means nothing to checkpoint
		}
	}
	// Readers and writers elsewhere make this fail, and a later close tries again.
	_ = db.Script("PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)")
	for _, stmt := range db.stmts {
		_ = stmt.Close()
	}
	return errors.Join(db.conn.Close(), db.pool.Close())
}

// Read runs fn against one snapshot of the database: the transaction's, if one is open.
func (db *DB) Read(fn func() error) error {
	if err := db.Script("SAVEPOINT snapshot"); err != nil {
		return err
	}
	defer func() { _ = db.Script("RELEASE snapshot") }() // fails only if SQLite has rolled back already
	return fn()
}

// Write runs fn in a transaction that holds the write lock from its start.
// Transactions do not nest: SQLite refuses to begin one inside another.
func (db *DB) Write(fn func() error) error {
	if err := db.Script("BEGIN IMMEDIATE"); err != nil {
		return err
	}
	db.writing = true
	committed := false
	defer func() {
		db.failed, db.writing = nil, false
		if !committed {
			_ = db.Script("ROLLBACK") // fails only if SQLite has rolled back already
		}
	}()
	err := fn()
	if db.failed != nil && !errors.Is(err, db.failed) {
		return db.failed
	}
	if err == nil {
		err = db.Script("COMMIT")
	}
	committed = err == nil
	return err
}

// Changes runs fn, and reports whether it wrote any row.
func (db *DB) Changes(fn func() error) (bool, error) {
	before, err := Value[int64](db, "SELECT total_changes()")
	if err := cmp.Or(err, fn()); err != nil {
		return false, err
	}
	return db.Has("SELECT 1 WHERE total_changes() > ?", before)
}

// Script runs statements that take no arguments.
func (db *DB) Script(statements string) error {
	if db.failed != nil {
		return db.Err()
	}
	_, err := db.conn.ExecContext(context.Background(), statements)
	return err
}

// Busy reports whether err says that another process holds the lock.
func Busy(err error) bool { return hasCode(err, sqlite3.ErrBusy, sqlite3.ErrLocked) }

// Damaged reports whether err says that the file is not a sound database.
func Damaged(err error) bool {
	return errors.Is(err, errUnsound) || hasCode(err, sqlite3.ErrCorrupt, sqlite3.ErrNotADB)
}

func hasCode(err error, a, b sqlite3.ErrNo) bool {
	e, ok := errors.AsType[sqlite3.Error](err)
	return ok && (e.Code == a || e.Code == b)
}

func vanished(err error) bool {
	e, ok := errors.AsType[sqlite3.Error](err)
	return ok && (e.Code == sqlite3.ErrCantOpen || e.Code == sqlite3.ErrIoErr) && errors.Is(e.SystemErrno, fs.ErrNotExist)
}

// Full reports whether err says that the disk has no room.
func Full(err error) bool {
	e, ok := errors.AsType[sqlite3.Error](err)
	return ok && (e.Code == sqlite3.ErrFull || e.SystemErrno == syscall.ENOSPC)
}

// ReadOnly reports whether err says that the database or its folder cannot be written.
func ReadOnly(err error) bool { return hasCode(err, sqlite3.ErrReadonly, sqlite3.ErrCantOpen) }
