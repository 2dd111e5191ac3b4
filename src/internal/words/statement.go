package words

import (
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Gist is equal for texts that may be the same statement: their words that
// carry meaning, sorted. SameStatement decides.
func Gist(text string) string {
	tokens := statement(text)
	slices.Sort(tokens)
	return strings.Join(tokens, " ")
}

// SameStatement reports whether two texts differ only in case, punctuation,
// inflection, filler, or in where a clause stands. A negation, a number, a
// name or an exchange of two words always makes them differ.
func SameStatement(a, b string) bool {
	x, y := statement(a), statement(b)
	if len(x) == 0 || len(x) != len(y) {
		return a == b
	}
	if slices.Equal(x, y) {
		return true
	}
	// "In CI, use pnpm" is "use pnpm in CI": a leading clause moved to the end.
	moved := func(x, y []string) bool {
		return opensClause(x[0]) && strings.Contains(" "+strings.Join(append(x, x...), " ")+" ", " "+strings.Join(y, " ")+" ")
	}
	return moved(x, y) || moved(y, x)
}

func opensClause(word string) bool {
	return slices.Contains([]string{"in", "on", "for", "when", "befor", "after", "dure", "if"}, word)
}

var plainer = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("’", "'", "`", "", " in this project", "", " in this repository", "", " in this repo", "")
})

// statement splits at spaces only, so that 1.2 and 12, or C++ and C#, differ.
func statement(text string) []string {
	text = plainer().Replace(strings.ToLower(unaccent(text)))
	var tokens []string
	for field := range strings.FieldsSeq(text) {
		word := strings.TrimRight(strings.TrimLeft(field, `"'([“`), `"')]”.,;:!?。`)
		switch word {
		case "", "-", "–", "—", "the", "an", "we", "our", "please", "always", "just", "really", "here", "that", "is", "are", "be", "do", "does", "let's", "we'll", "will":
		case "don't", "doesn't", "isn't", "aren't", "won't", "never":
			tokens = append(tokens, "not")
		default:
			if !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) }) {
				word = inflected(word)
			}
			tokens = append(tokens, word)
		}
	}
	// "a" is an article before a word, but a name at the end: "plan a".
	for i := len(tokens) - 2; i >= 0; i-- {
		if tokens[i] == "a" {
			tokens = slices.Delete(tokens, i, i+1)
		}
	}
	return tokens
}

// inflected stems only what ends like a plural or a verb form, since a stemmer
// also makes one word of "general" and "generic". HTTPS is not a plural.
func inflected(word string) string {
	if !strings.ContainsAny(word, "aeiouy") {
		return word
	}
	if stem := Stem(word); len(word)-len(stem) <= 1 || strings.HasSuffix(word, "s") || strings.HasSuffix(word, "ed") || strings.HasSuffix(word, "ing") {
		return stem
	}
	return word
}
