package store

import (
	"strings"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/store/sqlite"
)

// Filter narrows a listing or a search. Its zero value lets everything through.
type Filter struct {
	Kinds   []memory.Kind
	Status  memory.Status
	Session string
	Branch  string
	Agent   string
	// File matches a path, its last parts, or a folder above it.
	File string
	// FilePart matches any part of a path, in any letter case.
	FilePart     string
	Since, Until time.Time
	// Personal keeps only the entries that are offered for all projects, and that the user has not yet looked over.
	Personal bool
}

func (s *Store) where(f Filter) (string, []any) {
	var args []any
	clauses := []string{"1"}
	add := func(clause string, values ...any) {
		clauses = append(clauses, clause)
		args = append(args, values...)
	}
	if len(f.Kinds) > 0 {
		add("kind IN (?" + strings.Repeat(",?", len(f.Kinds)-1) + ")")
		for _, kind := range f.Kinds {
			args = append(args, string(kind))
		}
	}
	if f.Status != "" {
		shown, values := s.shownStatus()
		add(shown+" = ?", append(values, string(f.Status))...)
	}
	if f.Personal {
		add("personal AND NOT kept")
	}
	if f.Session != "" {
		add("session = ?", f.Session)
	}
	if f.Branch != "" {
		add("branch = ?", f.Branch)
	}
	if f.Agent != "" {
		add("agent = ?", f.Agent)
	}
	if f.File != "" {
		add("instr('/' || replace(files, char(10), '/' || char(10) || '/') || '/', ?)", "/"+strings.Trim(f.File, "/")+"/")
	}
	if f.FilePart != "" {
		add("files GLOB ?", sqlite.Containing(f.FilePart))
	}
	if !f.Since.IsZero() {
		add("created >= ?", f.Since.UnixNano())
	}
	if !f.Until.IsZero() {
		add("created < ?", f.Until.UnixNano())
	}
	return strings.Join(clauses, " AND "), args
}

// List returns a page of memories, newest first. A limit of 0 means all.
func (s *Store) List(f Filter, limit, offset int) ([]Row, error) {
	where, args := s.where(f)
	if limit == 0 {
		limit = -1
	}
	const order = " ORDER BY created DESC, n DESC"
	// Only numbers are sorted, not whole rows.
	return s.rows("WHERE n IN (SELECT n FROM memories WHERE "+where+order+" LIMIT ? OFFSET ?)"+order, append(args, limit, offset)...)
}

// Count counts the memories that pass the filter.
func (s *Store) Count(f Filter) (int, error) {
	where, args := s.where(f)
	return sqlite.Value[int](s.db, "SELECT count(*) FROM memories WHERE "+where, args...)
}

// Each visits the memories that pass the filter, oldest first, holding one at a time.
func (s *Store) Each(f Filter, visit func(Row) error) error {
	where, args := s.where(f)
	return s.each("WHERE "+where+" ORDER BY created, n", args, visit)
}

// EachPage visits all memories, a thousand at a time.
func (s *Store) EachPage(visit func([]Row) error) error {
	for after := int64(0); ; {
		page, err := s.rows("WHERE n > ? ORDER BY n LIMIT 1000", after)
		if err != nil || len(page) == 0 {
			return err
		}
		if err := visit(page); err != nil {
			return err
		}
		after = page[len(page)-1].N
	}
}

// HistoryWith lists the episodes and summaries that are of a session or hold all the terms.
func (s *Store) HistoryWith(session string, terms []string) ([]Row, error) {
	var holding []int64
	if len(terms) > 0 {
		var err error
		holding, err = s.Holding(-1, terms...)
		s.db.Keep(err)
	}
	return s.rows(`WHERE gist = 0 AND n IN (SELECT value FROM json_each(?1)
		UNION SELECT n FROM memories WHERE session = ?2 AND ?2 != '')`, sqlite.Array(holding), session)
}

// Tally is how many memories have one kind and status.
type Tally struct {
	Kind   memory.Kind   `json:"kind"`
	Status memory.Status `json:"status"`
	Count  int           `json:"count"`
}

// Tallies counts memories by kind and status.
func (s *Store) Tallies() ([]Tally, error) {
	shown, args := s.shownStatus()
	return sqlite.All(s.db, "SELECT kind, "+shown+", count(*) FROM memories GROUP BY 1, 2", args,
		func(t *Tally) []any { return []any{&t.Kind, &t.Status, &t.Count} })
}

// Latest numbers the active memories of a kind that were seen last.
func (s *Store) Latest(kind memory.Kind, limit int) ([]int64, error) {
	return s.numbers("SELECT n FROM memories WHERE kind = ? AND status = 'active' ORDER BY seen DESC, n DESC LIMIT ?", string(kind), limit)
}

// Weightiest numbers the active memories of a kind and source that were said in
// the most sessions, and then most often. narrow picks the one-off variants of commands.
func (s *Store) Weightiest(kind memory.Kind, source memory.Source, narrow bool, limit int) ([]int64, error) {
	return s.numbers(`SELECT n FROM memories INDEXED BY memories_featured WHERE status = 'active' AND gist != 0
		AND kind = ? AND source = ? AND narrow = ? ORDER BY sessions DESC, count DESC, seen DESC LIMIT ?`,
		string(kind), string(source), narrow, limit)
}

// Marked numbers the memories that are pinned, and then those from the repository.
func (s *Store) Marked(limit int) ([]int64, error) {
	return s.numbers(`SELECT n FROM memories INDEXED BY memories_marked
		WHERE (pinned OR shared_file != '') AND status = 'active' ORDER BY pinned DESC LIMIT ?`, limit)
}

// Shared lists the memories that came from the repository.
func (s *Store) Shared() ([]Row, error) {
	return s.rows("INDEXED BY memories_marked WHERE (pinned OR shared_file != '') AND shared_file != ''")
}

// Supersedes lists the memories that the given one retired.
func (s *Store) Supersedes(id string) ([]Row, error) {
	return s.rows("INDEXED BY memories_superseded WHERE superseded_by != '' AND superseded_by = ? ORDER BY created DESC", id)
}

// WithFiles lists the claims that name files and are active or stale.
func (s *Store) WithFiles() ([]Row, error) {
	return s.rows("INDEXED BY memories_tied WHERE gist != 0 AND files != '' AND status IN ('active', 'stale')")
}

// WithRivals lists the memories of which an edit lost to another.
func (s *Store) WithRivals() ([]Row, error) { return s.rows("WHERE rivals > 0 ORDER BY created") }
