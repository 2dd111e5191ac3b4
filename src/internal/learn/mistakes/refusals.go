package mistakes

import (
	"slices"
	"strings"

	"carryover/src/internal/action"
	"carryover/src/internal/memory"
	"carryover/src/internal/shell"
)

// RefusedCue is the action that calls up the user's refusals of a command.
func RefusedCue(u shell.Use) string { return "refused:" + Form(u) }

// refusal observes the command that a refused line leads up to. A line that
// only looks at things, or runs a text of its own, is refused for what it is about.
func refusal(a *Attempt, origin memory.Observation) []memory.Observation {
	acting := a.acting()
	if len(acting) == 0 {
		return nil
	}
	u := acting[len(acting)-1]
	if !u.Changes && len(a.Checks) == 0 || slices.Contains(slices.Concat(u.Start, u.Arguments), shell.Elided) {
		return nil
	}
	d := detail{Error: Form(u), Form: RefusedCue(u), Steps: failure{Attempt: a, use: u}.steps()}
	d.Steps = slices.DeleteFunc(d.Steps, func(step string) bool { return strings.Contains(step, ":") })
	command := spelled(u, slices.Concat(u.Start, slices.DeleteFunc(slices.Clone(u.Arguments), isOperand)))
	if len(a.Checks) > 0 && !u.Changes {
		check := a.Checks[len(a.Checks)-1]
		if check.Narrow {
			return nil
		}
		command = code(check.Text)
		step, _ := action.At([]string{check.Purpose})
		if step != "" {
			d.Steps = []string{step}
		}
	}
	d.Quote = command + " was refused"
	text := "The user keeps refusing " + command + "; do not run it unless they ask for it."
	return []memory.Observation{observe(origin, Refused, u.Name, d, account{Text: text})}
}

// refusals sums up the times that one form of a command was refused, newest first. A refusal
// after which it ran in the same session only meant "not yet".
func refusals(all []occasion, successes []memory.Observation) Pitfall {
	form := all[0].Error
	runs := slices.DeleteFunc(slices.Clone(successes), func(o memory.Observation) bool { return o.Text != form })
	meant := slices.DeleteFunc(slices.Clone(all), func(refused occasion) bool {
		return slices.ContainsFunc(runs, func(run memory.Observation) bool {
			return run.SessionID == refused.SessionID && run.At.After(refused.At)
		})
	})
	if countSessions(meant) < recurring {
		return ended(all[0])
	}
	runsSince := func(refused occasion) int {
		return len(slices.DeleteFunc(slices.Clone(runs), func(run memory.Observation) bool { return !run.At.After(refused.At) }))
	}
	if runsSince(meant[0]) >= recurring || runsSince(meant[len(meant)-1]) > countSessions(meant) {
		return ended(all[0])
	}
	p := pitfall(meant[0], meant)
	p.Cues.Error = ""
	return p
}
