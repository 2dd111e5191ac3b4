package secret

import "strings"

// A class is a set of kinds of byte.
type class uint16

const (
	lower class = 1 << iota
	upper
	digit
	joiner
	dot
	base64Sign
	blank
	newline
	quote
	escape

	letter = lower | upper
	alnum  = letter | digit
	word   = alnum | joiner
)

var classes = [256]class{
	'a': lower, 'b': lower, 'c': lower, 'd': lower, 'e': lower, 'f': lower, 'g': lower, 'h': lower, 'i': lower,
	'j': lower, 'k': lower, 'l': lower, 'm': lower, 'n': lower, 'o': lower, 'p': lower, 'q': lower, 'r': lower,
	's': lower, 't': lower, 'u': lower, 'v': lower, 'w': lower, 'x': lower, 'y': lower, 'z': lower,
	'A': upper, 'B': upper, 'C': upper, 'D': upper, 'E': upper, 'F': upper, 'G': upper, 'H': upper, 'I': upper,
	'J': upper, 'K': upper, 'L': upper, 'M': upper, 'N': upper, 'O': upper, 'P': upper, 'Q': upper, 'R': upper,
	'S': upper, 'T': upper, 'U': upper, 'V': upper, 'W': upper, 'X': upper, 'Y': upper, 'Z': upper,
	'0': digit, '1': digit, '2': digit, '3': digit, '4': digit, '5': digit, '6': digit, '7': digit, '8': digit,
	'9': digit,
	'_': joiner, '-': joiner, '.': dot, '+': base64Sign, '/': base64Sign, '=': base64Sign,
	' ': blank, '\t': blank, '\n': newline, '\r': newline,
	'"': quote, '\'': quote, '`': quote, '\\': escape, 0x1b: escape,
}

func is(b byte, c class) bool { return classes[b]&c != 0 }

// at is s[i], or 0 outside s.
func at(s string, i int) byte {
	if uint(i) < uint(len(s)) {
		return s[i]
	}
	return 0
}

// skip returns the first position from i whose byte is not of class c.
func skip(s string, i int, c class) int {
	for i < len(s) && is(s[i], c) {
		i++
	}
	return i
}

// until returns the first position from i whose byte is of class c or among stops.
func until(s string, i int, c class, stops string) int {
	for i < len(s) && !is(s[i], c) && (is(s[i], alnum) || strings.IndexByte(stops, s[i]) < 0) {
		i++
	}
	return i
}

// kinds is the union of the classes of the bytes of s.
func kinds(s string) (c class) {
	for i := range len(s) {
		c |= classes[s[i]]
	}
	return c
}

func only(s string, c class) bool { return skip(s, 0, c) == len(s) }

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

func hasSuffixFold(s, suffix string) bool {
	return len(s) >= len(suffix) && strings.EqualFold(s[len(s)-len(suffix):], suffix)
}

// containsFold reports whether s holds part, which is in lower case, in any case.
func containsFold(s, part string) bool {
	for i := range len(s) {
		if s[i]|0x20 == part[0] && hasPrefixFold(s[i:], part) {
			return true
		}
	}
	return false
}

// among reports whether s is, in any case, one of the words of a list that spaces separate.
func among(s, list string) bool {
	for w := range strings.SplitSeq(list, " ") {
		if len(w) == len(s) && strings.EqualFold(s, w) {
			return true
		}
	}
	return false
}
