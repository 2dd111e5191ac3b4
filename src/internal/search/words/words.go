// Package words turns text into the terms that search indexes and matches.
// Changing what it yields changes the index, and so needs a migration.
package words

import (
	"fmt"
	"iter"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxWordBytes = 64

// Index is the text to store in an FTS5 table that uses the ascii tokenizer:
// every term of text, stop words included, separated by spaces.
func Index(text string) string { return index(text, Stem) }

func index(text string, stem func(string) string) string {
	var b strings.Builder
	b.Grow(len(text))
	for word := range Split(text) {
		b.WriteString(stem(word))
		b.WriteByte(' ')
	}
	return b.String()
}

// Stems indexes many texts, and stems each word only once. Its zero value is ready.
type Stems struct{ known map[string]string }

// Index is the package's Index.
func (s *Stems) Index(text string) string { return index(text, s.Of) }

// Of is the package's Stem.
func (s *Stems) Of(word string) string {
	term, ok := s.known[word]
	if !ok {
		if s.known == nil || len(s.known) > 100_000 {
			s.known = map[string]string{}
		}
		word = strings.Clone(word) // or the map would keep the whole text alive
		term = Stem(word)
		s.known[word] = term
	}
	return term
}

// Terms are the distinct terms of text in order, without stop words.
func Terms(text string) []string { return distinct(text, false) }

// Query is Terms, except that a text of nothing but stop words keeps them.
func Query(text string) []string {
	terms := Terms(text)
	if len(terms) > 0 {
		return terms
	}
	return distinct(text, true)
}

// Spelled yields each of Terms with the first word that gave it.
func Spelled(text string) iter.Seq2[string, string] { return spelled(text, false) }

func spelled(text string, keepStops bool) iter.Seq2[string, string] {
	return func(yield func(term, word string) bool) {
		text := fold(text) // so that a word is found again in it
		seen := map[string]bool{}
		for word := range Split(text) {
			if !keepStops && (Stop(word) || loneIdeograph(word, text)) {
				continue
			}
			term := Stem(word)
			if seen[term] {
				continue
			}
			seen[term] = true
			if !yield(term, word) {
				return
			}
		}
	}
}

func distinct(text string, keepStops bool) (terms []string) {
	for term := range spelled(text, keepStops) {
		terms = append(terms, term)
	}
	return terms
}

// loneIdeograph reports whether word is a single CJK character of a text long
// enough to be matched by its pairs, which say far more.
func loneIdeograph(word, text string) bool {
	r, size := utf8.DecodeRuneInString(word)
	if size != len(word) || !unspaced(r) {
		return false
	}
	before, after, _ := strings.Cut(text, word)
	prev, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	return unspaced(prev) || unspaced(next)
}

// Phrase quotes a term for an FTS5 MATCH, so that it can never be syntax.
func Phrase(term string) string {
	return `"` + strings.ReplaceAll(term, `"`, `""`) + `"`
}

// Split yields the words of text in lower case and without accents, not yet
// stemmed. An identifier yields its parts and then the whole, so that
// getUserId, get_user_id and "user id" meet. Scripts written without spaces
// yield each character and each pair.
func Split(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		text := fold(text)
		for i := 0; i < len(text); {
			r, size := utf8.DecodeRuneInString(text[i:])
			plain := plainWord(text[i:])
			switch {
			case plain != "":
				size = len(plain)
				if !yield(plain) {
					return
				}
			case unspaced(r):
				next, width := utf8.DecodeRuneInString(text[i+size:])
				if !yield(text[i:i+size]) || unspaced(next) && !yield(text[i:i+size+width]) {
					return
				}
			case wordRune(r):
				size = strings.IndexFunc(text[i:], func(r rune) bool { return r != '_' && !wordRune(r) || unspaced(r) })
				if size < 0 {
					size = len(text) - i
				}
				if !identifier(text[i:i+size], text[i+size:], yield) {
					return
				}
			}
			i += size
		}
	}
}

// plainWord is the word with which a text starts, if that is only small ASCII letters. Most are, and need no further look.
func plainWord(text string) string {
	end := 0
	for end < len(text) && 'a' <= text[end] && text[end] <= 'z' {
		end++
	}
	goesOn := end < len(text) && (text[end] >= utf8.RuneSelf || text[end] == '_' || wordRune(rune(text[end])))
	if goesOn || end == 1 || end > maxWordBytes {
		return ""
	}
	return text[:end]
}

func identifier(word, after string, yield func(string) bool) bool {
	emit := func(part string) bool {
		return part == "" || len(part) > maxWordBytes || yield(strings.ToLower(part))
	}
	// C++, C# and F# would otherwise all be single letters.
	if len(word) == 1 && strings.HasPrefix(after, "++") {
		return emit(word + "pp")
	}
	if len(word) == 1 && strings.HasPrefix(after, "#") {
		return emit(word + "sharp")
	}
	start := 0
	var prev rune
	for i, r := range word {
		if r == '_' || unicode.IsUpper(r) && startsPart(prev, word[i+utf8.RuneLen(r):]) {
			if !emit(word[start:i]) {
				return false
			}
			start = i
			if r == '_' {
				start++
			}
		}
		prev = r
	}
	return emit(word[start:]) && (start == 0 || emit(strings.ReplaceAll(word, "_", "")))
}

// startsPart reports whether a capital begins a new part: the U of getUser and
// the S of HTTPServer, but not the L of URLs.
func startsPart(prev rune, rest string) bool {
	if unicode.IsLower(prev) {
		return true
	}
	next, _ := utf8.DecodeRuneInString(rest)
	return (unicode.IsUpper(prev) || unicode.IsDigit(prev)) && unicode.IsLower(next) && rest != "s"
}

func wordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) && r < 0xfe00
}

func unspaced(r rune) bool {
	return r >= 0x0e00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}

// Count words a number of things: "1 memory", "2 memories".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "ry"):
		noun = strings.TrimSuffix(noun, "y") + "ies"
	default:
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Few lists the first few names, and counts the rest.
func Few(names []string) string {
	const shown = 5
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}
