// Package calls is the account of calls to a model. It is one database for all
// projects, since the daily cap covers them all, and holds none of their text.
package calls

import (
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"carryover/src/internal/secret"
	"carryover/src/internal/store/sqlite"
)

//go:embed migrations/*.sql
var migrationFiles embed.FS

// Wait says that no call may be made for now.
type Wait struct {
	Why   string
	Until time.Time
}

func (w *Wait) Error() string {
	return w.Why + "; calls go on at " + w.Until.Format("2006-01-02 15:04")
}

// Account is the open database.
type Account struct{ db *sqlite.DB }

// Open opens the account at path. Unless it is to be created, a missing one is fs.ErrNotExist.
func Open(path string, create bool, now time.Time) (*Account, error) {
	opts := sqlite.Options{Create: create, Wait: 10 * time.Second}
	opts.Migrations, _ = fs.Sub(migrationFiles, "migrations")
	db, err := sqlite.Open(path, opts)
	if create && sqlite.Damaged(err) {
		_, err = sqlite.SetAside(path, opts, now)
		if err == nil {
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
// counts too. It returns the call's number, or a *Wait. A model is named as in "claude/sonnet".
func (a *Account) Reserve(now time.Time, project, model string, daily int) (n int64, err error) {
	day := Midnight(now)
	provider, _, _ := strings.Cut(secret.Redact(model), "/")
	err = a.db.Write(func() error {
		// Calls overlap, so the one that met a limit need not be the last.
		const longestPause = "SELECT coalesce(max(pause), 0) FROM calls WHERE instr(model || '/', ? || '/') = 1"
		pause, err := sqlite.Value[int64](a.db, longestPause, provider)
		if err != nil {
			return fmt.Errorf("look up whether calls to %s are paused: %w", provider, err)
		}
		until := time.UnixMilli(pause).In(now.Location())
		if until.After(now) {
			return &Wait{model + " is limiting requests", until}
		}
		allowed, err := a.db.Get(`INSERT INTO calls (at, project, model)
			SELECT ?, ?, ? WHERE (SELECT count(*) FROM calls WHERE at >= ? AND at < ?) < ? RETURNING n`,
			[]any{now.Unix(), project, secret.Redact(model), day.Unix(), day.AddDate(0, 0, 1).Unix(), daily}, &n)
		if err == nil && !allowed {
			return &Wait{fmt.Sprintf("the daily cap of %d (summarizer.daily_calls) is reached", daily), day.AddDate(0, 0, 1)}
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

// Outcome is how a call went.
type Outcome struct {
	Use
	Failure string
	// Pause holds back every project's calls to this provider until then, since its models share their limits.
	Pause time.Time
}

// Finish records the outcome of a reserved call.
func (a *Account) Finish(n int64, o Outcome) error {
	return a.db.Run(`UPDATE calls SET input_tokens = ?, output_tokens = ?, cost = ?, kept = ?, dropped = ?, failure = ?, pause = ?
		WHERE n = ?`,
		o.InputTokens, o.OutputTokens, o.CostUSD, o.Kept, o.Dropped, secret.Redact(o.Failure), o.Pause.UnixMilli(), n)
}

// Day sums one day's calls.
type Day struct {
	Date     string `json:"date,omitempty"`
	Calls    int    `json:"calls"`
	Failures int    `json:"failures"`
	Use
}

// Add counts another day's calls in.
func (d *Day) Add(o Day) {
	d.Calls += o.Calls
	d.Failures += o.Failures
	d.InputTokens += o.InputTokens
	d.OutputTokens += o.OutputTokens
	d.CostUSD += o.CostUSD
	d.Kept += o.Kept
	d.Dropped += o.Dropped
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
		date := time.Unix(at, 0).In(since.Location()).Format(time.DateOnly)
		if len(days) == 0 || days[len(days)-1].Date != date {
			days = append(days, Day{Date: date})
		}
		days[len(days)-1].Add(Day{Calls: 1, Failures: failed, Use: u})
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
