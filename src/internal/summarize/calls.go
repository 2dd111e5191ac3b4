package summarize

import (
	"cmp"
	"slices"
	"strings"

	"carryover/src/internal/agent"
	"carryover/src/internal/learn/rules"
	"carryover/src/internal/memory"
	"carryover/src/internal/shell"
)

const turnedDown = "the user turned down a call of "

// describeTool tells what a tool did. A call that works is news only after one of its sort has failed.
func (t *DigestTurn) describeTool(s rules.Step, e agent.Event) string {
	var parts []string
	if s.File != "" && s.Alters {
		parts = append(parts, "edited "+rules.Line(s.File, rules.MaxLine))
	}
	for _, check := range s.Checks {
		command := "`" + rules.Safe(check.Text, rules.MaxLine) + "`"
		if check.Verdict != shell.Passed {
			t.failed(check.Purpose)
			parts = append(parts, command+" failed: "+s.Error)
		} else if t.recovered(check.Purpose) {
			parts = append(parts, command+" passed")
		}
	}
	if len(s.Checks) == 0 {
		parts = append(parts, t.describeOther(e)...)
	}
	if s.Commit.Subject != "" {
		parts = append(parts, "committed: "+s.Commit.Subject)
	}
	if s.Ours { // what Claude says next may only repeat memory
		t.unexplained = false
	}
	return memory.Clip(strings.Join(parts, "; "), memory.MaxPrompt)
}

// describeOther tells of a call that is no check. A failed read or edit teaches nothing.
func (t *DigestTurn) describeOther(e agent.Event) []string {
	call := e.Call
	if call.Ours || call.Unfinished || call.File != "" || !call.Failed && len(t.failing) == 0 {
		return nil
	}
	if !call.Failed {
		if t.recovered(sortOf(call)) {
			return []string{t.describeCall(e) + " worked"}
		}
		return nil
	}
	_, complaint := shell.Signature(call.Output)
	if call.Command == "" {
		complaint = call.Output
	}
	complaint = t.safe(e, complaint)
	if complaint == "" {
		return nil
	}
	t.failed(sortOf(call))
	return []string{t.describeCall(e) + " failed: " + complaint}
}

// sortOf is the same for another try at the same thing: the tool, or the first program but cd with its subcommand.
func sortOf(call *agent.Call) string {
	for _, command := range call.Line().Commands() {
		if command.Program == "cd" {
			continue
		}
		if len(command.Words) > 1 && strings.Trim(command.Words[1], "abcdefghijklmnopqrstuvwxyz") == "" {
			return command.Program + " " + command.Words[1]
		}
		return command.Program
	}
	return call.Tool
}

func (t *DigestTurn) failed(sort string) {
	t.unexplained = true
	if !slices.Contains(t.failing, sort) {
		t.failing = append(t.failing, sort)
	}
}

func (t *DigestTurn) recovered(sort string) bool {
	before := len(t.failing)
	t.failing = slices.DeleteFunc(t.failing, func(failing string) bool { return failing == sort })
	return len(t.failing) < before
}

// describeCall is a tool's name and what it was given. Of a tool's texts only the short ones count: they are its options.
func (t *DigestTurn) describeCall(e agent.Event) string {
	const longestOption = 60
	var options []string
	for _, argument := range e.Call.Named {
		if len(argument.Value) <= longestOption {
			options = append(options, argument.Name+": "+argument.Value)
		}
	}
	given := t.safe(e, cmp.Or(e.Call.Command, e.Call.File, strings.Join(options, ", ")))
	tool := rules.Line(e.Call.Tool, 60)
	if given == "" {
		return tool
	}
	return tool + " `" + given + "`"
}

// diagnosis is what Claude says right after a failure. It often names the cause, though it only leads up to the next call.
func (t *DigestTurn) diagnosis(e agent.Event) string {
	if !t.unexplained {
		return ""
	}
	return t.reducer.Account(e.Dir, e.Text, memory.MaxQuote)
}

func (t *DigestTurn) safe(e agent.Event, text string) string {
	return t.reducer.Account(e.Dir, text, rules.MaxLine)
}

// cuesOf are what brings a failed call back to mind: its error, and a check's command line.
func cuesOf(s rules.Step, e agent.Event, reducer *rules.Reducer) memory.Cues {
	for _, check := range s.Checks {
		if check.Verdict == shell.CannotRun {
			return memory.Cues{Command: check.Text, Error: s.Signature}
		}
	}
	if s.CheckFailed() || !e.Call.Failed {
		return memory.Cues{Error: s.Signature}
	}
	signature, _ := shell.Signature(e.Call.Output)
	return memory.Cues{Error: reducer.Account(e.Dir, signature, memory.MaxQuote)}
}
