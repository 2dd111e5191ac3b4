package bert

import (
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A vocabulary numbers the pieces of words. One that continues a word starts with ##.
type vocabulary map[string]int

func readVocabulary(path string) (vocabulary, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	pieces := strings.Split(string(content), "\n")
	v := make(vocabulary, len(pieces))
	for number, piece := range pieces {
		v[piece] = number
	}
	return v, nil
}

// tokens cuts the start of a text into pieces as BERT's WordPiece does, between the marks for start and end.
func (v vocabulary) tokens(text string, limit int) []int {
	tokens := []int{v["[CLS]"]}
	for word := range strings.FieldsSeq(spaced(text)) {
		if len(tokens) >= limit {
			break
		}
		tokens = append(tokens, v.pieces(word)...)
	}
	return append(tokens[:min(len(tokens), limit-1)], v["[SEP]"])
}

// spaced is the text in lower case and without accents, with spaces around each character that is a word by itself.
func spaced(text string) string {
	var out strings.Builder
	for _, r := range norm.NFD.String(text) {
		isASCIISymbol := r < utf8.RuneSelf && unicode.IsSymbol(r)
		switch {
		case unicode.IsSpace(r):
			out.WriteByte(' ')
		case r == utf8.RuneError, unicode.In(r, unicode.Mn, unicode.C):
		case isASCIISymbol, unicode.IsPunct(r), unicode.Is(unicode.Unified_Ideograph, r):
			out.WriteString(" " + string(r) + " ")
		default:
			out.WriteRune(unicode.ToLower(r))
		}
	}
	return out.String()
}

// pieces takes the longest known piece off the start of a word, again and again.
func (v vocabulary) pieces(word string) []int {
	const longestWord = 100
	unknown := []int{v["[UNK]"]}
	if utf8.RuneCountInString(word) > longestWord {
		return unknown
	}
	var pieces []int
	for prefix := ""; word != ""; prefix = "##" {
		end := len(word)
		piece, known := v[prefix+word]
		for !known && end > 1 {
			end--
			piece, known = v[prefix+word[:end]]
		}
		if !known {
			return unknown
		}
		pieces = append(pieces, piece)
		word = word[end:]
	}
	return pieces
}
