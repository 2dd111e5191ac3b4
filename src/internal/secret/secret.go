// Package secret keeps credentials and text marked private out of everything that is stored,
// logged or sent to a model.
//
// It runs on every hook and over whole imports, so it is one linear scan (scan.go). A word may be a
// secret by its shape (tokens.go), or a label (labels.go, foreign.go, services.go) whose value
// follows in some syntax (assigned.go, pairs.go, flags.go, prose.go, table.go) or merely stands near (nearby.go).
package secret

import (
	"strings"
	"unicode/utf8"
)

const mark = "[redacted]"

// maxPasses bounds the work on text in which each removal joins two halves of a new secret.
const maxPasses = 6

// Redact replaces each secret with "[redacted]" and removes <private> text. The result is valid UTF-8
// and a second call leaves it alone. Clean text is returned as it is, without allocating.
func Redact(text string) string {
	if !utf8.ValidString(text) {
		text = strings.ToValidUTF8(text, "\uFFFD")
	}
	for range maxPasses {
		next := withoutPrivate(text)
		if len(next) == len(text) {
			next = withoutSecrets(text)
		}
		if next == text {
			return text
		}
		text = next
	}
	return mark
}

// Holds reports whether text holds a secret or <private> text.
func Holds(text string) bool {
	s := scanner{text: text}
	return s.next().found() || len(withoutPrivate(text)) != len(text)
}

func withoutSecrets(text string) string {
	var out strings.Builder
	s := scanner{text: text}
	kept := 0
	for at := s.next(); at.found(); at = s.next() {
		if kept == 0 {
			out.Grow(len(text))
		}
		out.WriteString(text[kept:at.start])
		out.WriteString(mark)
		kept = at.end
	}
	if kept == 0 {
		return text
	}
	out.WriteString(text[kept:])
	return out.String()
}
