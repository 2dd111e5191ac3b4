package hook

import (
	"cmp"
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"carryover/src/internal/learn"
	"carryover/src/internal/recall"
	"carryover/src/internal/shell"
	"carryover/src/internal/transcript"
	"carryover/src/internal/vault"
)

func idleBeforeTool(p *payload) bool {
	if p.Tool == "Bash" {
		return !shell.Mentions(p.Input.Command)
	}
	return p.Input.File() == "" || p.Tool != "Read" && !transcript.Edits(p.Tool)
}

func (c *call) beforeTool() error {
	if c.Tool == "Bash" {
		return c.inject(recall.ForCommand(c.w, c.context(), c.Cwd, c.Input.Command))
	}
	return c.inject(recall.ForFile(c.w, c.context(), c.Cwd, c.Input.File()))
}

func idleAfterTool(p *payload) bool {
	if p.Tool == "Bash" {
		return !shell.Mentions(p.Input.Command) && !shell.Prepares(p.Input.Command)
	}
	return !transcript.Edits(p.Tool) || !vault.IsMarkdown(p.Input.File())
}

func (c *call) afterTool() error {
	if file := c.Input.File(); c.Tool != "Bash" {
		if !filepath.IsAbs(file) {
			file = filepath.Join(c.Cwd, file)
		}
		return c.inject(recall.NoteWritten(c.w, c.context(), file))
	}
	r := c.Response
	return c.ran(&transcript.Call{
		Output:     strings.TrimSpace(r.Stdout + "\n" + r.Stderr),
		Failed:     r.Excused != "" || r.ExitCode != 0,
		Unfinished: r.Interrupted || r.BackgroundID != "" || c.Input.Background,
	})
}

func idleFailure(p *payload) bool { return p.Interrupt || p.Error == "" }

func (c *call) afterFailure() error {
	if c.Tool != "Bash" {
		return c.inject(recall.ForError(c.w, c.context(), c.Error))
	}
	return c.ran(&transcript.Call{Output: c.Error, Failed: true})
}

// ran learns from a command, and if it failed, however its exit was reported,
// offers the fix that cured that error before.
func (c *call) ran(run *transcript.Call) (err error) {
	run.Name, run.Input = c.Tool, c.Input
	step := learn.Step(c.w, transcript.Event{ID: cmp.Or(c.CallID, rand.Text()), Session: c.Session, Dir: startDir(c.Input.Command, c.Cwd), Call: run})
	if c.w.Learns() && c.w.Settings.AutoSaveCommands && (len(step.Checks) > 0 || step.Prepares && learn.AwaitsCure(c.w, c.Session)) {
		c.capture(learn.StepJob(c.w, step), func() error { return learn.LearnStep(c.w, step) })
	}
	if run.Failed || slices.ContainsFunc(step.Checks, func(check shell.Check) bool { return check.Verdict != shell.Passed }) {
		return c.inject(recall.ForError(c.w, c.context(), run.Output))
	}
	return nil
}

// startDir is where a command line began. After a call the payload names the
// folder in which it ended, so a leading "cd sub" must be undone.
func startDir(line, ended string) string {
	fields := strings.Fields(line)
	if len(fields) < 2 || fields[0] != "cd" {
		return ended
	}
	sub := filepath.Clean(strings.Trim(fields[1], `"';&`))
	if _, err := os.Stat(filepath.Join(ended, sub)); err != nil && filepath.IsLocal(sub) {
		return strings.TrimSuffix(ended, string(filepath.Separator)+sub)
	}
	return ended
}
