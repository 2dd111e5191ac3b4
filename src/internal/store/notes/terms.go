package notes

import (
	"cmp"
	"fmt"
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

func splitTerms(stored string) (t Terms) {
	copy(t[:], strings.Split(stored, "\n"))
	return t
}

// staged is a change that the index has yet to get. FTS5 writes a segment
// whenever a rowid falls, so changes are gathered and made in rowid order.
type staged struct {
	row   int64
	terms Terms
	gone  bool
}

func (s *Store) stage(change staged) error {
	s.staged = append(s.staged, change)
	if len(s.staged) < stageLimit {
		return nil
	}
	return s.flush()
}

func (s *Store) flush() error {
	changes := s.staged
	s.staged = nil
	slices.SortStableFunc(changes, func(a, b staged) int { return cmp.Compare(a.row, b.row) })
	for tier := range int64(Tiers) {
		for _, change := range changes {
			query := "INSERT INTO note_terms (rowid, terms) VALUES (?, ?)"
			if change.gone {
				query = "INSERT INTO note_terms (note_terms, rowid, terms) VALUES ('delete', ?, ?)"
			}
			if change.terms[tier] == "" {
				continue
			}
			if err := s.db.Run(query, tier<<tierShift|change.row, change.terms[tier]); err != nil {
				return fmt.Errorf("update the search index: %w", err)
			}
		}
	}
	return nil
}

// Optimize merges the index into one segment and counts its common terms.
func (s *Store) Optimize() error {
	if err := s.flush(); err != nil {
		return err
	}
	const merge = "INSERT INTO note_terms (note_terms) VALUES ('optimize'); DELETE FROM common_terms"
	if err := s.db.Script(merge); err != nil {
		return fmt.Errorf("merge the search index: %w", err)
	}
	return s.db.Run("INSERT INTO common_terms SELECT term, doc FROM note_vocabulary WHERE doc >= ?", CommonTerm)
}

// Commonness is how many notes held a term at the last build, or 0 if fewer
// than CommonTerm did.
func (s *Store) Commonness(term string) (notes int, err error) {
	_, err = s.db.Get("SELECT notes FROM common_terms WHERE term = ?", []any{term}, &notes)
	return notes, err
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

// Labelled returns up to limit nodes, other than notes, whose name holds a term.
func (s *Store) Labelled(term string, limit int) ([]Node, error) {
	return s.nodes("(SELECT rowid AS hit FROM label_terms WHERE label_terms MATCH ? LIMIT ?) CROSS JOIN nodes ON id = hit",
		words.Phrase(term), limit)
}

// Candidate is a note with all that ranking needs.
type Candidate struct {
	Node
	Modified int64
	terms    string
}

// Terms are the note's terms.
func (c Candidate) Terms() Terms { return splitTerms(c.terms) }

// Candidates returns the notes with these rows.
func (s *Store) Candidates(rows []int64) ([]Candidate, error) {
	return sqlite.All(s.db, "SELECT "+nodeColumns+`, modified, terms FROM json_each(?) AS wanted
		CROSS JOIN nodes ON nodes.id = wanted.value CROSS JOIN files ON files.id = nodes.id CROSS JOIN contents ON contents.id = nodes.id`,
		[]any{sqlite.Array(rows)}, func(c *Candidate) []any { return append(nodeFields(&c.Node), &c.Modified, &c.terms) })
}
