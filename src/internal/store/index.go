package store

import (
	"slices"
	"strings"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/search/words"
	"carryover/src/internal/store/sqlite"
)

// Searchable is the text by which a memory is found.
func Searchable(m memory.Memory) string {
	return strings.Join(append([]string{m.Text}, m.Files...), "\n")
}

// index moves row n's terms and cues from one memory to another; either may be zero.
func (tx *Tx) index(n int64, from, to memory.Memory) {
	before, after := Searchable(from), Searchable(to)
	if before != after && before != "" {
		tx.db.Do("DELETE FROM terms WHERE rowid = ?", n)
	}
	if before != after && after != "" {
		tx.addTerms(n, after)
	}
	tx.moveCues(n, cuesOf(from), cuesOf(to))
	if from.Text != "" && from.Text != to.Text {
		tx.MemoryVectors().Drop(n)
	}
}

func (tx *Tx) addTerms(n int64, text string) {
	tx.db.Do("INSERT INTO terms (rowid, text) VALUES (?, ?)", n, tx.termsOf(text))
}

func (tx *Tx) moveCues(n int64, before, after []Cue) {
	for _, cue := range before {
		if !slices.Contains(after, cue) {
			tx.db.Do("DELETE FROM cues WHERE cue = ? AND n = ?", int64(cue), n)
		}
	}
	for _, cue := range after {
		if !slices.Contains(before, cue) {
			tx.db.Do("INSERT OR IGNORE INTO cues VALUES (?, ?)", int64(cue), n)
		}
	}
}

// numbers runs a query for a column called n.
func (s *Store) numbers(query string, args ...any) ([]int64, error) {
	return s.db.Numbers("SELECT group_concat(n) FROM ("+query+")", args...)
}

// Holding numbers the memories that hold all the terms, newest first. A limit
// of -1 means all.
func (s *Store) Holding(limit int, terms ...string) ([]int64, error) {
	phrases := make([]string, len(terms))
	for i, term := range terms {
		phrases[i] = words.Phrase(term)
	}
	return s.matching(strings.Join(phrases, " "), limit)
}

// HoldingPrefix numbers the memories with a term that starts with prefix.
func (s *Store) HoldingPrefix(prefix string) ([]int64, error) {
	return s.matching(words.Phrase(prefix)+"*", -1)
}

func (s *Store) matching(match string, limit int) ([]int64, error) {
	return s.numbers("SELECT rowid AS n FROM terms WHERE terms MATCH ? ORDER BY rowid DESC LIMIT ?", match, limit)
}

// Statements keeps the first few of the numbered memories, of those that are active and that somebody worded or an error calls up.
func (s *Store) Statements(ns []int64, limit int) ([]int64, error) {
	return s.numbers(`SELECT n FROM json_each(?) CROSS JOIN memories ON n = value WHERE gist != 0 AND status = 'active'
		AND (source != 'rule' OR kept OR edited OR pinned OR cue_error != '') LIMIT ?`, sqlite.Array(ns), limit)
}

// Span is the highest number in use: about the number of memories, without counting.
func (s *Store) Span() (int64, error) {
	return sqlite.Value[int64](s.db, "SELECT coalesce(max(n), 0) FROM memories")
}

// Outline is as much of a memory as ranking needs before it is loaded.
type Outline struct {
	N       int64
	Kind    memory.Kind
	Session string
	Created time.Time
	Size    int
	Opening string // the first characters of its text
}

// Outlines describes those of the numbered memories that pass the filter.
func (s *Store) Outlines(ns []int64, f Filter) ([]Outline, error) {
	where, args := s.where(f)
	const query = `SELECT n, kind, session, created, size, substr(text, 1, 40) FROM memories NOT INDEXED
		WHERE n IN (SELECT value FROM json_each(?)) AND `
	return sqlite.All(s.db, query+where, append([]any{sqlite.Array(ns)}, args...),
		func(o *Outline) []any {
			return []any{&o.N, (*string)(&o.Kind), &o.Session, instant{&o.Created}, &o.Size, &o.Opening}
		})
}

// Between numbers the newest memories created in a span of time.
func (s *Store) Between(from, to time.Time, limit int) ([]int64, error) {
	const query = "SELECT n FROM memories WHERE created >= ? AND created < ? ORDER BY created DESC LIMIT ?"
	return s.numbers(query, from.UnixNano(), to.UnixNano(), limit)
}

// Around numbers the episodes just before and just after one in its
// session, the nearest first.
func (s *Store) Around(o Outline, reach int) (before, after []int64, err error) {
	const episodes = "SELECT n FROM memories INDEXED BY memories_session WHERE session = ? AND kind = 'episode' AND "
	args := []any{o.Session, o.Created.UnixNano(), o.N, reach}
	before, err = s.numbers(episodes+"(created, n) < (?, ?) ORDER BY created DESC, n DESC LIMIT ?", args...)
	s.db.Keep(err)
	after, err = s.numbers(episodes+"(created, n) > (?, ?) ORDER BY created, n LIMIT ?", args...)
	return before, after, err
}

// Tidy merges the index into one segment, which drops deleted terms and
// makes lookups quicker.
func (s *Store) Tidy() error {
	return s.db.Script("INSERT INTO terms (terms) VALUES ('optimize'); INSERT INTO passage_terms (passage_terms) VALUES ('optimize')")
}
