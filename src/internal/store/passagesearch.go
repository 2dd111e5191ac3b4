package store

import (
	"strings"

	"carryover/src/internal/search/vector"
	"carryover/src/internal/search/words"
	"carryover/src/internal/store/vectors"
)

// PassageSpan is the first number that no passage has: about the number of passages, without counting.
func (s *Store) PassageSpan() (int64, error) { return s.passageSpan(), s.db.Err() }

func (s *Store) passageSpan() int64 {
	return max(1, value[int64](s, "SELECT first + size FROM passage_turns ORDER BY first DESC LIMIT 1"))
}

// TurnStarts lists the episodes of the indexed turns in order, and the number of each one's first passage, followed by PassageSpan.
func (s *Store) TurnStarts() (firsts, episodes []int64, err error) {
	pairs, err := s.db.Numbers(`SELECT group_concat(first || ',' || episode) || ',' || max(first + size)
		FROM (SELECT first, episode, size FROM passage_turns ORDER BY first)`)
	for i, n := range pairs {
		if i%2 == 0 {
			firsts = append(firsts, n)
		} else {
			episodes = append(episodes, n)
		}
	}
	return firsts, episodes, err
}

// PassageTerms is the index of the passages' words. It numbers passages in rising order.
type PassageTerms struct{ s *Store }

// PassageTerms is the index of the store's passages.
func (s *Store) PassageTerms() PassageTerms { return PassageTerms{s} }

// Holding numbers the passages that have the terms side by side, in their order. A limit of -1 means all.
func (p PassageTerms) Holding(limit int, terms ...string) ([]int64, error) {
	return p.matching(words.Phrase(strings.Join(terms, " ")), limit)
}

// HoldingPrefix numbers the passages with a term that starts with prefix.
func (p PassageTerms) HoldingPrefix(prefix string) ([]int64, error) {
	return p.matching(words.Phrase(prefix)+"*", -1)
}

func (p PassageTerms) matching(match string, limit int) ([]int64, error) {
	return p.s.numbers("SELECT rowid AS n FROM passage_terms WHERE passage_terms MATCH ? ORDER BY rowid LIMIT ?", match, limit)
}

// PassageVectors is the index of the passages' vectors.
func (s *Store) PassageVectors() vectors.Index {
	return vectors.Index{DB: s.db, Rows: "passages", Vectors: "passage_vectors", Sketches: "passage_sketches"}
}

// SetPassageVector keeps a passage's vector, unless the passage was replaced or forgotten while the vector was computed.
func (s *Store) SetPassageVector(p PassageRow, v []float32) error {
	same, err := s.db.Has("SELECT 1 FROM passages WHERE n = ? AND id = ?", p.N, p.ID)
	if err != nil || !same {
		return err
	}
	return s.PassageVectors().Set(p.N, v)
}

// NearestPassages is Nearest for the passages of the episodes that pass the filter.
func (s *Store) NearestPassages(to []float32, f Filter, limit int) ([]vector.Match, error) {
	const episode = "(SELECT episode FROM passage_turns WHERE first <= passages.n ORDER BY first DESC LIMIT 1)"
	where, args := s.where(f)
	return s.PassageVectors().Nearest(to, limit, "EXISTS (SELECT 1 FROM memories WHERE n = "+episode+" AND "+where+")", args...)
}
