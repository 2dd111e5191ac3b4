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

// Key is the term by which a phrase is filed: its longest, which is likely its rarest.
func (w Wording) Key() string {
	if len(w) == 0 {
		return ""
	}
	return slices.MaxFunc(w, func(a, b string) int { return len(a) - len(b) })
}

// looseness is how many other terms may stand among those of a phrase.
const looseness = 2

// Has reports whether all the terms of a phrase stand close together in w, in any order.
func (w Wording) Has(phrase Wording) bool {
	for start, term := range w {
		if !slices.Contains(phrase, term) {
			continue
		}
		near := w[start:min(len(w), start+len(phrase)+looseness)]
		lacking := slices.ContainsFunc(phrase, func(wanted string) bool { return !slices.Contains(near, wanted) })
		if !lacking {
			return true
		}
	}
	return false
}
