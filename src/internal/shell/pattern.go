package shell

import (
	"slices"
	"strings"
)

// matches reports whether line starts with the pattern, in which * is any text, # a number, @ a number
// other than zero and a last $ the end of the line; a backslash makes the next character plain.
// A * must be followed by a plain character.
// Each piece is taken at its first fit, so the work grows with the line and no faster.
func matches(pattern, line string) bool {
	c := pattern[0]
	if c != '*' && c != '#' && c != '@' && c != '\\' && (line == "" || line[0] != c) {
		return false
	}
	piece, pattern, more := nextPiece(pattern)
	line, ok := cutPiece(piece, line)
	for ok && more {
		piece, pattern, more = nextPiece(pattern)
		line, ok = findPiece(piece, line)
	}
	return ok
}

func nextPiece(pattern string) (piece, rest string, more bool) {
	for i := 0; i < len(pattern); i++ {
		switch pattern[i] {
		case '\\':
			i++
		case '*':
			return pattern[:i], pattern[i+1:], true
		}
	}
	return pattern, "", false
}

// plainLength measures the plain text that a pattern starts with.
func plainLength(pattern string) int {
	for i := range len(pattern) {
		switch pattern[i] {
		case '*', '#', '@', '$', '\\':
			return i
		}
	}
	return len(pattern)
}

func findPiece(piece, line string) (string, bool) {
	plain := plainLength(piece)
	for {
		i := strings.Index(line, piece[:plain])
		if i < 0 || line == "" {
			return "", false
		}
		rest, ok := cutPiece(piece[plain:], line[i+plain:])
		if ok {
			return rest, true
		}
		line = line[i+1:]
	}
}

func cutPiece(piece, line string) (string, bool) {
	for i := 0; i < len(piece); i++ {
		c := piece[i]
		switch {
		case c == '\\':
			i++
			if line == "" || line[0] != piece[i] {
				return "", false
			}
			line = line[1:]
		case c == '$':
			return "", line == ""
		case c == '#' || c == '@':
			n := 0
			for n < len(line) && isDigit(line[n]) {
				n++
			}
			if n == 0 || c == '@' && line[0] == '0' {
				return "", false
			}
			line = line[n:]
		case line == "" || line[0] != c:
			return "", false
		default:
			line = line[1:]
		}
	}
	return line, true
}

func matchesAny(patterns []string, line string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, line) })
}
