package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// fold drops from text what writers add or leave out at will: accents, Arabic
// and Hebrew vowel marks, and the choice among forms of one letter.
func fold(text string) string {
	var previous rune
	return mapDecomposed(text, func(r rune) rune {
		shortI := r == '\u0306' && unicode.ToLower(previous) == 'и' // й is a letter of its own
		previous = r
		if shortI {
			return r
		}
		return plainSemitic(plainLatin(r))
	})
}

// Unaccent drops accents and folds compatibility forms. Unlike fold it can
// never change: hashes of what it yields are stored, and cannot be rebuilt.
func Unaccent(text string) string { return mapDecomposed(text, plainLatin) }

func mapDecomposed(text string, plain func(rune) rune) string {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			bare := strings.Map(plain, norm.NFKD.String(text))
			return norm.NFC.String(strings.ReplaceAll(bare, "ß", "ss"))
		}
	}
	return text
}

// plainLatin is r without its stroke, or -1 for an accent. Marks that spell,
// such as Japanese voicing marks, stay.
func plainLatin(r rune) rune {
	switch {
	case r >= 0x300 && r <= 0x36f:
		return -1
	case r == 'ø', r == 'Ø':
		return r - 'ø' + 'o'
	case r == 'ł', r == 'Ł':
		return 'l'
	}
	return r
}

// plainSemitic is the usual form of an Arabic or Hebrew letter, or -1 for a mark.
func plainSemitic(r rune) rune {
	const firstHebrew, lastArabic = 0x0590, 0x08ff
	if r < firstHebrew || r > lastArabic {
		return r
	}
	switch r {
	case '\u0640': // tatweel only stretches a word
		return -1
	case '\u0671': // alef wasla
		return '\u0627'
	case '\u0649', '\u06cc': // alef maksura and Persian yeh
		return '\u064a'
	case '\u0629': // ta marbuta
		return '\u0647'
	case '\u06a9': // Persian kaf
		return '\u0643'
	}
	if unicode.Is(unicode.Mn, r) {
		return -1
	}
	return r
}
