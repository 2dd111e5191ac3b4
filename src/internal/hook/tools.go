package hook

import (
	"cmp"
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"

	"carryover/src/internal/agent"
	"carryover/src/internal/brief"
	"carryover/src/internal/evidence/learn"
	"carryover/src/internal/evidence/mistakes"
	"carryover/src/internal/shell"
	"carryover/src/internal/vault"
)

// Of one call's files, such as those of a patch, maxFiles are looked up, until memories have been found for maxAdvised.
const maxFiles, maxAdvised = 40, 3

func idleBeforeTool(p *agent.Request) bool { return p.SpeaksLate || needsNoAdvice(&p.Call) }

func needsNoAdvice(call *agent.Call) bool { return call.Asked != agent.Command && call.File == "" }

func (c *call) beforeTool() error {
	if c.denied() || c.SpeaksLate {
		return nil
	}
	return c.advise()
}

// advise gives what is known of a call's command or files.
func (c *call) advise() error {
	if c.Call.Asked == agent.Command {
		return c.inject(brief.ForCommand(c.w, c.context(), c.Dir, &c.Call))
	}
	files := c.Call.Files()
	advised := 0
	for _, file := range files[:min(len(files), maxFiles)] {
		block, err := brief.ForFile(c.w, c.context(), c.Dir, file)
		if err := c.inject(block, err); err != nil {
			return err
		}
		if block.Text != "" {
			advised++
		}
		if advised == maxAdvised {
			break
		}
	}
	return nil
}

func idleAfterTool(p *agent.Request) bool {
	switch {
	case p.SpeaksLate && !needsNoAdvice(&p.Call):
		return false
	case p.Call.Failed && !idleFailure(p):
		return false
	case p.Call.Asked == agent.Command:
		return !shell.Mentions(p.Call.Command) && !p.Call.Line().Prepares() && !mistakes.Hides(&p.Call)
	}
	return p.Call.Asked != agent.FileEdit || !vault.IsMarkdown(p.Call.File)
}

// afterTool is also told of failures, by clients that have no event for them.
func (c *call) afterTool() error {
	if c.SpeaksLate {
		if err := c.advise(); err != nil {
			return err
		}
	}
	switch {
	case c.Call.Failed:
		return c.afterFailure()
	case c.Call.Asked == agent.Command:
		return c.ran()
	case c.Call.Asked != agent.FileEdit:
		return nil
	}
	file := c.Call.File
	if !filepath.IsAbs(file) {
		file = filepath.Join(c.Dir, file)
	}
	return c.inject(brief.NoteWritten(c.w, c.context(), file))
}

func idleFailure(p *agent.Request) bool { return p.Call.Unfinished || p.Call.Output == "" }

func (c *call) afterFailure() error {
	if c.Call.Asked != agent.Command {
		return c.inject(brief.ForError(c.w, c.context(), c.Call.Output, mistakes.OfTool(&c.Call).ErrorCues()))
	}
	return c.ran()
}

// ran learns from a command, and if it failed, however its exit was reported,
// offers the fix that cured that error before.
func (c *call) ran() error {
	step := learn.Step(c.w, c.adapter.Name(), agent.Event{
		Kind: agent.Command, ID: cmp.Or(c.CallID, rand.Text()), Session: c.Session, Dir: startDir(c.Call.Command, c.Dir), Call: &c.Call,
	})
	learns := c.w.Learns() && c.w.Settings.AutoSaveCommands && !c.Unproven
	// An error may quote what the session has read of an excluded path, and only the transcript tells whether it has.
	learns = learns && (len(c.w.Settings.Exclude) == 0 || !step.CheckFailed())
	if learns && (len(step.Checks) > 0 || step.Prepares && learn.AwaitsFix(c.w, c.Session)) {
		c.capture(learn.StepJob(c.w, step), func() error { return learn.FromStep(c.w, step) })
	}
	var failure string
	cues := step.Attempt.ErrorCues()
	if c.Call.Failed || step.CheckFailed() || len(cues) > 0 {
		failure = c.Call.Output
	}
	return c.inject(brief.ForError(c.w, c.context(), failure, cues))
}

// startDir is where a command line began. After a call the payload names the
// folder in which it ended, so a leading "cd sub" must be undone.
func startDir(line, ended string) string {
	fields := strings.Fields(line)
	if len(fields) < 2 || fields[0] != "cd" {
		return ended
	}
	sub := filepath.Clean(strings.Trim(fields[1], `"';&`))
	_, err := os.Stat(filepath.Join(ended, sub))
	if err != nil && filepath.IsLocal(sub) {
		return strings.TrimSuffix(ended, string(filepath.Separator)+sub)
	}
	return ended
}
