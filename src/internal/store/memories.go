package store

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/shell"
	"carryover/src/internal/store/sqlite"
)

// ErrNotFound says that no memory has the id asked for.
var ErrNotFound = errors.New("no memory has that id")

// Row is a memory with its place in this store.
type Row struct {
	memory.Memory
	N int64
	// Key is the second name of its records, and Rivals counts the user's wordings that lost to its own.
	Key    string
	Rivals int
	// Narrow marks a one-off variant of a command.
	Narrow bool
	// Anchored says that one of its files was seen to exist on this machine.
	Anchored bool
}

// readColumns are what scanRow reads.
const readColumns = `n, narrow, anchored, id, kind, status, source, created, zone, seen, count, sessions, updated, machine, agent, rules,
	edited, pinned, verified, session, branch, commit_hash, message_id, superseded_by, stale_reason || stale_here, shared_file,
	cue_command, cue_error, cue_actions, files, text, quote,
	always, last_day, only_branch, personal, kept, contradicts, cue_words, cue_commands, cue_errors, key, rivals`

func scanRow(rows *sql.Rows) (Row, error) {
	var r Row
	var zone int
	var actions, files, phrases, commands, errorTexts string
	err := rows.Scan(&r.N, &r.Narrow, &r.Anchored, &r.ID, (*string)(&r.Kind), (*string)(&r.Status), (*string)(&r.Source),
		instant{&r.CreatedAt}, &zone, instant{&r.LastSeen}, &r.Count, &r.Sessions, instant{&r.UpdatedAt}, &r.Machine, &r.Agent, &r.Rules,
		&r.Edited, &r.Pinned, &r.Verified, &r.SessionID, &r.Evidence.Branch, &r.Evidence.Commit, &r.Evidence.MessageID,
		&r.SupersededBy, &r.StaleReason, &r.SharedFile,
		&r.Cues.Command, &r.Cues.Error, &actions, &files, &r.Text, &r.Evidence.Quote,
		&r.Always, &r.Until, &r.Branch, &r.Personal, &r.Kept, &r.Contradicts, &phrases, &commands, &errorTexts, &r.Key, &r.Rivals)
	if zone != 0 {
		r.CreatedAt = r.CreatedAt.In(time.FixedZone("", zone))
	}
	r.Cues.Actions = lines(actions)
	r.Cues.Words = lines(phrases)
	r.Cues.Commands = lines(commands)
	r.Cues.Errors = lines(errorTexts)
	r.Files = lines(files)
	if r.Files == nil {
		r.Files = []string{} // JSON shows an empty list
	}
	return r, err
}

// each visits the memories that clauses, the SQL after the table's name, select.
func (s *Store) each(clauses string, args []any, visit func(Row) error) error {
	return s.db.Each("SELECT "+readColumns+" FROM memories "+clauses, args, func(rows *sql.Rows) error {
		r, err := scanRow(rows)
		if err != nil {
			return err
		}
		return visit(s.withGone(r))
	})
}

func (s *Store) rows(clauses string, args ...any) ([]Row, error) {
	return s.appendRows(nil, clauses, args)
}

func (s *Store) appendRows(all []Row, clauses string, args []any) ([]Row, error) {
	err := s.each(clauses, args, func(r Row) error {
		all = append(all, r)
		return nil
	})
	return all, err
}

// Get finds a memory by its id, or by the id of one that became part of it.
func (s *Store) Get(id string) (Row, error) {
	r, found := s.find(id)
	if err := s.db.Err(); err != nil || found {
		return r, err
	}
	return Row{}, fmt.Errorf("%w: %s", ErrNotFound, memory.Clip(memory.OneLine(id), 80))
}

func (s *Store) find(id string) (r Row, found bool) {
	// Most ids that learning asks for are new, and a query for one column says so at a fraction of the cost.
	n := value[int64](s, "SELECT n FROM memories WHERE id = coalesce((SELECT target FROM aliases WHERE id = ?1), ?1)", id)
	if n == 0 {
		return Row{}, false
	}
	rows := s.load("WHERE n = ?", n)
	if len(rows) == 0 {
		return Row{}, false
	}
	return rows[0], true
}

// load is rows, and keeps its failure.
func (s *Store) load(clauses string, args ...any) []Row {
	rows, err := s.rows(clauses, args...)
	s.db.Keep(err)
	return rows
}

// Load fetches memories by their numbers, in no order.
func (s *Store) Load(ns []int64) ([]Row, error) {
	if len(ns) == 0 {
		return nil, nil
	}
	room := make([]Row, 0, len(ns)) // rows are large, and a hook pays for each page that it touches
	return s.appendRows(room, "WHERE n IN (SELECT value FROM json_each(?))", []any{sqlite.Array(ns)})
}

// SetStaleHere makes an active memory stale on this machine, for one of
// package memory's reasons. An empty reason makes it active again.
func (s *Store) SetStaleHere(id, reason string) error {
	return s.db.Run(`UPDATE memories SET stale_here = ?1, stale_reason = '', status = iif(?1 = '', 'active', 'stale')
		WHERE id = ?2 AND status_everywhere = 'active'`, reason, id)
}

// writeRow stores a row over old, which is zero for a new one, and returns its number.
func (tx *Tx) writeRow(m Row, old Row) int64 {
	if old.N != 0 {
		tx.db.Do("DELETE FROM memories WHERE n = ?", old.N)
	}
	if m.StaleInCheckout() {
		m.Memory = m.Everywhere()
	}
	_, zone := m.CreatedAt.Zone()
	everywhere := m.Everywhere()
	staleHere := ""
	if m.StaleHere() {
		staleHere = m.StaleReason
	}
	// Not RETURNING: its statement journal would make FTS5 flush at every row.
	n, err := tx.db.Insert(`INSERT INTO memories (
			n, id, kind, source, created, zone, seen, count, sessions,
			updated, machine, agent, rules, edited, pinned, verified, session,
			status, status_everywhere, stale_reason, stale_here, anchored,
			branch, commit_hash, message_id, quote, superseded_by, shared_file,
			cue_command, cue_error, cue_actions,
			files, text, size, gist, narrow,
			always, last_day, only_branch, personal, kept, contradicts,
			cue_words, cue_commands, cue_errors, key, rivals
		) VALUES (nullif(?, 0),?,?,?,?,?,?,?,?, ?,?,?,?,?,?,?,?, ?,?,?,?,?, ?,?,?,?,?,?, ?,?,?, ?,?,?,?,?, ?,?,?,?,?,?, ?,?,?,?,?)`,
		old.N, m.ID, string(m.Kind), string(m.Source), m.CreatedAt.UnixNano(), zone, m.LastSeen.UnixNano(), m.Count, m.Sessions,
		m.UpdatedAt.UnixNano(), m.Machine, m.Agent, m.Rules, m.Edited, m.Pinned, m.Verified, m.SessionID,
		string(m.Status), string(everywhere.Status), everywhere.StaleReason, staleHere, m.Anchored,
		m.Evidence.Branch, m.Evidence.Commit, m.Evidence.MessageID, m.Evidence.Quote, m.SupersededBy, m.SharedFile,
		m.Cues.Command, m.Cues.Error, strings.Join(m.Cues.Actions, "\n"),
		strings.Join(m.Files, "\n"), m.Text, len(m.Text), tx.gistOf(m.Memory), m.Narrow,
		m.Always, m.Until, m.Branch, m.Personal, m.Kept, m.Contradicts,
		strings.Join(m.Cues.Words, "\n"), strings.Join(m.Cues.Commands, "\n"), strings.Join(m.Cues.Errors, "\n"), m.Key, m.Rivals)
	tx.db.Keep(err)
	tx.index(n, old.Memory, m.Memory)
	return n
}

// writeCounts stores what another sighting changes, which leaves most indexes alone.
func (tx *Tx) writeCounts(m memory.Memory, n int64) {
	e := m.Evidence
	tx.db.Do(`UPDATE memories SET count = ?, sessions = ?, seen = ?, updated = ?,
		branch = ?, commit_hash = ?, message_id = ?, quote = ? WHERE n = ?`,
		m.Count, m.Sessions, m.LastSeen.UnixNano(), m.UpdatedAt.UnixNano(), e.Branch, e.Commit, e.MessageID, e.Quote, n)
}

// deleteRow removes a memory and all that is derived from it.
func (tx *Tx) deleteRow(r Row) {
	tx.db.Do("DELETE FROM memories WHERE n = ?", r.N)
	tx.db.Do("DELETE FROM sightings WHERE n = ?", r.N)
	tx.index(r.N, r.Memory, memory.Memory{})
	tx.dropPassages(r.N)
	tx.dropGone(r.ID)
}

func narrow(m memory.Memory) bool {
	if m.Kind != memory.Command {
		return false
	}
	return slices.ContainsFunc(shell.Parse(m.Text).Planned("/", "/"), func(c shell.Check) bool { return c.Narrow })
}
