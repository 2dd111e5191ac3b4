package words

import (
	"slices"
	"strings"
)

// Wording is a text's terms in their order, for finding one text in another. Letter case makes no difference to it.
type Wording []string

// ReadWording reads a text.
func ReadWording(text string) Wording {
	var terms Wording
	for word := range Split(strings.ToLower(text)) {
		terms = append(terms, Stem(word))
	}
	return terms
}

// Keys are the terms by which a phrase is filed: its two longest, which are likely its rarest. A single term is both.
func (w Wording) Keys() (first, second string) {
	if len(w) == 0 {
		return "", ""
	}
	longest := slices.SortedStableFunc(slices.Values(w), func(a, b string) int { return len(b) - len(a) })
	return longest[0], longest[min(1, len(w)-1)]
}

const (
	// looseness is how many other words may stand among those of a phrase.
	looseness = 2
	// In a script without spaces a word has about two characters, and each yields two terms.
	termsPerUnspacedWord = 4
)

// Has reports whether all the terms of a phrase stand close together in w, in any order.
func (w Wording) Has(phrase Wording) bool {
	span := len(phrase) + looseness
	if slices.ContainsFunc(phrase, func(term string) bool { return strings.ContainsFunc(term, unspaced) }) {
		span = len(phrase) + looseness*termsPerUnspacedWord
	}
	for start, term := range w {
		if !slices.Contains(phrase, term) {
			continue
		}
		near := w[start:min(len(w), start+span)]
		lacking := slices.ContainsFunc(phrase, func(wanted string) bool { return !slices.Contains(near, wanted) })
		if !lacking {
			return true
		}
	}
	return false
}
