package summarize

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"carryover/src/internal/learn/rules"
	"carryover/src/internal/words"
)

// wording is the vocabulary of a text.
type wording struct {
	lower string
	terms map[string]bool
}

func newWording(text string) wording {
	w := wording{strings.ToLower(text), map[string]bool{}}
	for word := range words.Split(text) {
		w.terms[words.Stem(word)] = true
		w.terms[words.Stem(word+"s")] = true // the stemmer leaves short plurals, such as "PRs", alone
	}
	return w
}

// share is the part of text's terms that the wording has.
func (w wording) share(text string) float64 {
	terms, held := words.Terms(text), 0
	for _, term := range terms {
		if w.terms[term] {
			held++
		}
	}
	return float64(held) / float64(max(len(terms), 1))
}

// bearsOut lets a text be reworded, but not bring in a name, number, path or address.
func (w wording) bearsOut(text string) bool {
	for _, sentence := range rules.Sentences(text) {
		for i, word := range strings.Fields(sentence) {
			word = strings.TrimFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
			first, _ := utf8.DecodeRuneInString(word)
			literal := strings.ContainsAny(word, "0123456789_@") || strings.Contains(word, "://") || word != "" && words.SourceFile(word)
			if literal && !strings.Contains(w.lower, strings.ToLower(word)) && w.share(word) < 1 ||
				i > 0 && unicode.IsUpper(first) && !words.Stop(strings.ToLower(word)) && w.share(word) < 1 {
				return false
			}
		}
	}
	return w.share(text) >= 0.5
}

// speaksOf reports whether the wording has any of text's terms.
func (w wording) speaksOf(text string) bool { return w.share(text) > 0 }

// reportWords are those in which any piece of work is reported.
const reportWords = "abandon assistant attempt avoid choice choose decide decision defer developer discuss done drop due favor favour " +
	"finish hence pending prefer reject remain replace request resolve session switch therefore thus unfinished undecided user"

// restates reports whether text is mostly in the words of said, and not put together from elsewhere in a digest.
func restates(text, said string) bool { return newWording(said).share(text) >= 0.6 }

// lacksSubject reports whether text is about something that the wording does not have. One such word
// is enough in a restatement of said, where it has taken another's place. A free account may have a few.
func (w wording) lacksSubject(text, said string) bool {
	const termsPerNewWord = 6
	free := words.Terms(reportWords)
	terms := words.Terms(text)
	lacking := slices.DeleteFunc(slices.Clone(terms), func(term string) bool {
		return w.terms[term] || words.Everyday(term) || slices.Contains(free, term)
	})
	return len(lacking) > 0 && (restates(text, said) || len(lacking)*termsPerNewWord > len(terms))
}

func negation(word string) bool {
	return slices.Contains([]string{"no", "not", "never", "t", "dont", "cannot", "avoid", "without", "stop", "不", "别"}, word)
}

// turnsDown reports whether what follows a word is the side not taken, and
// which words end that before the clause does.
func turnsDown(word string) (until []string, ok bool) {
	switch words.Stem(word) {
	case "than", "instead", "over", "drop", "reject", "abandon":
		return []string{"for"}, true
	case "from", "off":
		return []string{"to"}, true
	case "replac", "swap":
		return []string{"with", "by", "for"}, true
	}
	return nil, negation(word)
}

// stance says whether a term is stated, turned down, or both.
type stance struct{ stated, turnedDown bool }

func stances(text string) map[string]stance {
	all := map[string]stance{}
	for _, sentence := range rules.Sentences(text) {
		for clause := range strings.FieldsFuncSeq(sentence, func(r rune) bool { return strings.ContainsRune(",;:()—→，。；", r) }) {
			var down bool
			var until []string
			for word := range words.Split(clause) {
				ends, turns := turnsDown(word)
				term := words.Stem(word)
				switch {
				case turns && (word != "from" || strings.Contains(clause, " to ")):
					down, until = true, ends
				case slices.Contains(until, word), slices.Contains([]string{"but", "because", "since", "so"}, word):
					down = false
				case !words.Stop(word) && term != "use":
					all[term] = stance{all[term].stated || !down, all[term].turnedDown || down}
				}
			}
		}
	}
	return all
}

// reverses reports whether text states what said only turns down, or only turns down what
// it only states. One such term is enough in a restatement; in a free account it takes half of them.
func reverses(text, said string) bool {
	original := stances(said)
	var shared, turned int
	for term, is := range stances(text) {
		was, ok := original[term]
		if !ok {
			continue
		}
		shared++
		if is.stated && !was.stated || !is.stated && !was.turnedDown {
			turned++
		}
	}
	return turned > 0 && (restates(text, said) || 2*turned >= shared)
}

// reproaches reports whether a sentence asks for what it denies, as "Why didn't you run the linter?" does.
func reproaches(said string) bool {
	said = strings.ReplaceAll(strings.ToLower(said), "’", "'")
	omissions := []string{"didn't", "did not", "haven't", "have not", "hasn't", "wasn't", "weren't"}
	return strings.HasSuffix(said, "?") ||
		slices.ContainsFunc(omissions, func(omission string) bool { return strings.Contains(said, omission) })
}

// lastClause reports whether text is said, or a clause that ends it and stands
// alone, as the rule does in "Fix the cache, and never skip a test".
func lastClause(text, said string) bool {
	plain := func(s string) string { return strings.TrimRight(strings.ToLower(s), ".!。") }
	before, ok := strings.CutSuffix(plain(said), plain(text))
	joined := slices.ContainsFunc([]string{", and ", ", but ", "; "}, func(joint string) bool { return strings.HasSuffix(before, joint) })
	return ok && (before == "" || joined && !slices.ContainsFunc(slices.Collect(words.Split(before)), negation))
}
