package rank

import (
	"cmp"
	"slices"
	"strings"

	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/words"
)

// maxTerms is how many of a query's distinct terms are looked up.
const maxTerms = 64

// term is a word of the query, with its share of the query's weight.
type term struct {
	text   string
	weight float64
}

// holders are what holds a term in one store.
type holders struct {
	// memories gives each its credit for the term.
	memories map[int64]float64
	// exact are, in order, the passages that hold it, and partial those that only hold a longer word or another spelling.
	exact, partial []int64
}

// index is the index of a store's memories, or of its passages.
type index interface {
	Holding(limit int, terms ...string) ([]int64, error)
	HoldingPrefix(prefix string) ([]int64, error)
}

// lookUp finds the query's terms, and weighs them so that they add up to 1. It returns the search of each store.
func (s *search) lookUp(stores []workspace.Store, withoutDate string) (parts []*storeSearch) {
	var total, sum float64
	for _, st := range stores {
		count, countErr := st.Span()
		passages, err := st.PassageSpan()
		s.keep(cmp.Or(countErr, err))
		total += float64(count + passages - 1)
		parts = append(parts, &storeSearch{search: s, st: st, candidates: map[int64]*candidate{}})
	}
	texts := words.Query(s.Text)
	undated := words.Query(withoutDate)
	for _, text := range texts[:min(len(texts), maxTerms)] {
		t := term{text: text}
		var holding float64
		for _, part := range parts {
			h := holders{memories: s.memoriesWith(part.st, text)}
			h.exact, h.partial = s.passagesWith(part.st.PassageTerms(), text)
			part.holders = append(part.holders, h)
			for _, credit := range h.memories {
				holding += credit
			}
			holding += float64(len(h.exact)) + prefixCredit*float64(len(h.partial))
		}
		t.weight = rarity(max(holding, 1), total)
		if !slices.Contains(undated, text) {
			t.weight *= dateWord
		} else if words.Everyday(text) {
			t.weight *= everydayInSearch
		}
		s.terms = append(s.terms, t)
		sum += t.weight
	}
	for i := range s.terms {
		s.terms[i].weight /= sum
	}
	return parts
}

// memoriesWith gives each memory that holds a term its credit for it.
func (s *search) memoriesWith(st workspace.Store, text string) map[int64]float64 {
	exact := s.numbers(st.Holding(-1, text))
	partial := s.partialHolders(st, text, len(exact) > 0)
	credits := make(map[int64]float64, max(len(exact), len(partial)))
	for _, number := range partial {
		credits[number] = prefixCredit
	}
	for _, number := range exact {
		credits[number] = 1
	}
	return credits
}

func (s *search) passagesWith(passages index, text string) (exact, partial []int64) {
	// A term that is in plenty of passages as it stands needs no longer words, which are slow to find.
	const plenty = 200
	exact = s.numbers(passages.Holding(-1, text))
	if len(exact) >= plenty {
		return exact, nil
	}
	partial = s.partialHolders(passages, text, len(exact) > 0)
	return exact, slices.DeleteFunc(partial, func(n int64) bool { return has(exact, n) })
}

// partialHolders finds what holds a longer word, or failing that another spelling.
func (s *search) partialHolders(st index, text string, known bool) (found []int64) {
	if len(text) >= 4 || len(text) == 3 && !known {
		found = s.numbers(st.HoldingPrefix(text))
	}
	for _, terms := range otherSpellings(text) {
		if len(found) == 0 {
			found = s.numbers(st.Holding(-1, terms...))
		}
	}
	return found
}

// otherSpellings lists the terms under which a word may be indexed, the likeliest first.
func otherSpellings(text string) (spellings [][]string) {
	if strings.ContainsFunc(text, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return nil
	}
	// A word that is typed only in part can be longer than its whole form's stem.
	for cut := 1; cut <= 6 && len(text)-cut >= 6; cut++ {
		spellings = append(spellings, []string{text[:len(text)-cut]})
	}
	// "userid" is a part of getUserId, which is indexed by its words.
	for cut := 2; cut <= len(text)-2 && len(text) <= 24; cut++ {
		if !words.Stop(text[:cut]) && !words.Stop(text[cut:]) {
			spellings = append(spellings, []string{words.Stem(text[:cut]), text[cut:]})
		}
	}
	return spellings
}
