package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A view is how much of a command's output reaches the transcript.
type view int

const (
	whole    view = iota // all of it, or its end
	filtered             // some lines, unchanged
	altered              // rewritten, counted or sent elsewhere
)

// through narrows the view by the command that reads the pipe.
func (pos *position) through(reader *syntax.Stmt) {
	c, ok := reader.Cmd.(*syntax.CallExpr)
	if !ok || len(c.Args) == 0 || slices.ContainsFunc(reader.Redirs, func(r *syntax.Redirect) bool { return r.Op != syntax.DplOut }) {
		pos.view = altered
		return
	}
	switch programOf(c.Args[0].Lit()) {
	case "tee", "cat":
	case "tail":
		n := max(lineCount(c.Args[1:]), 1)
		if pos.tail == 0 || n < pos.tail {
			pos.tail = n
		}
	case "head":
		// Before a second cut, a short output no longer shows that head cut nothing.
		n := lineCount(c.Args[1:])
		if n > 0 && pos.head == 0 && pos.tail == 0 {
			pos.head = n
		} else {
			pos.view = max(pos.view, filtered)
		}
	case "grep", "egrep", "fgrep", "rg", "sort", "uniq":
		pos.view = max(pos.view, filtered)
		for _, a := range c.Args[1:] {
			if a.Lit() == "--only-matching" || hasShortFlag(a.Lit(), "o") {
				pos.view = altered
			}
		}
	default:
		pos.view = altered
	}
}

func lineCount(args []*syntax.Word) int {
	if len(args) == 0 {
		return 10
	}
	count := strings.TrimPrefix(strings.TrimPrefix(args[0].Lit(), "-"), "n")
	if count == "" && len(args) > 1 {
		count = args[1].Lit()
	}
	n, _ := strconv.Atoi(count)
	return n
}

func (s *script) redirect(line string, r *syntax.Redirect, pos *position) {
	target := sourceOf(line, r.Word)
	switch r.Op {
	case syntax.RdrIn, syntax.DplIn, syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		return
	case syntax.DplOut:
		if target == "1" || target == "2" {
			return
		}
	}
	s.writes = s.writes || target != "/dev/null"
	if r.N != nil && r.N.Value == "2" {
		pos.view = max(pos.view, filtered)
	} else {
		pos.view = altered
	}
}
