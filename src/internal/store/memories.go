package store

import (
	"database/sql"
	"errors"
	"fmt"
	"reflect"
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
	// Narrow marks a one-off variant of a command.
	Narrow bool
	// Anchored says that one of its files was seen to exist on this machine.
	Anchored bool
}

const columns = `n, narrow, anchored, id, kind, status, source, created, zone, seen, count, pinned, verified, session,
	branch, commit_hash, message_id, superseded_by, stale_reason, shared_file, cue_command, cue_error, files, text, quote`

func scanRow(rows *sql.Rows) (r Row, err error) {
	var zone int
	var files string
	err = rows.Scan(&r.N, &r.Narrow, &r.Anchored, &r.ID, (*string)(&r.Kind), (*string)(&r.Status), (*string)(&r.Source),
		instant{&r.CreatedAt}, &zone, instant{&r.LastSeen}, &r.Count, &r.Pinned, &r.Verified, &r.SessionID,
		&r.Evidence.Branch, &r.Evidence.Commit, &r.Evidence.MessageID, &r.SupersededBy, &r.StaleReason, &r.SharedFile,
		&r.Cues.Command, &r.Cues.Error, &files, &r.Text, &r.Evidence.Quote)
	if zone != 0 {
		r.CreatedAt = r.CreatedAt.In(time.FixedZone("", zone))
	}
	if r.Files = []string{}; files != "" {
		r.Files = strings.Split(files, "\n")
	}
	return r, err
}

// each visits the memories that clauses, the SQL after the table's name, select.
func (s *Store) each(clauses string, args []any, visit func(Row) error) error {
	return s.db.Each("SELECT "+columns+" FROM memories "+clauses, args, func(rows *sql.Rows) error {
		r, err := scanRow(rows)
		if err != nil {
			return err
		}
		return visit(r)
	})
}

func (s *Store) rows(clauses string, args ...any) (all []Row, err error) {
	err = s.each(clauses, args, func(r Row) error { all = append(all, r); return nil })
	return all, err
}

// Get finds a memory by its id.
func (s *Store) Get(id string) (Row, error) {
	rows, err := s.rows("WHERE id = ?", id)
	if err != nil {
		return Row{}, err
	}
	if len(rows) == 0 {
		return Row{}, fmt.Errorf("%w: %s", ErrNotFound, memory.Clip(memory.OneLine(id), 80))
	}
	return rows[0], nil
}

// Load fetches memories by their numbers, in no order.
func (s *Store) Load(ns []int64) ([]Row, error) {
	if len(ns) == 0 {
		return nil, nil
	}
	return s.rows("WHERE n IN (SELECT value FROM json_each(?))", sqlite.Array(ns))
}

// Outcome says what storing did.
type Outcome int

// The outcomes of storing.
const (
	Unchanged Outcome = iota
	Added
	Updated
	Merged    // into a memory that says the same
	Forgotten // the user forgot it, so it stays out
)

// Insert stores m under its id, unless that id is taken or was forgotten.
func (s *Store) Insert(m memory.Memory) (Outcome, error) {
	return s.Upsert(m, func(*memory.Memory) {})
}

// Upsert stores m under its id. If the id is taken, change edits what is there.
func (s *Store) Upsert(m memory.Memory, change func(stored *memory.Memory)) (outcome Outcome, err error) {
	err = s.Write(func() error {
		old, err := s.Get(m.ID)
		if err == nil {
			_, outcome, err = s.edit(old, change)
			return err
		}
		if !errors.Is(err, ErrNotFound) {
			return err
		}
		if gone, err := s.WasForgotten(m.ID); err != nil || gone {
			outcome = Forgotten
			return err
		}
		if m, err = Admit(m); err == nil {
			outcome, err = Added, s.write(m, Row{})
		}
		return err
	})
	return outcome, err
}

// Update edits the memory with the given id.
func (s *Store) Update(id string, change func(*memory.Memory)) (m memory.Memory, err error) {
	err = s.Write(func() error {
		old, err := s.Get(id)
		if err == nil {
			m, _, err = s.edit(old, change)
		}
		return err
	})
	return m, err
}

func (s *Store) edit(old Row, change func(*memory.Memory)) (memory.Memory, Outcome, error) {
	m := old.Memory
	m.Files = slices.Clone(m.Files)
	change(&m)
	m, err := Admit(m)
	if err != nil || reflect.DeepEqual(m, old.Memory) {
		return m, Unchanged, err
	}
	// Most changes only count another sighting, which leaves most indexes alone.
	sighted := old.Memory
	sighted.Count, sighted.LastSeen, sighted.Evidence = m.Count, m.LastSeen, m.Evidence
	if reflect.DeepEqual(m, sighted) {
		e := m.Evidence
		_, err = s.db.Exec("UPDATE memories SET count = ?, seen = ?, branch = ?, commit_hash = ?, message_id = ?, quote = ? WHERE n = ?",
			m.Count, m.LastSeen.UnixNano(), e.Branch, e.Commit, e.MessageID, e.Quote, old.N)
		return m, Updated, err
	}
	return m, Updated, s.write(m, old)
}

// write stores an admitted memory over old, which is zero for a new one.
func (s *Store) write(m memory.Memory, old Row) error {
	_, zone := m.CreatedAt.Zone()
	narrow := m.Kind == memory.Command && slices.ContainsFunc(shell.Planned(m.Text, "/", "/"), func(c shell.Check) bool { return c.Narrow })
	var n int64
	// Not RETURNING: its statement journal would make FTS5 flush at every row.
	if n = old.N; n == 0 {
		if _, err := s.db.Get("SELECT coalesce(max(n), 0) + 1 FROM memories", nil, &n); err != nil {
			return err
		}
	} else if _, err := s.db.Exec("DELETE FROM memories WHERE n = ?", n); err != nil {
		return err
	}
	_, err := s.db.Exec("INSERT INTO memories ("+columns+", size, gist) VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
		n, narrow, old.Anchored && slices.Equal(old.Files, m.Files), m.ID, string(m.Kind), string(m.Status), string(m.Source), m.CreatedAt.UnixNano(), zone, m.LastSeen.UnixNano(),
		m.Count, m.Pinned, m.Verified, m.SessionID, m.Evidence.Branch, m.Evidence.Commit, m.Evidence.MessageID, m.SupersededBy,
		m.StaleReason, m.SharedFile, m.Cues.Command, m.Cues.Error, strings.Join(m.Files, "\n"), m.Text, m.Evidence.Quote, len(m.Text), gist(m))
	if err != nil {
		return err
	}
	return s.index(n, old.Memory, m)
}

// Delete removes a memory without barring its return.
func (s *Store) Delete(r Row) error {
	return s.Write(func() error {
		if _, err := s.db.Exec("DELETE FROM memories WHERE n = ?", r.N); err != nil {
			return err
		}
		return s.index(r.N, r.Memory, memory.Memory{})
	})
}

// Anchor records that one of a memory's files exists.
func (s *Store) Anchor(id string) error {
	_, err := s.db.Exec("UPDATE memories SET anchored = 1 WHERE id = ?", id)
	return err
}
