package notes

import (
	"cmp"
	"slices"
	"strings"

	"carryover/src/internal/search/words"
	"carryover/src/internal/store/sqlite"
)

const (
	// Tiers is the number of grades of prominence that a term can have in a note.
	Tiers = 6
	// CommonTerm is the number of notes from which Commonness knows a term.
	CommonTerm = 64

	tierShift  = 32
	stageLimit = 2048
)

// Terms are a note's distinct terms, the most prominent tier first. Within a
// tier each term has a space on both sides.
type Terms [Tiers]string

// Scan reads the terms as they are stored: a line for each tier.
func (t *Terms) Scan(stored any) error {
	text, _ := stored.(string)
	copy(t[:], strings.Split(text, "\n"))
	return nil
}

// staged is a change that the index has yet to get. FTS5 writes a segment
// whenever a rowid falls, so changes are gathered and made in rowid order.
type staged struct {
	row   int64
	terms Terms
	gone  bool
}

func (s *Store) stage(change staged) {
	s.staged = append(s.staged, change)
	if len(s.staged) >= stageLimit {
		s.flush()
	}
}

func (s *Store) flush() {
	slices.SortStableFunc(s.staged, func(a, b staged) int { return cmp.Compare(a.row, b.row) })
	for tier := range int64(Tiers) {
		for _, change := range s.staged {
			query := "INSERT INTO note_terms (rowid, terms) VALUES (?, ?)"
			if change.gone {
				query = "INSERT INTO note_terms (note_terms, rowid, terms) VALUES ('delete', ?, ?)"
			}
			if change.terms[tier] != "" {
				s.db.Do(query, tier<<tierShift|change.row, change.terms[tier])
			}
		}
	}
	s.staged = nil
}

// Commonness is how many notes held a term at the last build, or 0 if fewer
// than CommonTerm did.
func (s *Store) Commonness(term string) (int, error) {
	return sqlite.Value[int](s.db, "SELECT notes FROM common_terms WHERE term = ?", term)
}

// Posting says that a note holds a term in a tier.
type Posting struct {
	Row  int64
	Tier int
}

// Postings returns up to limit notes that hold a term, most prominently first.
func (s *Store) Postings(term string, limit int) ([]Posting, error) {
	return s.postings(words.Phrase(term), limit)
}

// PostingsFrom returns all notes that hold a term or one that begins with prefix, most prominently first. A note may come in several tiers.
func (s *Store) PostingsFrom(term, prefix string) ([]Posting, error) {
	return s.postings(words.Phrase(term)+" OR "+words.Phrase(prefix)+"*", -1)
}

func (s *Store) postings(match string, limit int) ([]Posting, error) {
	ids, err := s.db.Numbers(`SELECT group_concat(rowid) FROM (
		SELECT rowid FROM note_terms WHERE note_terms MATCH ? ORDER BY rowid LIMIT ?)`, match, limit)
	postings := make([]Posting, len(ids))
	for i, id := range ids {
		postings[i] = Posting{id & (1<<tierShift - 1), min(int(id>>tierShift), Tiers-1)}
	}
	return postings, err
}
