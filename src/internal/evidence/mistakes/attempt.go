// Package mistakes finds what goes wrong again and again, and what cured it:
// calls that fail, and lint rules that are broken. It never touches a database.
//
// Each event is cut down to an Attempt. A Tracker follows the attempts of one
// turn and yields observations, and Pitfalls sums up those of all sessions.
package mistakes

import (
	"slices"
	"strings"

	"carryover/src/internal/agent"
	"carryover/src/internal/secret"
	"carryover/src/internal/shell"
)

// Attempt is what one event shows of mistakes and their cures. It holds no secret.
type Attempt struct {
	// Command is the line, if it is short enough to be quoted, and Uses are its commands.
	Command string
	Uses    []shell.Use
	Checks  []shell.Check
	// Prepares says that the line may have installed, started or generated something.
	Prepares bool

	// Tool is the name of any other tool that was called.
	Tool      string
	Arguments []agent.Argument

	Complaint  shell.Complaint
	Violations []shell.Violation

	// Edited is the file that was changed, and Suppressions are the comments in the change that silence a linter.
	Edited       string
	Suppressions []string
}

const (
	longestCommand = 110
	longestValue   = 60
)

// OfCommand is the attempt of a command line that ran to its end, given the checks that it was judged to hold.
func OfCommand(call *agent.Call, checks []shell.Check) *Attempt {
	if secret.Holds(call.Command) {
		return nil
	}
	line := call.Line()
	a := &Attempt{Uses: line.Uses(), Checks: checks}
	if len(call.Command) <= longestCommand && !strings.ContainsAny(call.Command, "\n`") {
		a.Command = strings.TrimSpace(call.Command)
	}
	run := shell.Run{Output: call.Output}
	run.Failed = call.Failed || slices.ContainsFunc(checks, func(c shell.Check) bool { return c.Verdict != shell.Passed })
	a.Prepares = line.Prepares()
	a.Complaint = line.Complaint(run)
	a.Violations = line.Violations(run)
	failsOnCode := func(c shell.Check) bool { return c.Verdict == shell.Failed && !c.Setup }
	if len(a.Violations) > 0 && run.Failed || slices.ContainsFunc(checks, failsOnCode) && a.Complaint.Blame == shell.OnAnyOther {
		a.Complaint.Blame = shell.OnCode
	}
	return a
}

// Hides reports whether a command that the client took for a success shows an error or a broken lint rule.
func Hides(call *agent.Call) bool {
	run := shell.Run{Output: call.Output}
	return call.Line().Complaint(run).Blame != shell.OnNothing || len(call.Line().Violations(run)) > 0
}

// OfTool is the attempt of a call that is no command and touches no one file.
func OfTool(call *agent.Call) *Attempt {
	a := &Attempt{Tool: call.Tool}
	for _, argument := range call.Named {
		isProse := len(argument.Value) > longestValue || strings.Count(argument.Value, " ") > 1 || strings.Contains(argument.Value, "\n")
		if isProse || secret.Holds(argument.Name+"="+argument.Value) {
			argument.Value = shell.Elided
		}
		a.Arguments = append(a.Arguments, argument)
	}
	if call.Failed {
		a.Complaint = toolComplaint(call.Output)
	}
	return a
}

// OfEdit is the attempt of a change that wrote a text into a file of the project.
func OfEdit(file, written string) *Attempt {
	return &Attempt{Edited: file, Suppressions: suppressionsIn(written)}
}

// Texts lists all that the attempt quotes of the call and its output, for those who must vet it.
func (a *Attempt) Texts() []string {
	texts := append([]string{a.Command, a.Complaint.Line}, a.Suppressions...)
	for _, u := range a.Uses {
		texts = append(texts, u.Name+" "+strings.Join(slices.Concat(u.Start, u.Arguments), " "))
	}
	for _, argument := range a.Arguments {
		texts = append(texts, argument.Value)
	}
	for _, v := range a.Violations {
		texts = append(texts, v.File+" "+v.Message)
	}
	return texts
}

// ErrorCues name the errors of the attempt as pitfalls do, in Cues.Error.
func (a *Attempt) ErrorCues() []string {
	if a == nil {
		return nil
	}
	var cues []string
	f, ok := failureOf(a)
	if ok {
		cues = append(cues, f.cue())
	}
	for _, v := range a.Violations {
		if !slices.Contains(cues, lintCue(v.Rule)) {
			cues = append(cues, lintCue(v.Rule))
		}
	}
	return cues
}

func (a *Attempt) worked() bool { return a.Complaint.Blame == shell.OnNothing }

// acting are the uses that the line is run for: those that are no plumbing.
func (a *Attempt) acting() []shell.Use {
	return slices.DeleteFunc(slices.Clone(a.Uses), func(u shell.Use) bool { return u.Plumbing })
}
