// Package sqlite opens, migrates and checkpoints carryover's databases.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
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
	committed := false
	defer func() {
		if !committed {
			_ = db.Script("ROLLBACK") // fails only if SQLite has rolled back already
		}
	}()
	if err := fn(); err != nil {
		return err
	}
	if err := db.Script("COMMIT"); err != nil {
		return err
	}
	committed = true
	return nil
}

// Changes runs fn, and reports whether it wrote any row.
func (db *DB) Changes(fn func() error) (bool, error) {
	var before, after int64
	if _, err := db.Get("SELECT total_changes()", nil, &before); err != nil {
		return false, err
	}
	if err := fn(); err != nil {
		return false, err
	}
	_, err := db.Get("SELECT total_changes()", nil, &after)
	return after > before, err
}

// Script runs statements that take no arguments.
func (db *DB) Script(statements string) error {
	_, err := db.conn.ExecContext(context.Background(), statements)
	return err
}

// prepare writes each parameter as +?. SQLite plans a statement anew at every
// run if a bare one is a limit or is compared with an indexed column.
func (db *DB) prepare(query string) (*sql.Stmt, error) {
	stmt := db.stmts[query]
	if stmt != nil {
		return stmt, nil
	}
	stmt, err := db.conn.PrepareContext(context.Background(), strings.ReplaceAll(query, "?", "+?"))
	if err == nil {
		db.stmts[query] = stmt
	}
	return stmt, err
}

// Exec runs one statement and returns how many rows it changed.
func (db *DB) Exec(query string, args ...any) (int64, error) {
	stmt, err := db.prepare(query)
	if err != nil {
		return 0, err
	}
	result, err := stmt.Exec(args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// Run is Exec for when the number of rows does not matter.
func (db *DB) Run(query string, args ...any) error {
	_, err := db.Exec(query, args...)
	return err
}

// Insert runs an INSERT and returns the number of its row.
func (db *DB) Insert(query string, args ...any) (int64, error) {
	stmt, err := db.prepare(query)
	if err != nil {
		return 0, err
	}
	result, err := stmt.Exec(args...)
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

// Get scans the first row of a query into dest, and reports whether there was one.
func (db *DB) Get(query string, args []any, dest ...any) (bool, error) {
	stmt, err := db.prepare(query)
	if err != nil {
		return false, err
	}
	err = stmt.QueryRow(args...).Scan(dest...)
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	}
	return err == nil, err
}

// Each calls fn for every row of a query. fn must not run the same query.
func (db *DB) Each(query string, args []any, fn func(*sql.Rows) error) error {
	stmt, err := db.prepare(query)
	if err != nil {
		return err
	}
	rows, err := stmt.Query(args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := fn(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// All collects a query's rows, each scanned into the fields that dest names.
func All[T any](db *DB, query string, args []any, dest func(*T) []any) ([]T, error) {
	var all []T
	err := db.Each(query, args, func(rows *sql.Rows) error {
		var v T
		err := rows.Scan(dest(&v)...)
		all = append(all, v)
		return err
	})
	return all, err
}

// Column collects a query's single column.
func Column[T any](db *DB, query string, args ...any) ([]T, error) {
	return All(db, query, args, func(v *T) []any { return []any{v} })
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
