// Package foreign reads other memory tools' SQLite databases without changing
// a byte of them.
package foreign

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"

	_ "carryover/src/internal/store/sqlite" // the driver
)

// Header is how every SQLite file starts.
const Header = "SQLite format 3\x00"

// Row is a record's values as text, by column. A column that a schema lacks reads as empty, so one reader serves every version.
type Row map[string]string

// First is the first of the columns that is filled. They are what one column has been called over the versions.
func (r Row) First(columns ...string) (value string) {
	for _, column := range columns {
		value = cmp.Or(value, r[column])
	}
	return value
}

// Table is the content of one table. One that is missing has no columns and no rows.
type Table struct {
	Columns []string
	Rows    []Row
}

// Has reports whether the table has that column.
func (t Table) Has(column string) bool { return slices.Contains(t.Columns, column) }

// Read takes the named tables from one snapshot of the database at path, together with its write-ahead log.
func Read(path string, names ...string) (map[string]Table, error) {
	path, err := filepath.EvalSymlinks(path) // the log lies beside the real file
	if err != nil {
		return nil, err
	}
	// Even a read-only connection creates and writes the log and its index,
	// unless it is told not to in the way that fits the files present.
	switch {
	case !exists(path + "-wal"):
		return read(path, "mode=ro&immutable=1", names)
	case exists(path + "-shm"):
		return read(path, "mode=ro&readonly_shm=1&_busy_timeout=5000", names)
	}
	scratch, err := os.MkdirTemp("", "carryover-import-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	aside := filepath.Join(scratch, "copy.db")
	if err := errors.Join(copyFile(path, aside), copyFile(path+"-wal", aside+"-wal")); err != nil {
		return nil, fmt.Errorf("copy it with its log: %w", err)
	}
	return read(aside, "mode=ro", names)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	return atomic.WriteFile(to, source)
}

func read(path, options string, names []string) (map[string]Table, error) {
	address := url.URL{Path: filepath.ToSlash(path)}
	pool, err := sql.Open("sqlite3", "file:"+address.EscapedPath()+"?"+options)
	if err != nil {
		return nil, fmt.Errorf("open it: %w", err)
	}
	defer pool.Close()
	tx, err := pool.Begin()
	if err != nil {
		return nil, fmt.Errorf("start reading: %w", err)
	}
	defer tx.Rollback() //nolint:errcheck // nothing was written
	tables := map[string]Table{}
	for _, name := range names {
		tables[name], err = readTable(tx, name)
		if err != nil {
			return nil, fmt.Errorf("table %s: %w", name, err)
		}
	}
	return tables, nil
}

func readTable(tx *sql.Tx, name string) (t Table, err error) {
	var stored bool // a view or a virtual table would run the file's own SQL
	err = tx.QueryRow("SELECT count(*) > 0 FROM sqlite_master WHERE type = 'table' AND rootpage > 0 AND name = ?", name).Scan(&stored)
	if !stored {
		return t, err
	}
	rows, err := tx.Query("SELECT * FROM " + name + " ORDER BY rowid")
	if err != nil {
		return t, err
	}
	defer rows.Close()
	t.Columns, err = rows.Columns()
	values := make([]any, len(t.Columns))
	for i := range values {
		values[i] = new(sql.NullString)
	}
	for err == nil && rows.Next() {
		err = rows.Scan(values...)
		row := Row{}
		for i, column := range t.Columns {
			row[column] = values[i].(*sql.NullString).String
		}
		t.Rows = append(t.Rows, row)
	}
	return t, errors.Join(err, rows.Err())
}
