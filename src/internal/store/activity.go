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

// TurnsSince lists the session and the time of each turn from a time on, the oldest first.
func (s *Store) TurnsSince(from time.Time) ([]memory.Sighting, error) {
	const query = "SELECT session, created FROM memories WHERE kind IN ('episode', 'summary') AND created >= ? ORDER BY created"
	return sqlite.All(s.db, query, []any{from.UnixNano()}, func(v *memory.Sighting) []any { return []any{&v.SessionID, instant{&v.At}} })
}

// Use says when hooks have run in a project: since a time, and in the sessions that the ledger still names.
type Use struct {
	since    time.Time
	sessions map[string]bool
}

// Covers reports whether memory was in use on an occasion.
func (u Use) Covers(v memory.Sighting) bool {
	return u.sessions[v.SessionID] || !u.since.IsZero() && !v.At.Before(u.since)
}

// Use reads from the ledger when memory has been in use.
func (s *Store) Use() (Use, error) {
	u := Use{sessions: map[string]bool{}}
	for _, context := range column[string](s, "SELECT DISTINCT context FROM ledger WHERE context != ''") {
		u.sessions[context] = true
	}
	_, err := s.db.Get("SELECT at FROM ledger ORDER BY at LIMIT 1", nil, instant{&u.since})
	return u, err
}

// Recurrent lists the rules, the pitfalls and what the user had remembered, if they came up again, those of the most sessions first.
func (s *Store) Recurrent(limit int) ([]Row, error) {
	return s.rows(`WHERE (kind IN ('preference', 'constraint', 'pitfall') OR kind IN `+entryKinds+` AND source = 'user')
		AND count > 1 AND sessions > 0 AND status != 'dismissed' ORDER BY sessions DESC, seen DESC LIMIT ?`, limit)
}

// ClaimsOf lists what a session said or proved, apart from its history, the oldest first.
func (s *Store) ClaimsOf(session string) ([]Row, error) {
	return s.rows(`WHERE gist != 0 AND n IN (SELECT n FROM sightings WHERE session = ?1 UNION SELECT n FROM memories WHERE session = ?1)
		ORDER BY created, n`, secret.Redact(session))
}

// LatestStatements lists, for each kind that can be a lasting one, the memories with a status that were seen last.
func (s *Store) LatestStatements(status memory.Status, perKind int) (all []Row, err error) {
	for _, kind := range memory.EntryKinds {
		where, args := s.where(Filter{Kinds: []memory.Kind{kind}, Status: status})
		all = append(all, s.load("WHERE "+where+" ORDER BY seen DESC LIMIT ?", append(args, perKind)...)...)
	}
	return all, s.db.Err()
}
