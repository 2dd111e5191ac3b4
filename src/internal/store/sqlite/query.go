package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/mattn/go-sqlite3"
)

// use hands fn a query's prepared statement. A failure says which table was being read or changed.
func (db *DB) use(query string, fn func(*sql.Stmt) error) (err error) {
	if db.failed != nil {
		return db.Err()
	}
	stmt := db.stmts[query]
	if stmt == nil {
		// Each parameter is written +?. SQLite plans a statement anew at every run if a bare one is a limit or meets an index.
		stmt, err = db.conn.PrepareContext(context.Background(), strings.ReplaceAll(query, "?", "+?"))
	}
	if err == nil {
		db.stmts[query] = stmt
		err = fn(stmt)
	}
	if _, ofSQLite := err.(sqlite3.Error); ofSQLite { //nolint:errorlint // one that is wrapped has named its step
		return fmt.Errorf("%s: %w", stepOf(query), err)
	}
	return err
}

// stepOf words what a query does.
func stepOf(query string) string {
	words := strings.Fields(query)
	verb := "change "
	if words[0] == "SELECT" || words[0] == "WITH" || words[0] == "PRAGMA" {
		verb = "read "
	}
	for i, name := range words[1:] {
		afterKeyword := words[i] == "FROM" || words[i] == "INTO" || words[i] == "UPDATE"
		if afterKeyword && name[0] >= 'a' && !strings.Contains(name, "(") {
			return verb + "the table " + strings.TrimRight(name, "),")
		}
	}
	return verb + "the database"
}

func (db *DB) exec(query string, args []any, figure func(sql.Result) (int64, error)) (n int64, err error) {
	err = db.use(query, func(stmt *sql.Stmt) error {
		result, err := stmt.Exec(args...)
		if err == nil {
			n, err = figure(result)
		}
		return err
	})
	return n, err
}

// Exec runs one statement and returns how many rows it changed.
func (db *DB) Exec(query string, args ...any) (int64, error) {
	return db.exec(query, args, sql.Result.RowsAffected)
}

// Insert runs an INSERT and returns the number of its row.
func (db *DB) Insert(query string, args ...any) (int64, error) {
	return db.exec(query, args, sql.Result.LastInsertId)
}

// Run is Exec for when the number of rows does not matter.
func (db *DB) Run(query string, args ...any) error {
	_, err := db.Exec(query, args...)
	return err
}

// Do is Run for a step among several, whose failure is kept.
func (db *DB) Do(query string, args ...any) { db.Keep(db.Run(query, args...)) }

// Keep notes the failure of one step among several. No statement runs while one is kept, so nothing is written
// on the strength of a read that failed.
func (db *DB) Keep(err error) { db.failed = cmp.Or(db.failed, err) }

// Err hands over the failure that is kept, if any. Inside Write it stays, and the whole transaction is undone.
func (db *DB) Err() error {
	err := db.failed
	if !db.writing {
		db.failed = nil
	}
	return err
}

// Get scans the first row of a query into dest, and reports whether there was one.
func (db *DB) Get(query string, args []any, dest ...any) (bool, error) {
	err := db.use(query, func(stmt *sql.Stmt) error { return stmt.QueryRow(args...).Scan(dest...) })
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	}
	return err == nil, err
}

// Has reports whether a query for one column finds a row.
func (db *DB) Has(query string, args ...any) (bool, error) { return db.Get(query, args, new(any)) }

// Value is the single column of a query's first row, or zero if there is none.
func Value[T any](db *DB, query string, args ...any) (value T, err error) {
	_, err = db.Get(query, args, &value)
	return value, err
}

// Each calls fn for every row of a query. fn must not run the same query.
func (db *DB) Each(query string, args []any, fn func(*sql.Rows) error) error {
	return db.use(query, func(stmt *sql.Stmt) error {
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
	})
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

// Numbers runs a query that yields one group_concat of row numbers. Crossing
// from C into Go once, not once a row, is several times faster.
func (db *DB) Numbers(query string, args ...any) ([]int64, error) {
	var joined []byte
	_, err := db.Get(query, args, &joined)
	if err != nil || len(joined) == 0 {
		return nil, err
	}
	all := make([]int64, 1, len(joined)/4+1)
	for _, c := range joined {
		if c == ',' {
			all = append(all, 0)
		} else {
			all[len(all)-1] = all[len(all)-1]*10 + int64(c-'0')
		}
	}
	return all, nil
}

// Array writes numbers as an argument for json_each, so that one statement serves any length.
func Array[N ~int64](ns []N) string {
	list := []byte{'['}
	for _, n := range ns {
		list = append(strconv.AppendInt(list, int64(n), 10), ',')
	}
	return strings.TrimSuffix(string(list), ",") + "]"
}

// Containing is a GLOB pattern for the texts that have part in them, in any letter case. LIKE knows the cases of ASCII alone.
func Containing(part string) string {
	var pattern strings.Builder
	for _, r := range part {
		cases := string(r)
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			cases += string(other)
		}
		if cases != string(r) || strings.ContainsRune("*?[", r) {
			cases = "[" + cases + "]"
		}
		pattern.WriteString(cases)
	}
	return "*" + pattern.String() + "*"
}
