// Package shell says what a command line is and what its output proves.
//
// It runs inside hooks and over whole imports, so it uses no regular expressions and bounds its work:
// a line over 32 KB is not read, and of an output over 64 KB only the first and last 32 KB are.
package shell

import "carryover/src/internal/secret"

const (
	maxLine     = 32 << 10
	maxOutput   = 64 << 10
	maxCommands = 256 // on one line, with the lists and pipelines that join them
	maxChecks   = 16  // on one line
	maxText     = 400 // bytes of a check; nobody wants a longer one offered again
)

// A Run is one use of the shell tool.
type Run struct {
	Line, Output string
	Failed       bool   // the tool reported a non-zero exit
	Unfinished   bool   // interrupted, timed out or sent to the background
	Dir          string // absolute folder in which the line started
	Root         string // absolute root of the checkout; may be a path of another machine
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

// Judge returns every check of a line with what the run proves about it. It returns nil when the line
// is destructive or holds a secret.
func Judge(r Run) []Check {
	s, calls := plan(r.Line, r.Dir, r.Root)
	if len(calls) > 0 && !r.Unfinished {
		decide(s, calls, r)
	}
	return checksOf(calls)
}

// Planned returns the checks of a line that has not run yet.
func Planned(line, dir, root string) []Check {
	_, calls := plan(line, dir, root)
	return checksOf(calls)
}

// IsCheck reports whether a text is one check and nothing else, spelled as Judge would keep it.
// Only such a text can have been verified.
func IsCheck(text string) bool {
	_, ok := asCheck(text)
	return ok
}

func asCheck(text string) (Check, bool) {
	checks := Planned(text, "", "")
	if len(checks) != 1 || checks[0].Text != text {
		return Check{}, false
	}
	return checks[0], true
}

func plan(line, dir, root string) (*script, []*call) {
	if !Mentions(line) {
		return nil, nil
	}
	dir, root = places(dir, root)
	s := parse(line, dir)
	if s == nil {
		return nil, nil
	}
	var calls []*call
	for _, st := range s.steps {
		if st.destructive() || st.setsSecret() {
			return nil, nil
		}
		if c := recognise(st); c != nil && !st.buried {
			c.offered = c.spell(root)
			calls = append(calls, c)
		}
	}
	if len(calls) == 0 || len(calls) > maxChecks || secret.Holds(line) {
		return nil, nil
	}
	return s, calls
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
