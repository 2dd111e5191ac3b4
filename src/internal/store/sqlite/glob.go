package sqlite

import (
	"strings"
	"unicode"
)

// Containing is a GLOB pattern for the texts that have part in them, in any letter case. LIKE knows the cases of ASCII alone.
func Containing(part string) string {
	var pattern strings.Builder
	for _, r := range part {
		cases := string(r)
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			cases += string(other)
		}
		if cases != string(r) || strings.ContainsRune("*?[", r) {
			cases = "[" + cases + "]"
		}
		pattern.WriteString(cases)
	}
	return "*" + pattern.String() + "*"
}
