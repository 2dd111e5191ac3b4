package words

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// token is a word of a statement that carries meaning.
type token struct {
	// term ignores case and inflection; spelling keeps what a name needs.
	term, spelling string
	name           bool
	start, end     int
}

func (t token) equal(o token) bool {
	return t.term == o.term && (!t.name && !o.name || t.spelling == o.spelling)
}

// Gist is equal for texts that may be the same statement: their words that
// carry meaning, sorted. SameStatement decides.
func Gist(text string) string {
	var terms []string
	for _, t := range statement(text) {
		terms = append(terms, t.term)
	}
	slices.Sort(terms)
	return strings.Join(terms, " ")
}

// SameStatement reports whether two texts differ only in case, punctuation,
// inflection, filler, or in where a clause stands. A negation, a number, a
// name or an exchange of two words always makes them differ.
func SameStatement(a, b string) bool {
	x := statement(a)
	y := statement(b)
	if len(x) == 0 || len(x) != len(y) {
		return a == b
	}
	// "In CI, use pnpm" is "use pnpm in CI": a leading clause moved to the end.
	moved := func(x, y []token) bool {
		return opensClause(x[0].term) && find(slices.Concat(x, x), y, token.equal) >= 0
	}
	return slices.EqualFunc(x, y, token.equal) || moved(x, y) || moved(y, x)
}

func find(tokens, run []token, equal func(a, b token) bool) int {
	for i := 0; i+len(run) <= len(tokens); i++ {
		if slices.EqualFunc(tokens[i:i+len(run)], run, equal) {
			return i
		}
	}
	return -1
}

func opensClause(term string) bool {
	return slices.Contains([]string{"in", "on", "for", "when", "befor", "after", "dure", "if"}, term)
}

// statement splits at spaces only, so that 1.2 and 12, or C++ and C#, differ.
func statement(text string) []token {
	var tokens []token
	previous := ""
	end := 0
	last := len(strings.TrimRight(text, " \r\n"))
	for field := range strings.FieldsSeq(text) {
		start := end + strings.Index(text[end:], field)
		end = start + len(field)
		midSentence := previous != "" && !strings.ContainsAny(previous[len(previous)-1:], ".:!?")
		t := tokenOf(field, end == last, midSentence)
		t.start += start
		t.end += start
		negated := len(tokens) > 0 && tokens[len(tokens)-1].term == "not"
		if !filler(t.term, strings.ToLower(previous), negated) {
			t.term = inflected(t.term)
			tokens = append(tokens, t)
		}
		previous = field
	}
	return inContext(tokens)
}

// inContext drops the filler, and marks the names, that only the following words reveal.
func inContext(tokens []token) []token {
	for i := len(tokens) - 1; i >= 0; i-- {
		rest := tokens[i+1:]
		switch {
		case len(rest) == 0:
		case tokens[i].term == "a": // an article before a word, but a name at the end: "plan a"
			tokens = slices.Delete(tokens, i, i+1)
		case tokens[i].term == "in" && saysThisProject(rest):
			tokens = slices.Delete(tokens, i, i+3)
		default:
			tokens[i].name = tokens[i].name || namesThing(rest[0].spelling)
			rest[0].name = rest[0].name || namesThing(tokens[i].spelling)
		}
	}
	return tokens
}

func saysThisProject(tokens []token) bool {
	return len(tokens) > 1 && tokens[0].spelling == "this" && slices.Contains([]string{"project", "repository", "repo"}, tokens[1].spelling)
}

// tokenOf takes the punctuation off a word. Before the last, ! and ? can be
// part of a method's name.
func tokenOf(field string, last, midSentence bool) token {
	closers := "\"')]”`*.,;:。"
	if last {
		closers += "!?"
	}
	opened := strings.TrimLeft(field, "\"'([“`*")
	word := strings.TrimRight(opened, closers)
	if word == "" && strings.Trim(field, "`") == "*" {
		opened = field
		word = field
	}
	t := token{start: len(field) - len(opened), term: strings.ReplaceAll(strings.ToLower(Unaccent(word)), "’", "'")}
	t.end = t.start + len(word)
	t.spelling = t.term
	if strings.HasPrefix(word, "-") || strings.Contains(word, "_") { // flags and variables mind their case
		t.spelling = word
		t.name = true
	}
	t.name = t.name || strings.HasPrefix(field, "`") || midSentence && strings.ContainsFunc(word, unicode.IsUpper)
	if slices.Contains([]string{"don't", "doesn't", "isn't", "aren't", "won't", "never"}, t.term) {
		t.term = "not"
		t.spelling = "not"
	}
	return t
}

// filler reports whether a word adds nothing where it stands.
func filler(word, previous string, negated bool) bool {
	switch word {
	case "", "-", "–", "—", "the", "an", "we", "our", "please", "really", "here", "that",
		"is", "are", "be", "do", "does", "let's", "we'll":
		return true
	case "always":
		return !negated
	case "will": // "we will use" is a decision, but "it will be on" is not on yet
		return previous == "we"
	case "just": // also a task runner
		return previous == "we" || previous == "let's" || previous == "please"
	}
	return false
}

// namesThing reports whether the word beside this one is likely to be a name,
// of which a plural is another name.
func namesThing(word string) bool {
	return slices.Contains([]string{
		"table", "column", "field", "branch", "folder", "directory", "package", "module", "bucket", "queue", "topic",
		"environment", "cluster", "namespace", "schema", "target", "label", "called", "named",
	}, word)
}

// inflected stems only what ends like a plural or a verb form, since a stemmer
// also makes one word of "general" and "generic". HTTPS is not a plural.
func inflected(word string) string {
	if !strings.ContainsAny(word, "aeiouy") || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) }) {
		return word
	}
	stem := Stem(word)
	if len(word)-len(stem) <= 1 || strings.HasSuffix(word, "s") || strings.HasSuffix(word, "ed") || strings.HasSuffix(word, "ing") {
		return stem
	}
	return word
}

// Sequence is a statement's words that carry meaning, in their order. Texts for which it is equal are the same statement.
func Sequence(text string) string {
	var terms []string
	for _, t := range statement(text) {
		if t.name {
			t.term = t.spelling
		}
		terms = append(terms, t.term)
	}
	return cmp.Or(strings.Join(terms, " "), text)
}
