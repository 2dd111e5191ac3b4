package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Paths returns every word of the line that may be a path, once each, sorted. A word after a cd is given from
// the folder in which the line started: "cd payroll && cat a.csv" names payroll and payroll/a.csv.
// Whole paths, ~ and patterns stay as written. It errs towards too many: grep's pattern is among them.
func (l Line) Paths() []string {
	var paths []string
	add := func(dir, word string) {
		for _, p := range pathsIn(word) {
			paths = append(paths, joined(dir, p))
		}
	}
	l.script.visit(".", 0, visitor{command: func(Command) {}, word: add})
	if l.script == nil { // it may have run all the same
		for word := range strings.FieldsSeq(l.text) {
			add(".", word)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// pathsIn returns a word and the paths that may be inside it: --file=a, HEAD:a, {a,b}, $ROOT/a, open('a/b').
func pathsIn(word string) []string {
	const longest = 4096
	var paths []string
	if word != "" && !isFlag(word) && len(word) <= longest && !strings.ContainsAny(word, "\n$") {
		paths = append(paths, word)
	}
	if hasDrive(word) {
		return paths
	}
	isText := strings.ContainsAny(word, " \t\n")
	for piece := range strings.FieldsFuncSeq(word, func(r rune) bool { return strings.ContainsRune(" \t\r\n=:,;'\"`(){}<>|&@", r) }) {
		if strings.HasPrefix(piece, "$") {
			_, piece, _ = strings.Cut(piece, "/")
		}
		// In a message or a program's text, a plain word is just a word.
		if piece == "" || piece == word || isFlag(piece) || isText && !strings.ContainsAny(strings.TrimRight(piece, "."), `/\.`) {
			continue
		}
		paths = append(paths, piece)
		// What follows ${ROOT} or $(pwd) only looks like a whole path.
		if piece[0] == '/' && len(piece) > 1 && strings.Contains(word, "$") {
			paths = append(paths, piece[1:])
		}
	}
	return paths
}

// A placedWord is a word with the state of the shell that reads it.
type placedWord struct {
	value string
	place
}

// noteWords keeps the words of a node, other than those of the commands inside it.
func (s *script) noteWords(line string, n syntax.Node, at place) {
	syntax.Walk(n, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Redirect:
			if n.Op == syntax.DplOut || n.Op == syntax.DplIn {
				return false
			}
		case *syntax.Word:
			if len(n.Parts) > 0 {
				s.others = append(s.others, placedWord{readWord(line, n).value, at})
			}
			return false
		case *syntax.Stmt:
			return false
		}
		return true
	})
}
