package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A script is a line as the simple commands that it runs.
type script struct {
	steps  []*step
	seen   int  // statements, which bounds how deep they nest too
	writes bool // redirects into a file
	jumps  bool // may leave early or set its own exit status
	echo   *echo
	others []placedWord // words that belong to no command: redirections, here-documents, a loop's items
}

// A step is one simple command, with all that the line around it means for it.
type step struct {
	vars    []word // assignments in front of it
	words   []word // wrappers, program and arguments
	start   int    // where the program stands, after the wrappers
	program string
	node    *syntax.Stmt
	place
	position
}

func (st *step) args() []word { return st.words[min(st.start+1, len(st.words)):] }

// A place is the state that earlier commands leave for later ones.
type place struct {
	cds      []string // where each cd so far went; "" for a folder that cannot be known
	exports  []word
	preludes []*step // such as "source .venv/bin/activate"
	pipefail bool
}

func (at *place) cd(to string) { at.cds = append(slices.Clip(at.cds), to) }

// folder is where the shell stands if the line started in start, or "" when that cannot be known.
func (at *place) folder(start string) string {
	for _, to := range at.cds {
		start = resolve(start, to)
	}
	return start
}

// A position is what the operators around a command mean for it.
type position struct {
	decisive bool // if the line exits 0, it ran and exited 0
	detached bool // in the background or negated
	optional bool // after ||
	enclosed bool // in a loop, condition, function or substitution
	fed      bool // reads a pipe
	// writesFile says that its output is redirected into a file.
	writesFile bool
	// after are the statements to the left of each && that it stands behind.
	after   []*syntax.Stmt
	view    view
	head    int // lines that a head lets through, or 0
	tail    int // the same for a tail; 1 when the number is not known
	nesting int // of sh -c
}

// parse returns nil for a line that is too long or is not shell.
func parse(line string) *script {
	s := &script{}
	if len(line) > maxLine || tooDeep(line) || !s.read(line, &place{}, position{decisive: true}) || s.seen > maxCommands {
		return nil
	}
	// The client forgives status 1 when the last command is one that answers with it, whichever failed.
	forgiven := len(s.steps) > 0 && s.echo == nil && s.steps[len(s.steps)-1].answersWithStatus()
	if s.jumps || forgiven {
		for _, st := range s.steps {
			st.decisive = false
		}
	}
	return s
}

// tooDeep spares the parser brackets that would make it recurse thousands of times.
func tooDeep(line string) bool {
	depth := 0
	for i := 0; i < len(line) && depth <= maxCommands; i++ {
		switch line[i] {
		case '(', '{':
			depth++
		case ')', '}':
			depth = max(depth-1, 0)
		}
	}
	return depth > maxCommands
}

func (st *step) answersWithStatus() bool {
	return among(st.program, "grep egrep fgrep rg find diff cmp test [") || st.program == "git" && valueAt(st.gitArgs(), 0) == "grep"
}

func (s *script) read(line string, at *place, pos position) bool {
	line = strings.ReplaceAll(line, "\r\n", "\n")
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return false
	}
	stmts := file.Stmts
	if pos.nesting == 0 {
		s.echo, stmts = cutEcho(line, stmts)
	}
	s.list(line, stmts, at, pos)
	return true
}

func (s *script) list(line string, stmts []*syntax.Stmt, at *place, pos position) {
	for i, stmt := range stmts {
		p := pos
		// set -e is not trusted: the client runs a line inside an && list, where it has no effect.
		p.decisive = pos.decisive && i == len(stmts)-1
		s.statement(line, stmt, at, p)
	}
}

func (s *script) statement(line string, stmt *syntax.Stmt, at *place, pos position) {
	s.seen++
	if s.seen > maxCommands {
		return
	}
	if stmt.Background || stmt.Coprocess || stmt.Negated {
		pos.decisive, pos.detached = false, true
	}
	for _, r := range stmt.Redirs {
		s.redirect(line, r, &pos)
		s.noteWords(line, r, *at)
		s.readEnclosed(line, r, *at, pos)
	}
	switch c := stmt.Cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		s.readEnclosed(line, c, *at, pos)
		if s.seen <= maxCommands {
			s.command(line, stmt, c, at, pos)
		}
	case *syntax.BinaryCmd:
		s.pair(line, c, at, pos)
	case *syntax.Subshell:
		inner := *at
		s.list(line, c.Stmts, &inner, pos)
	case *syntax.Block:
		s.list(line, c.Stmts, at, pos)
	case *syntax.TimeClause:
		if c.Stmt != nil {
			s.statement(line, c.Stmt, at, pos)
		}
	case *syntax.DeclClause:
		s.readEnclosed(line, c, *at, pos)
		st := &step{program: "export", place: *at, position: pos}
		for _, a := range c.Args {
			st.vars = append(st.vars, readAssignment(line, a))
		}
		at.exports = append(slices.Clip(at.exports), st.vars...)
		s.steps = append(s.steps, st)
	default:
		first := len(s.steps)
		s.noteWords(line, c, *at)
		s.readEnclosed(line, c, *at, pos)
		if slices.ContainsFunc(s.steps[first:], func(st *step) bool { return among(st.program, "cd pushd popd") }) {
			at.cd("")
		}
		// A loop or a condition can fail by itself.
		s.steps = append(s.steps, &step{program: "[[", position: pos})
	}
}

// readEnclosed reads the commands inside a node, which count for what the line does but prove nothing.
func (s *script) readEnclosed(line string, n syntax.Node, at place, pos position) {
	syntax.Walk(n, func(n syntax.Node) bool {
		stmt, ok := n.(*syntax.Stmt)
		if ok {
			s.statement(line, stmt, &at, position{enclosed: true, nesting: pos.nesting})
		}
		return !ok
	})
}

func (s *script) pair(line string, c *syntax.BinaryCmd, at *place, pos position) {
	left, right := pos, pos
	switch c.Op {
	case syntax.AndStmt:
		right.after = append(slices.Clip(pos.after), c.X)
	case syntax.OrStmt:
		left.decisive, right.decisive, right.optional = false, false, true
	default:
		left.decisive, right.fed = pos.decisive && at.pipefail, true
		left.through(c.Y)
		before, after := *at, *at
		s.statement(line, c.X, &before, left)
		s.statement(line, c.Y, &after, right)
		return
	}
	s.statement(line, c.X, at, left)
	s.statement(line, c.Y, at, right)
}

func (s *script) command(line string, stmt *syntax.Stmt, c *syntax.CallExpr, at *place, pos position) {
	st := &step{node: stmt, place: *at, position: pos, words: make([]word, len(c.Args))}
	for _, a := range c.Assigns {
		st.vars = append(st.vars, readAssignment(line, a))
	}
	for i, a := range c.Args {
		st.words[i] = readWord(line, a)
	}
	st.start = unwrap(st.words)
	st.program = programOf(valueAt(st.words, st.start))
	args := st.args()
	if among(st.program, "sh bash zsh") && st.start == 0 && len(st.vars) == 0 && len(args) == 2 &&
		among(args[0].value, "-c -lc") && !args[1].expands && pos.nesting < 2 {
		inner := *at
		inner.pipefail = false
		pos.nesting++
		if s.read(args[1].value, &inner, pos) {
			return
		}
	}
	s.steps = append(s.steps, st)
	s.jumps = s.jumps || among(st.program, "exit return exec trap")
	at.follow(st)
}

// follow applies a command that changes the shell's own state.
func (at *place) follow(st *step) {
	args := st.args()
	switch st.program {
	case "cd", "pushd":
		args = args[skipFlags(args, 0, ""):]
		if len(args) != 1 || args[0].expands || st.optional {
			at.cd("")
			return
		}
		at.cd(args[0].value)
	case "popd":
		at.cd("")
	case "set":
		if hasAny(args, "pipefail") {
			at.pipefail = isFlag(args[0].value) && !hasAny(args, "+o") && !st.optional
		}
	}
	if st.isPrelude() {
		at.preludes = append(slices.Clip(at.preludes), st)
	}
}

func (st *step) isPrelude() bool {
	first := valueAt(st.args(), 0)
	return among(st.program, "source . unset") || st.program == "set" && among(first, "-a +a") ||
		among(st.program, "conda mamba micromamba nvm fnm rvm sdk") && among(first, "activate use")
}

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
	pos.writesFile = pos.writesFile || target != "/dev/null"
	s.writes = s.writes || pos.writesFile
	if r.N != nil && r.N.Value == "2" {
		pos.view = max(pos.view, filtered)
	} else {
		pos.view = altered
	}
}
