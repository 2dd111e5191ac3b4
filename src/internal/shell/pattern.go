package shell

import (
	"slices"
	"strings"
)

// matches reports whether line starts with the pattern, in which * is any text, # a number, @ a number
// other than zero and a last $ the end of the line; a backslash makes the next character plain.
// A * must be followed by a plain character.
// Each piece between stars is taken at its first fit, so the work grows with the line and no faster.
func matches(pattern, line string) bool {
	pattern, line, ok := cutPiece(pattern, line)
	for ok && pattern != "" {
		pattern, line, ok = findPiece(pattern[len("*"):], line)
	}
	return ok
}

// plainStart is the plain text that a pattern starts with.
func plainStart(pattern string) string {
	for i := range len(pattern) {
		switch pattern[i] {
		case '*', '#', '@', '$', '\\':
			return pattern[:i]
		}
	}
	return pattern
}

// findPiece is cutPiece at the first place in the line where the piece fits.
func findPiece(pattern, line string) (patternLeft, lineLeft string, ok bool) {
	plain := plainStart(pattern)
	for !ok {
		i := strings.Index(line, plain)
		if i < 0 || line == "" {
			return "", "", false
		}
		patternLeft, lineLeft, ok = cutPiece(pattern[len(plain):], line[i+len(plain):])
		line = line[i+1:]
	}
	return patternLeft, lineLeft, true
}

// cutPiece takes the pattern, up to its first *, off the start of the line.
func cutPiece(pattern, line string) (patternLeft, lineLeft string, ok bool) {
	for ; pattern != "" && pattern[0] != '*'; pattern = pattern[1:] {
		length := 0
		switch pattern[0] {
		case '$':
			return "", "", line == ""
		case '#', '@':
			for length < len(line) && isDigit(line[length]) && (pattern[0] == '#' || line[0] != '0') {
				length++
			}
		case '\\':
			pattern = pattern[1:]
			fallthrough
		default:
			if line != "" && line[0] == pattern[0] {
				length = 1
			}
		}
		if length == 0 {
			return "", "", false
		}
		line = line[length:]
	}
	return pattern, line, true
}

func matchesAny(patterns []string, line string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, line) })
}
