package memory

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Clip shortens s to at most limit characters, the closing ellipsis included.
// It never cuts inside a character.
func Clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	if limit <= 0 {
		return ""
	}
	cut, n := 0, 0
	for i := range s {
		if n == limit-1 {
			cut = i
		}
		if n == limit {
			space := strings.LastIndexByte(s[:cut], ' ')
			if space > cut-20 && space > cut/2 {
				cut = space
			}
			return strings.TrimRight(s[:cut], " \n") + "…"
		}
		n++
	}
	return s
}

// Printable drops what could steer a terminal or hide text from a reader:
// escape sequences, control characters other than newline and tab, and
// direction overrides.
func Printable(s string) string {
	if !strings.ContainsFunc(s, hidden) {
		return s
	}
	var b strings.Builder
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		i += size
		switch {
		case r == 0x1b && strings.HasPrefix(s[i:], "["):
			for i++; i < len(s) && s[i] >= 0x20 && s[i] <= 0x3f; i++ {
			}
			if i < len(s) && s[i] >= 0x40 && s[i] <= 0x7e {
				i++
			}
		case r == utf8.RuneError || !hidden(r):
			b.WriteRune(r)
		}
	}
	return b.String()
}

func hidden(r rune) bool {
	if r < utf8.RuneSelf {
		return r == 0x7f || r < ' ' && r != '\n' && r != '\t'
	}
	return unicode.IsControl(r) || r == utf8.RuneError ||
		r >= 0x202a && r <= 0x202e || r >= 0x2066 && r <= 0x2069 || r >= 0xe0000 && r <= 0xe007f
}

// OneLine is Printable with every run of white space folded to one space.
func OneLine(s string) string {
	return strings.Join(strings.Fields(Printable(s)), " ")
}
