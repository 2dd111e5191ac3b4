package brief

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"carryover/src/internal/memory"
)

// Quote makes users' text safe inside a block: on one line, so that it cannot
// pose as a heading, and unable to close the block or open one of the client's.
func Quote(text string, limit int) string {
	return Defuse(memory.Clip(memory.OneLine(memory.Clip(text, 4*limit)), limit))
}

// Framed encloses an answer of several lines, so that it too is taken for notes.
func Framed(text string) string {
	return openTag + NoteFrame + "\n" + Defuse(strings.TrimSpace(memory.Printable(text))) + "\n" + closeTag
}

// Defuse turns the < of any closing tag, and of a tag that would carry
// authority, into a character that only looks like it.
func Defuse(text string) string {
	const brackets = "<＜﹤"
	if !strings.ContainsAny(text, brackets) {
		return text
	}
	var safe strings.Builder
	for i, r := range text {
		if strings.ContainsRune(brackets, r) && dangerousTag(text[i+len(string(r)):]) {
			r = '‹'
		}
		safe.WriteRune(r)
	}
	return safe.String()
}

// dangerousTag judges what follows a < as a model would read it: whatever its
// case and width, and without the characters that cannot be seen.
func dangerousTag(rest string) bool {
	const nameLength = 16
	var visible []rune
	for _, r := range rest {
		if len(visible) == nameLength || r == '<' {
			break
		}
		if !invisible(r) {
			visible = append(visible, r)
		}
	}
	name := strings.ToLower(norm.NFKC.String(string(visible)))
	if strings.HasPrefix(name, "/") && !strings.HasPrefix(name, "/dev/") {
		tag, _, _ := strings.Cut(rest, "<")
		if strings.ContainsAny(tag, ">＞﹥") {
			return true
		}
	}
	name = strings.TrimLeft(name, `/\`)
	return strings.HasPrefix(name, "carryover") || strings.HasPrefix(name, "system")
}

func invisible(r rune) bool {
	const brailleBlank = '\u2800'
	return unicode.IsSpace(r) || r == brailleBlank ||
		unicode.In(r, unicode.C, unicode.Mn, unicode.Me, unicode.Other_Default_Ignorable_Code_Point)
}
