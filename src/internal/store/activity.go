package store

import (
	"strings"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/secret"
	"carryover/src/internal/store/sqlite"
)

// Entry is one injection as the ledger has it.
type Entry struct {
	At    time.Time
	Event string
	// Subagent is empty for the session's own window.
	Subagent string
	Chars    int
	items    string
}

// Items are the lines of the injection that the ledger knows by a key.
func (e Entry) Items() []Injected {
	var items []Injected
	for _, line := range lines(strings.TrimSuffix(e.items, "\n")) {
		items = append(items, readInjected(line))
	}
	return items
}

// Entries lists what a session of a project and its subagents were told, the oldest first.
func (s *Store) Entries(project, session string) ([]Entry, error) {
	const query = `SELECT at, event, substr(context, length(?2) + 2), chars, items FROM ledger
		WHERE (context = ?2 OR context > ?2 || '/' AND context < ?2 || '0') AND chars > 0 AND project = ?1 ORDER BY n`
	return sqlite.All(s.db, query, []any{project, secret.Redact(session)}, func(e *Entry) []any {
		return []any{instant{&e.At}, &e.Event, &e.Subagent, &e.Chars, &e.items}
	})
}

// ActiveSession is a session, and when it last did something.
type ActiveSession struct {
	ID   string    `json:"id"`
	Last time.Time `json:"last"`
	// Summary is empty if it has left none.
	Summary string `json:"summary"`
}

// ActiveSessions lists the sessions of a project that were last told something or left a summary, the latest first.
func (s *Store) ActiveSessions(project string, limit int) ([]ActiveSession, error) {
	const query = `SELECT session, max(at), max(text) FROM (
			SELECT substr(context, 1, instr(context || '/', '/') - 1) AS session, at, '' AS text FROM ledger
			WHERE context != '' AND chars > 0 AND project = ?1
			UNION ALL SELECT * FROM (
				SELECT session, seen, text FROM memories WHERE kind = 'summary' AND status = 'active' ORDER BY seen DESC LIMIT ?2)
		) WHERE session != '' GROUP BY session ORDER BY 2 DESC LIMIT ?2`
	return sqlite.All(s.db, query, []any{project, limit}, func(v *ActiveSession) []any {
		return []any{&v.ID, instant{&v.Last}, &v.Summary}
	})
}

// SessionsBetween counts the sessions with a summary that were under way in a span of time.
func (s *Store) SessionsBetween(from, to time.Time) (int, error) {
	const query = "SELECT count(*) FROM memories WHERE kind = 'summary' AND status = 'active' AND seen >= ? AND created < ?"
	return sqlite.Value[int](s.db, query, from.UnixNano(), to.UnixNano())
}

// Recurrent lists the rules and pitfalls that came up in several sessions, those of the most sessions first.
func (s *Store) Recurrent(limit int) ([]Row, error) {
	return s.rows(`WHERE kind IN ('preference', 'constraint', 'pitfall') AND sessions > 1 AND status != 'dismissed'
		ORDER BY sessions DESC, seen DESC LIMIT ?`, limit)
}

// ClaimsOf lists what a session said or proved, apart from its history, the oldest first.
func (s *Store) ClaimsOf(session string) ([]Row, error) {
	return s.rows(`WHERE gist != 0 AND n IN (SELECT n FROM sightings WHERE session = ?1 UNION SELECT n FROM memories WHERE session = ?1)
		ORDER BY created, n`, secret.Redact(session))
}

// LatestStatements lists, for each kind that can be a lasting one, the memories with a status that were seen last.
func (s *Store) LatestStatements(status memory.Status, perKind int) (all []Row, err error) {
	for _, kind := range memory.EntryKinds {
		all = append(all, s.load("WHERE kind = ? AND status = ? ORDER BY seen DESC LIMIT ?", string(kind), string(status), perKind)...)
	}
	return all, s.db.Err()
}
