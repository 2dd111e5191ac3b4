package recall

import (
	"slices"
	"strings"

	"carryover/src/internal/words"
	"carryover/src/internal/workspace"
)

// prefixCredit is what a term is worth to a memory that holds a longer word starting with it.
const prefixCredit = 0.5

// term is a word of the query, with the memories of each shelf that hold it.
type term struct {
	text    string
	weight  float64
	holders []map[int64]float64
}

// lookUp weighs the terms so that they add up to 1. Those of a date count for
// less than the rest: the date is matched against when a memory was made.
func (s *search) lookUp(shelves []workspace.Store, withoutDate string) error {
	var total, sum float64
	for _, shelf := range shelves {
		n, err := shelf.Span()
		if err != nil {
			return err
		}
		total += float64(n)
	}
	texts, undated := words.Query(s.Text), words.Query(withoutDate)
	for _, text := range texts[:min(len(texts), maxTerms)] {
		t, holding := term{text: text}, 0.0
		for _, shelf := range shelves {
			holders, err := holdersOf(shelf, text)
			if err != nil {
				return err
			}
			for _, credit := range holders {
				holding += credit
			}
			t.holders = append(t.holders, holders)
		}
		if t.weight = rarity(max(holding, 1), total); !slices.Contains(undated, text) {
			t.weight *= 0.3
		} else if words.Everyday(text) {
			t.weight *= 0.7
		}
		s.terms, sum = append(s.terms, t), sum+t.weight
	}
	for i := range s.terms {
		s.terms[i].weight /= sum
	}
	return nil
}

func holdersOf(shelf workspace.Store, text string) (map[int64]float64, error) {
	exact, err := shelf.Holding(-1, text)
	var partial []int64
	if err == nil && (len(text) >= 4 || len(text) == 3 && len(exact) == 0) {
		partial, err = shelf.HoldingPrefix(text)
	}
	// A word that is typed only in part can be longer than its whole form's stem.
	for cut := 1; err == nil && len(partial) == 0 && cut <= 6 && len(text)-cut >= 6 && letters(text); cut++ {
		partial, err = shelf.Holding(-1, text[:len(text)-cut])
	}
	// "userid" is a part of getUserId, which is indexed by its words.
	for cut := 2; err == nil && len(partial) == 0 && cut <= len(text)-2 && len(text) <= 24 && letters(text); cut++ {
		if !words.Stop(text[:cut]) && !words.Stop(text[cut:]) {
			partial, err = shelf.Holding(-1, words.Stem(text[:cut]), text[cut:])
		}
	}
	holders := make(map[int64]float64, max(len(exact), len(partial)))
	for _, n := range partial {
		holders[n] = prefixCredit
	}
	for _, n := range exact {
		holders[n] = 1
	}
	return holders, err
}

func letters(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < 'a' || r > 'z' })
}
