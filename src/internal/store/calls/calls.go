// Package calls is the account of calls to a model. It is one database for all
// projects, since the daily cap covers them all, and holds none of their text.
package calls

import (
	"database/sql"
	"embed"
	"errors"
	"io/fs"
	"time"

	"carryover/src/internal/secret"
	"carryover/src/internal/store/sqlite"
)

//go:embed migrations/*.sql
var migrationFiles embed.FS

// ErrCap says that the day's calls are used up.
var ErrCap = errors.New("the daily cap on model calls is reached")

// Account is the open database.
type Account struct{ db *sqlite.DB }

// Open opens the account at path. Unless it is to be created, a missing one is fs.ErrNotExist.
func Open(path string, create bool, now time.Time) (*Account, error) {
	opts := sqlite.Options{Create: create, Wait: 10 * time.Second}
	opts.Migrations, _ = fs.Sub(migrationFiles, "migrations")
	db, err := sqlite.Open(path, opts)
	if create && sqlite.Damaged(err) {
		if _, err = sqlite.SetAside(path, opts, now); err == nil {
			db, err = sqlite.Open(path, opts)
		}
	}
	if err != nil {
		return nil, err
	}
	return &Account{db}, nil
}

// Close ends the connection.
func (a *Account) Close() error { return a.db.Close() }

// Midnight is the start of now's day, in now's time zone.
func Midnight(now time.Time) time.Time {
	year, month, day := now.Date()
	return time.Date(year, month, day, 0, 0, 0, 0, now.Location())
}

// Reserve counts a call before it is made, so that one which ends in a crash
// counts too. It returns the call's number, or ErrCap.
func (a *Account) Reserve(now time.Time, project, model string, daily int) (n int64, err error) {
	day := Midnight(now)
	err = a.db.Write(func() error {
		allowed, err := a.db.Get(`INSERT INTO calls (at, project, model)
			SELECT ?, ?, ? WHERE (SELECT count(*) FROM calls WHERE at >= ? AND at < ?) < ? RETURNING n`,
			[]any{now.Unix(), project, secret.Redact(model), day.Unix(), day.AddDate(0, 0, 1).Unix(), daily}, &n)
		if err == nil && !allowed {
			return ErrCap
		}
		return err
	})
	return n, err
}

// Use is what calls consumed, and how many items of their answers passed the check.
type Use struct {
	InputTokens  int     `json:"input_tokens"`
	OutputTokens int     `json:"output_tokens"`
	CostUSD      float64 `json:"cost_usd"`
	Kept         int     `json:"items_kept"`
	Dropped      int     `json:"items_dropped"`
}

// Settle records how a reserved call went. failure is empty for a success.
func (a *Account) Settle(n int64, u Use, failure string) error {
	_, err := a.db.Exec("UPDATE calls SET input_tokens = ?, output_tokens = ?, cost = ?, kept = ?, dropped = ?, failure = ? WHERE n = ?",
		u.InputTokens, u.OutputTokens, u.CostUSD, u.Kept, u.Dropped, secret.Redact(failure), n)
	return err
}

// Day sums one day's calls.
type Day struct {
	Date     string `json:"date"`
	Calls    int    `json:"calls"`
	Failures int    `json:"failures"`
	Use
}

// Days sums the calls since a time by the days of its zone, oldest first. An
// empty project means all.
func (a *Account) Days(project string, since time.Time) ([]Day, error) {
	days := []Day{}
	err := a.db.Each(`SELECT at, failure != '', input_tokens, output_tokens, cost, kept, dropped FROM calls
		WHERE at >= ?1 AND ?2 IN ('', project) ORDER BY at`, []any{since.Unix(), project}, func(rows *sql.Rows) error {
		var at int64
		var failed int
		var u Use
		err := rows.Scan(&at, &failed, &u.InputTokens, &u.OutputTokens, &u.CostUSD, &u.Kept, &u.Dropped)
		if date := time.Unix(at, 0).In(since.Location()).Format(time.DateOnly); len(days) == 0 || days[len(days)-1].Date != date {
			days = append(days, Day{Date: date})
		}
		d := &days[len(days)-1]
		d.Calls, d.Failures = d.Calls+1, d.Failures+failed
		d.Use = Use{d.InputTokens + u.InputTokens, d.OutputTokens + u.OutputTokens, d.CostUSD + u.CostUSD, d.Kept + u.Kept, d.Dropped + u.Dropped}
		return err
	})
	return days, err
}

// Failure is a call that went wrong.
type Failure struct {
	At      time.Time `json:"at"`
	Message string    `json:"message"`
}

// LastFailure is the latest in any project; zero if there is none.
func (a *Account) LastFailure() (f Failure, err error) {
	var at int64
	found, err := a.db.Get("SELECT at, failure FROM calls WHERE failure != '' ORDER BY n DESC LIMIT 1", nil, &at, &f.Message)
	if found {
		f.At = time.Unix(at, 0).UTC()
	}
	return f, err
}
