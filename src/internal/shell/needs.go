package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A Need is a command that must have passed since the last edit. It need not be a check that the tables know.
type Need struct {
	root string
	// calls are the command as run from each folder in which it may be meant.
	calls []*call
	// Beside are other needs. They are checks too, so running one is no edit.
	Beside []Need
}

// AsNeed reads the line as a need that is run in one of the folders of a checkout.
func (l Line) AsNeed(root string, folders ...string) Need {
	n := Need{root: root}
	if !l.OneCommand() {
		return n
	}
	for _, folder := range folders {
		n.calls = append(n.calls, n.callOf(l.script.steps[len(l.script.steps)-1], folder))
	}
	return n
}

// OneCommand reports whether the line is one command, after any that change the folder or prepare the shell.
func (l Line) OneCommand() bool {
	if l.script == nil || len(l.script.steps) == 0 {
		return false
	}
	steps := l.script.steps
	last := steps[len(steps)-1]
	works := func(st *step) bool { return st.program != "cd" && !st.isPrelude() }
	return len(last.words) > 0 && works(last) && last.decisive && !slices.ContainsFunc(steps[:len(steps)-1], works)
}

// NamesOneAction reports whether the line is one command that says more than a program, or a family of its subcommands.
func (l Line) NamesOneAction() bool {
	if l.script == nil || len(l.script.steps) != 1 {
		return false
	}
	commands := l.Commands()
	if len(commands) == 0 {
		return false
	}
	c := commands[len(commands)-1] // behind its wrappers
	args := slices.DeleteFunc(c.Words[1:], func(arg string) bool { return strings.Trim(arg, "*?-") == "" })
	if len(args) == 0 || strings.Contains(c.Program, "*") {
		return false
	}
	return len(args) > 1 || !among(c.Program, nestedPrograms) && !among(args[0], nestedVerbs)
}

// callOf takes any step for a check. One that the tables do not know is told by its words, and judged by its exit status.
func (n Need) callOf(st *step, dir string) *call {
	c := recognise(st)
	if c == nil {
		c = &call{step: st}
		c.Form.Job = st.program
		c.Form.Scope = valuesOf(st.args())
	}
	c.offered = len(st.words) > 0 && !st.enclosed && c.spell(places(dir, n.root))
	return c
}

// metBy reports whether a call does all that is needed, and not only a part of it.
func (n Need) metBy(c *call) bool {
	return c.offered && slices.ContainsFunc(n.calls, func(needed *call) bool {
		want, got := needed.Form, c.Form
		tasks := strings.Fields(want.Job)
		sameJob := want.Job == got.Job || len(tasks) > 1 && len(without(tasks, strings.Fields(got.Job))) == 0
		covers := slices.Equal(want.Scope, got.Scope) || len(want.Scope) == 0 && !c.Narrow
		sameKind := (needed.Purpose == "") == (c.Purpose == "")
		hasOptions := len(without(want.Options, got.Options)) == 0
		return needed.offered && sameKind && sameJob && covers && hasOptions && want.Folder == got.Folder
	})
}

// EditedBy reports whether a line that started in dir may have changed a file of the checkout. Running a need does not.
func (n Need) EditedBy(l Line, dir string) bool {
	if l.script == nil {
		return true
	}
	_, edited := n.walk(l.script, dir, func(*step, []*call, bool) {})
	return edited
}

func (st *step) edits() bool {
	switch {
	case st.writesFile:
		return true
	case len(st.words) == 0, st.isPrelude(), among(st.program, "set carryover"):
		return false
	case st.program == "gh":
		return hasAny(st.args(), "checkout co clone download sync merge")
	case st.program == "git":
		args := st.gitArgs()
		startsBranch := len(args) == 3 && among(args[0].value, "checkout switch") && among(args[1].value, "-b -c")
		return !startsBranch && !among(valueAt(args, 0), "add commit push fetch tag branch remote config") && !gitReads(args)
	}
	return !st.readOnly()
}

// walk visits the steps of a line that starts in dir. With each come the runs of the need that no edit has followed yet,
// and whether anything before it has edited. It returns what is so at the line's end.
func (n Need) walk(s *script, dir string, visit func(st *step, runs []*call, edited bool)) (runs []*call, edited bool) {
	filtersRun := false
	for _, st := range s.steps {
		visit(st, runs, edited)
		c := n.callOf(st, dir)
		filtersRun = filtersRun && st.fed
		switch {
		case n.metBy(c):
			runs, filtersRun = append(runs, c), true
		case st.edits() && !filtersRun && !slices.ContainsFunc(n.Beside, func(other Need) bool { return other.metBy(c) }):
			runs, edited = nil, true
		}
	}
	return runs, edited
}

// Judge says what a run of a line proves about the need, as things stand at its end.
func (n Need) Judge(l Line, r Run) Verdict {
	if l.script == nil || r.Unfinished {
		return Unproved
	}
	runs, _ := n.walk(l.script, r.Dir, func(*step, []*call, bool) {})
	if len(runs) == 0 {
		return Unproved
	}
	last := runs[len(runs)-1]
	// The output may be that of another check of the line.
	others := slices.DeleteFunc(l.calls(r.Dir, r.Root), func(c *call) bool { return c.step == last.step })
	decide(l.script, append(others, last), r)
	return last.Verdict
}

// Precedes reports whether each watched command of a line can run only once the need has passed, with no edit between them.
// passed says that it had when the line started.
func (n Need) Precedes(l Line, dir string, passed bool, watched func(Command) bool) bool {
	if l.script == nil {
		return true
	}
	all := true
	n.walk(l.script, dir, func(st *step, runs []*call, edited bool) {
		met := passed && !edited || slices.ContainsFunc(runs, func(run *call) bool { return st.waitsFor(run.step) })
		all = all && (met || !slices.ContainsFunc(st.commands(0), watched))
	})
	return all
}

// waitsFor reports whether a step runs only if an earlier one has exited 0.
func (st *step) waitsFor(earlier *step) bool {
	return slices.ContainsFunc(st.after, earlier.decides)
}

// decides reports whether a statement exits 0 only if the step has.
func (st *step) decides(stmt *syntax.Stmt) bool {
	if stmt.Negated || stmt.Background {
		return false
	}
	switch c := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
		leftCounts := c.Op == syntax.AndStmt || st.pipefail
		return c.Op != syntax.OrStmt && (st.decides(c.Y) || leftCounts && st.decides(c.X))
	case *syntax.Subshell:
		return len(c.Stmts) > 0 && st.decides(c.Stmts[len(c.Stmts)-1])
	case *syntax.Block:
		return len(c.Stmts) > 0 && st.decides(c.Stmts[len(c.Stmts)-1])
	}
	return stmt == st.node
}
