// Package shell says what a command line is and what its output proves.
//
// Parse turns a line into steps (parse.go). A step that runs one of the runners (runners.go) or a task (tasks.go) is a check
// (recognise.go), which is spelled so that it can be run again (spell.go). The output is searched for the runners' patterns
// (report.go), and weighed with the exit status and with what pipes hid (verdict.go).
//
// It runs inside hooks and over whole imports, so it uses no regular expressions and bounds its work:
// a line over 32 KB is not read, and of an output over 64 KB only the first and last 32 KB are.
package shell

import (
	"slices"

	"carryover/src/internal/secret"
)

const (
	maxLine     = 32 << 10
	maxOutput   = 64 << 10
	maxCommands = 256 // on one line, with the lists and pipelines that join them
	maxChecks   = 16  // on one line
	maxText     = 400 // bytes of a check; nobody wants a longer one offered again
)

// A Run is one use of the shell tool.
type Run struct {
	Output string
	// Cut is set when Output is only the start of what was printed. No line of it then proves a pass.
	Cut        bool
	Failed     bool   // the tool reported a non-zero exit
	Unfinished bool   // interrupted, timed out or sent to the background
	Dir        string // absolute folder in which the line started
	Root       string // absolute root of the checkout; may be a path of another machine
	// Gone, if set, reports whether a folder, given from the root, is known not to exist.
	Gone func(folder string) bool
}

// A Verdict is what a run proves about a check.
type Verdict int

// The verdicts. CannotRun means that a Part of the check does not exist.
const (
	Unproved Verdict = iota
	Passed
	Failed
	CannotRun
)

// The purposes of a check.
const (
	test      = "test"
	build     = "build"
	lint      = "lint"
	typecheck = "typecheck"
)

// A Check is a build, test, lint or type-check command.
type Check struct {
	Text    string  `json:"text"`             // ready to run from the root, without pipes or redirections
	Purpose string  `json:"purpose"`          // "test", "build", "lint" or "typecheck"
	Family  string  `json:"family"`           // equal for variants of one command
	Narrow  bool    `json:"narrow,omitempty"` // a one-off variant: a single test's name, file or package
	Verdict Verdict `json:"verdict,omitempty"`
	Proof   string  `json:"proof,omitempty"` // the line of output that proves the verdict
	Setup   bool    `json:"setup,omitempty"` // the environment or the invocation failed, not the code
	Lacks   Part    `json:"lacks,omitempty"` // why it cannot run
	Form    Form    `json:"form"`
}

// A Form is a check taken apart, without what only changes how its output looks.
type Form struct {
	Job      string   `json:"job"`               // what is run, however it is started: "pytest", "script test"
	Folder   string   `json:"folder,omitempty"`  // from the root
	Launcher string   `json:"launcher"`          // wrappers and program
	Options  []string `json:"options,omitempty"` // flags and variables, sorted
	Scope    []string `json:"scope,omitempty"`   // files, packages and filters, sorted
}

// A Line is a command line, parsed once. Its methods say what it does and what a run of it proves.
type Line struct {
	text   string
	script *script // nil when the text is too long or is not shell
}

// Parse reads a line of Bash. A line that cannot be read has no commands and no checks, and may have changed anything.
func Parse(text string) Line {
	return Line{text: text, script: parse(text)}
}

// Judge returns every check of the line with what the run proves about it. It returns nil when the line
// is destructive or holds a secret.
func (l Line) Judge(r Run) []Check {
	calls := l.calls(r.Dir, r.Root)
	if len(calls) > 0 && !r.Unfinished {
		decide(l.script, calls, r)
	}
	return checksOf(calls)
}

// Planned returns the checks of a line that has not run yet, and would start in dir.
func (l Line) Planned(dir, root string) []Check {
	return checksOf(l.calls(dir, root))
}

// IsCheck reports whether a text is one check and nothing else, spelled as Judge would keep it.
// Only such a text can have been verified.
func IsCheck(text string) bool {
	_, ok := asCheck(text)
	return ok
}

func asCheck(text string) (Check, bool) {
	checks := Parse(text).Planned("", "")
	if len(checks) != 1 || checks[0].Text != text {
		return Check{}, false
	}
	return checks[0], true
}

// calls finds the steps that are checks.
func (l Line) calls(dir, root string) []*call {
	if l.script == nil {
		return nil
	}
	var calls []*call
	for _, st := range l.script.steps {
		c := recognise(st)
		if c != nil && !st.enclosed {
			calls = append(calls, c)
		}
	}
	if len(calls) == 0 || len(calls) > maxChecks || secret.Holds(l.text) {
		return nil
	}
	if slices.ContainsFunc(l.script.steps, func(st *step) bool { return st.destructive() || st.setsSecret() }) {
		return nil
	}
	dir, root = places(dir, root)
	for _, c := range calls {
		c.offered = c.spell(dir, root)
	}
	return calls
}

func checksOf(calls []*call) []Check {
	var checks []Check
	for _, c := range calls {
		if c.offered {
			checks = append(checks, c.Check)
		}
	}
	return checks
}
