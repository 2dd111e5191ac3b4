package session

import (
	"slices"

	"carryover/src/internal/agent"
	"carryover/src/internal/evidence/mistakes"
	"carryover/src/internal/shell"
)

// Attempt is what an event shows of mistakes, unless that repeats a secret or names something excluded.
// s is the event's own step. Only learning needs it, so Reduce leaves it out.
func (r *Reducer) Attempt(e agent.Event, s Step) *mistakes.Attempt {
	a := r.unvettedAttempt(e, s)
	if a == nil || r.Excluded == nil && len(r.Secrets.values) == 0 {
		return a
	}
	if slices.ContainsFunc(a.Texts(), func(text string) bool { return r.Secrets.Hide(text) != text || r.namesPath(e.Dir, text) }) {
		return nil
	}
	return a
}

func (r *Reducer) unvettedAttempt(e agent.Event, s Step) *mistakes.Attempt {
	if s.Withheld || s.Exposed || e.Call == nil || e.Call.Ours || e.Call.Unfinished {
		return nil
	}
	call := r.Secrets.hideInCall(e.Call)
	switch {
	case call.Command != e.Call.Command: // without its secret it is another command
		return nil

	case e.Kind == agent.Command:
		return mistakes.OfCommand(call, shell.Run{Output: call.Output, Failed: call.Failed}, s.Checks)
	case e.Kind == agent.FileEdit && s.File != "":
		return mistakes.OfEdit(s.File, call.Written)
	case e.Kind == agent.Tool && call.Asked == agent.Tool:
		return mistakes.OfTool(call)
	}
	return nil
}
