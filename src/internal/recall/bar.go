package recall

import (
	"slices"
	"strings"
	"unicode"

	"carryover/src/internal/memory"
	"carryover/src/internal/words"
)

const (
	// followScore is what an episode needs to come along with one that clears the bar.
	followScore = 0.3
	// subjectTerms is how many of a claim's first telling words say what it is
	// about, and briefClaim the length in bytes up to which one word can.
	subjectTerms = 2
	briefClaim   = 200
)

// clears is the bar. A claim is short, so one telling word can show that it
// applies; a turn is long, and shares a word or two with anything.
func (c match) clears() bool {
	n := len(c.telling)
	switch {
	case c.file != "":
		return true
	case n == 0:
		return false
	case c.Kind.History() || c.Kind == memory.Fact && c.Source == memory.ByRule:
		return c.share >= 0.8 && (n >= 2 || words.Distinctive(words.Stem(c.telling[0]))) ||
			n >= 2 && c.share >= 0.4 || n >= 3 && c.share >= 0.25 && c.familiar >= 0.8 || n >= 4 && c.share >= 0.3
	}
	return n >= 3 || n >= 2 && c.share >= 0.2 || c.share >= 0.1 && slices.ContainsFunc(c.telling, c.decides)
}

// decides reports whether one shared word is enough. That takes two of three
// signs: it is no ordinary word, the claim is about it, and so is the prompt.
func (c match) decides(word string) bool {
	term := words.Stem(word)
	return oneIf(words.Distinctive(term))+oneIf(len(c.Text) <= briefClaim && isAbout(c.Text, term))+oneIf(c.share >= 0.4) >= 2
}

// isAbout reports whether a term opens a claim, or is written in it as a name.
func isAbout(claim, term string) bool {
	telling := slices.DeleteFunc(words.Terms(claim), words.Everyday)
	return slices.Contains(telling[:min(len(telling), subjectTerms)], term) || slices.ContainsFunc(strings.Fields(claim), func(field string) bool {
		return (field[0] == '`' || strings.ContainsFunc(field, unicode.IsUpper)) && slices.Equal(words.Terms(field), []string{term})
	})
}
