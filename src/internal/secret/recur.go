package secret

import (
	"slices"
	"strings"
)

const (
	shortestValue = 6
	maxValues     = 32
)

// Values returns the distinct secrets that Redact would replace in text, outside <private> passages,
// so that Hide can find them again where nothing announces them. It leaves out those that could be
// ordinary text: under six bytes, or a word in small letters. It stops at 32.
func Values(text string) []string {
	var values []string
	s := scanner{text: withoutPrivate(strings.ToValidUTF8(text, "\uFFFD"))}
	for at := s.next(); at.found() && len(values) < maxValues; at = s.next() {
		if v := s.text[at.start:at.end]; len(v) >= shortestValue && !only(v, lower) && !slices.Contains(values, v) {
			values = append(values, strings.Clone(v))
		}
	}
	return values
}

// Hide replaces each occurrence of the values with "[redacted]".
func Hide(text string, values []string) string {
	// The longest goes first, since it may hold a shorter one.
	for _, v := range slices.SortedFunc(slices.Values(values), func(a, b string) int { return len(b) - len(a) }) {
		if v != "" {
			text = strings.ReplaceAll(text, v, mark)
		}
	}
	return text
}
