//go:build unix

package tests

import (
	"context"
	"database/sql"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"carryover/src/internal/worker/queue"
	"carryover/src/internal/worker/status"
)

// What the tests of survival share: ways to look behind the binary's back, and to get in its way.

// ruleMachine is a machine on which no model is ever looked for.
func ruleMachine(t *testing.T, env ...string) *machine {
	t.Helper()
	return newMachine(t, append([]string{"CARRYOVER_SUMMARIZER=none"}, env...)...)
}

// state is the status, less the problem that these tests run hooks without installing them.
func (m *machine) state() status.Status {
	m.t.Helper()
	s := jsonOf[status.Status](m, "status")
	s.Problems = slices.DeleteFunc(s.Problems, func(problem string) bool { return strings.HasPrefix(problem, "No hooks are installed") })
	return s
}

// wantKept fails unless exactly one memory of the kind holds each part.
func (m *machine) wantKept(kind string, parts ...string) {
	m.t.Helper()
	texts := textsOf(m.list("--kind", kind))
	for _, part := range parts {
		if n := len(slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return !strings.Contains(text, part) })); n != 1 {
			m.t.Errorf("%d memories of the kind %s hold %q, among %q", n, kind, part, texts)
		}
	}
}

// connectTo opens a database as any other program would; done closes it.
func connectTo(t *testing.T, path string) (conn *sql.Conn, done func()) {
	t.Helper()
	pool, err := sql.Open("sqlite3", "file:"+path+"?mode=rw&_busy_timeout=30000")
	must(t, err)
	conn, err = pool.Conn(context.Background())
	must(t, err)
	return conn, func() { _, _ = conn.Close(), pool.Close() }
}

// askSQL runs one statement, and returns the first column of its rows.
func askSQL(t *testing.T, path, statement string) string {
	t.Helper()
	conn, done := connectTo(t, path)
	defer done()
	rows, err := conn.QueryContext(context.Background(), statement)
	must(t, err)
	defer rows.Close()
	var values []string
	for rows.Next() {
		var value string
		must(t, rows.Scan(&value))
		values = append(values, value)
	}
	must(t, rows.Err())
	return strings.Join(values, "\n")
}

// lockDatabase holds the write lock until release is called.
func lockDatabase(t *testing.T, path string) (release func()) {
	t.Helper()
	conn, done := connectTo(t, path)
	t.Cleanup(done)
	_, err := conn.ExecContext(context.Background(), "BEGIN EXCLUSIVE")
	must(t, err)
	return done
}

// holdLane keeps hooks from starting a lane's worker, by posing as one.
func (m *machine) holdLane(lane queue.Lane) *flock.Flock {
	m.t.Helper()
	must(m.t, os.MkdirAll(m.data("queue", string(lane)), 0o700))
	lock := flock.New(m.data("queue", string(lane), "lock"))
	must(m.t, lock.Lock())
	m.t.Cleanup(func() { _ = lock.Unlock() })
	return lock
}

// homeFiles lists the files below the home folder whose names match.
func (m *machine) homeFiles(pattern string) (paths []string) {
	m.t.Helper()
	for _, name := range filesUnder(m.t, m.home) {
		if ok, _ := filepath.Match(pattern, filepath.Base(name)); ok {
			paths = append(paths, filepath.Join(m.home, name))
		}
	}
	return paths
}

// wantSound checks every database and backup from end to end.
func (m *machine) wantSound() {
	m.t.Helper()
	databases := m.homeFiles("*.db")
	for _, path := range databases {
		if verdict := askSQL(m.t, path, "PRAGMA integrity_check"); verdict != "ok" {
			m.t.Fatalf("%s: %s", path, verdict)
		}
	}
	if aside := m.homeFiles("*.damaged-*"); len(aside) > 0 || len(databases) == 0 {
		m.t.Fatalf("there are %d databases, and these were set aside: %q", len(databases), aside)
	}
}

func backdate(t *testing.T, path string, by time.Duration) {
	t.Helper()
	must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-by)))
}

// heard runs a session's events, and returns all that the user is told besides routine.
func (m *machine) heard(id string) (messages []string) {
	m.t.Helper()
	s := m.with("CARRYOVER_SILENT=1").session(id)
	note := func(a answer) {
		if a.message != "" {
			messages = append(messages, a.message)
		}
	}
	note(s.hook("session-start", fields{"source": "startup"}))
	for _, part := range []string{"invoice", "refund"} {
		prompt := "Are prices in whole cents in the " + part + " of " + id
		note(s.hook("user-prompt-submit", fields{"prompt": prompt}))
		note(s.hook("post-tool-use", ranBash(id+part, "go test ./"+part, goPasses)))
		note(s.prompt(prompt).reply("They are now rounded half to even.").stop())
	}
	note(s.hook("session-end", nil))
	return messages
}

func wantToldOnce(t *testing.T, messages []string, about string) {
	t.Helper()
	if len(messages) != 1 || strings.Count(messages[0], about) != 1 {
		t.Errorf("the user should hear of %q once, and heard %q", about, messages)
	}
}
