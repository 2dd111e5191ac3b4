package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Paths returns every word of the line that may be a path, once each, sorted. A word after a cd is given from
// the folder in which the line started: "cd payroll && cat a.csv" names payroll and payroll/a.csv.
// Whole paths, ~ and patterns stay as written. It errs towards too many: grep's pattern is among them.
func (l Line) Paths() []string {
	paths := l.script.paths(".", 0)
	if l.script == nil { // it may have run all the same
		paths = pathsFrom(".", strings.Fields(l.text)...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (s *script) paths(start string, nesting int) (paths []string) {
	if s == nil || nesting > maxNesting {
		return nil
	}
	for _, st := range s.steps {
		dir := st.lastKnownFolder(start)
		words := st.words
		if len(words) > 0 && !strings.Contains(words[0].value, "/") { // a program's bare name is no path
			words = words[1:]
		}
		paths = append(paths, pathsFrom(dir, valuesOf(slices.Concat(words, st.vars))...)...)
		paths = append(paths, pathsFrom(dir, st.searchedUnnamed()...)...)
		for _, c := range startedBy(st.words) {
			paths = append(paths, c.inner().paths(dir, nesting+1)...)
		}
	}
	for _, w := range s.others {
		paths = append(paths, pathsFrom(w.lastKnownFolder(start), w.value)...)
	}
	return paths
}

func pathsFrom(dir string, words ...string) (paths []string) {
	for _, word := range words {
		for _, p := range pathsIn(word) {
			paths = append(paths, joined(dir, p))
		}
	}
	return paths
}

// lastKnownFolder follows the cds from start, passing over those whose target cannot be known.
func (at *place) lastKnownFolder(start string) string {
	for _, to := range at.cds {
		if to != "-" {
			start = joined(start, to)
		}
	}
	return start
}

// joined is the path p as seen from dir, with forward slashes.
func joined(dir, p string) string {
	p = strings.ReplaceAll(p, `\`, "/")
	if path.IsAbs(p) || hasDrive(p) || strings.HasPrefix(p, "~") {
		return path.Clean(p)
	}
	return path.Join(dir, p)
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
	return append(paths, quotedNames(word)...)
}

// quotedNames are the single words that a program's text has in quotes, from which it may put a path together.
func quotedNames(text string) (names []string) {
	for _, quote := range []string{"'", `"`} {
		parts := strings.Split(text, quote)
		for i := 1; i < len(parts)-1; i++ {
			if parts[i] != "" && !strings.ContainsAny(parts[i], " \t\r\n") {
				names = append(names, parts[i])
			}
		}
	}
	return names
}

// searchedUnnamed gives patterns for the upper levels of the folders that a step searches, if its output hides which file a line is from.
func (st *step) searchedUnnamed() (patterns []string) {
	args := st.args()
	hasLetter := func(letters string) bool {
		return slices.ContainsFunc(args, func(w word) bool {
			return isFlag(w.value) && !strings.HasPrefix(w.value, "--") && strings.ContainsAny(w.value, letters)
		})
	}
	hides := hasAny(args, "--no-filename --heading")
	switch {
	case st.program == "rg" && (hides || hasLetter("Ip")):
	case among(st.program, "grep egrep fgrep") && (hides || hasLetter("h")) && (hasLetter("rR") || hasAny(args, "--recursive")):
	default:
		return nil
	}
	folders := slices.DeleteFunc(valuesOf(args), isFlag)
	if len(folders) < 2 { // the first is the pattern
		folders = []string{"."}
	}
	for _, folder := range folders {
		patterns = append(patterns, folder+"/*/*", folder+"/*/*/*")
	}
	return patterns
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
