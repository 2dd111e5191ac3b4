package instruction

import (
	"strings"
	"unicode"
)

// word is one word of a sentence.
type word struct {
	// typed is the word as it stands, and plain is it in lower case without the punctuation around it.
	typed, plain string
	// start and end are its place in the sentence.
	start, end int
}

// endsPhrase reports whether a pause follows the word.
func (w word) endsPhrase() bool {
	return w.plain == "" || strings.ContainsAny(w.typed[len(w.typed)-1:], ",;:")
}

// isCode reports whether a word is a path, an identifier, an address or a number.
func (w word) isCode() bool {
	camel := len(w.typed) > 2 && strings.ContainsFunc(w.typed[1:], unicode.IsUpper) && strings.ContainsFunc(w.typed[1:], unicode.IsLower)
	constant := len(w.plain) > 5 && w.typed == strings.ToUpper(w.typed) && w.typed != strings.ToLower(w.typed)
	return constant || camel && !strings.HasSuffix(w.plain, "rs") || strings.ContainsAny(w.plain, "/._#@0123456789")
}

func split(sentence string) []word {
	var all []word
	offset := 0
	for field := range strings.FieldsSeq(sentence) {
		start := offset + strings.Index(sentence[offset:], field)
		offset = start + len(field)
		// "Project:Troy" is two words.
		label, value, found := strings.Cut(field, ":")
		if found && isWord(label) && value != "" && unicode.IsUpper([]rune(value)[0]) {
			all = append(all, newWord(label, start))
			start, field = start+len(label)+1, value
		}
		all = append(all, newWord(field, start))
	}
	return all
}

func isWord(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}

func newWord(typed string, start int) word {
	plain := strings.TrimFunc(typed, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '#' })
	plain = strings.ToLower(strings.ReplaceAll(plain, "’", "'"))
	return word{typed: typed, plain: plain, start: start, end: start + len(typed)}
}

// opensWith is the number of words in the first of the phrases that the words start with, or 0.
func opensWith(all []word, phrases ...string) int {
	for _, phrase := range phrases {
		length := 0
		for want := range strings.SplitSeq(phrase, " ") {
			if length == len(all) || all[length].plain != want {
				length = 0
				break
			}
			length++
		}
		if length > 0 {
			return length
		}
	}
	return 0
}

func holds(all []word, phrases ...string) bool {
	for i := range all {
		if opensWith(all[i:], phrases...) > 0 {
			return true
		}
	}
	return false
}
