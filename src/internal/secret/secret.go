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
			next = replace(text, secrets(text), mark)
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
	return s.next().found() || len(privatePassages(text)) > 0
}

// secrets finds all secrets of a text.
func secrets(text string) (all []span) {
	s := scanner{text: text}
	for found := s.next(); found.found(); found = s.next() {
		all = append(all, found)
	}
	return all
}

// replace puts another text in the place of each span. The spans are in order, and do not overlap.
func replace(text string, spans []span, with string) string {
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	kept := 0
	for _, s := range spans {
		out.WriteString(text[kept:s.start])
		out.WriteString(with)
		kept = s.end
	}
	out.WriteString(text[kept:])
	return out.String()
}
