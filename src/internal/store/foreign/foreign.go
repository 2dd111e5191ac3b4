// Package foreign reads other memory tools' SQLite databases without changing
// a byte of them.
package foreign

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	_ "carryover/src/internal/store/sqlite" // the driver, with its build checks
)

// Header is how every SQLite file starts.
const Header = "SQLite format 3\x00"

// DB is one snapshot of another tool's database.
type DB struct {
	pool    *sql.DB
	tx      *sql.Tx
	columns map[string][]string // by table
	scratch string
}

// Open reads the database at path together with its write-ahead log.
func Open(path string) (*DB, error) {
	db := &DB{columns: map[string][]string{}}
	if err := db.open(path); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func (db *DB) open(path string) error {
	path, err := filepath.EvalSymlinks(path) // the log lies beside the real file
	if err != nil {
		return err
	}
	// Even a read-only connection creates and writes the log and its index,
	// unless it is told not to in the way that fits the files present.
	options := "mode=ro&readonly_shm=1&_busy_timeout=5000"
	switch {
	case !exists(path + "-wal"):
		options = "mode=ro&immutable=1"
	case !exists(path + "-shm"):
		options = "mode=ro"
		path, err = db.copyAside(path)
		if err != nil {
			return fmt.Errorf("copy it with its log: %w", err)
		}
	}
	address := url.URL{Path: filepath.ToSlash(path)}
	db.pool, err = sql.Open("sqlite3", "file:"+address.EscapedPath()+"?"+options)
	if err != nil {
		return fmt.Errorf("open it: %w", err)
	}
	db.tx, err = db.pool.Begin()
	if err != nil {
		return fmt.Errorf("start reading: %w", err)
	}
	var table, column string
	return db.each(`SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c
		WHERE t.type = 'table' AND t.rootpage > 0`, []any{&table, &column}, func() {
		db.columns[table] = append(db.columns[table], column)
	})
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (db *DB) copyAside(path string) (aside string, err error) {
	db.scratch, err = os.MkdirTemp("", "carryover-import-")
	if err != nil {
		return "", err
	}
	aside = filepath.Join(db.scratch, "copy.db")
	return aside, errors.Join(copyFile(path, aside), copyFile(path+"-wal", aside+"-wal"))
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	return atomic.WriteFile(to, source)
}

// Close ends the snapshot.
func (db *DB) Close() error {
	var errs []error
	if db.tx != nil {
		errs = append(errs, db.tx.Rollback())
	}
	if db.pool != nil {
		errs = append(errs, db.pool.Close())
	}
	return errors.Join(append(errs, os.RemoveAll(db.scratch))...)
}

func (db *DB) has(table, column string) bool { return slices.Contains(db.columns[table], column) }

func (db *DB) each(query string, dest []any, fn func()) error {
	rows, err := db.tx.Query(query)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(dest...); err != nil {
			return err
		}
		fn()
	}
	return rows.Err()
}

// field binds a column to a Go value. names lists what the column has been
// called over the versions, newest first; the first that is filled counts.
type field struct {
	names string
	dest  any
}

// collect appends a table's rows to all, scanning each through row. A missing
// table has no rows and a missing column is empty, so that one reader serves
// every version of a schema.
func collect[T any](db *DB, table string, all *[]T, row *T, fields []field) error {
	if db.columns[table] == nil {
		return nil
	}
	var selected []string
	var dest []any
	for _, f := range fields {
		expression := "coalesce(NULL"
		for name := range strings.FieldsSeq(f.names) {
			if db.has(table, name) {
				expression += ", nullif(" + name + ", '')"
			}
		}
		selected = append(selected, expression+", '')")
		dest = append(dest, f.dest)
	}
	return db.each("SELECT "+strings.Join(selected, ", ")+" FROM "+table+" ORDER BY rowid", dest, func() { *all = append(*all, *row) })
}
