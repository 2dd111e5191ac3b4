package mistakes

import (
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"carryover/src/internal/action"
	"carryover/src/internal/memory"
	"carryover/src/internal/shell"
)

// The kinds of observation.
const (
	// Failed holds the account of a failure or of a broken lint rule.
	Failed = "failed"
	// Refused holds a command that the user turned down.
	Refused = "refused"
	// Worked holds the Form of a command that ran. It is only worth keeping if Needed says so.
	Worked = "worked"
	// Pushed marks a push, and Reported the user's report that a check fails.
	Pushed   = "pushed"
	Reported = "reported"
)

const (
	// patience is how many calls may lie between a failure and its cure.
	patience       = 8
	mostViolations = 100
)

// detail is what an observation holds beside its text. It is stored as JSON, so a field's tag must never change.
type detail struct {
	account
	Error string `json:"error,omitempty"`
	Quote string `json:"quote,omitempty"`
	// Form is the cue of the very command, and Steps are the actions that come before it.
	Form  string   `json:"form,omitempty"`
	Steps []string `json:"steps,omitempty"`
}

// observe completes an observation. One that is made again with more knowledge takes the place of the first.
func observe(origin memory.Observation, kind, topic string, d detail, a account) memory.Observation {
	d.account = a
	encoded, _ := json.Marshal(d) // it holds nothing that JSON cannot
	origin.ID = memory.NewID(kind, origin.MessageID, topic)
	origin.Kind = kind
	origin.Topic = topic
	origin.Text = a.Text
	origin.Detail = string(encoded)
	return origin
}

// Tracker follows the attempts of one turn. Its zero value is ready for the first.
type Tracker struct {
	failures   []*openFailure
	violations []*violation
}

// openFailure is a failure that may yet be cured, with what has happened since.
type openFailure struct {
	failure
	origin   memory.Observation
	calls    int
	edited   bool
	prepared []*Attempt
}

// Add returns what the next attempt shows. origin says where and when it was made.
func (t *Tracker) Add(a *Attempt, origin memory.Observation) []memory.Observation {
	switch {
	case a == nil:
		return nil
	case a.Reported.Purpose != "":
		return []memory.Observation{a.Reported.observation(origin)}
	case a.Refused:
		return refusal(a, origin)
	}
	return slices.Concat(t.followLint(a, origin), t.followFailures(a, origin), successes(a, origin))
}

func (t *Tracker) followFailures(a *Attempt, origin memory.Observation) (shown []memory.Observation) {
	t.failures = slices.DeleteFunc(t.failures, func(f *openFailure) bool {
		cure, over := f.follow(a)
		if cure.Text != "" {
			shown = append(shown, f.observation(cure))
		}
		return over
	})
	f, failed := failureOf(a)
	if !failed {
		return shown
	}
	open := &openFailure{failure: f, origin: origin}
	t.failures = append(t.failures, open)
	alone, explains := f.alone()
	if explains {
		shown = append(shown, open.observation(alone))
	}
	return shown
}

// follow returns the cure that a later attempt is, if any, and whether there is no more to wait for.
func (f *openFailure) follow(later *Attempt) (cure account, over bool) {
	// A command that gets as far as the code's own errors has got past a missing flag or tool.
	gotPast := later.worked() || later.Complaint.Blame == shell.OnCode && f.Complaint.Blame != shell.OnAnyOther
	if gotPast {
		cure, over = f.curedBy(later, f.edited, f.prepared)
	}
	if over && f.isFix(later) {
		cure.Certainty = min(cure.Certainty, known)
	}
	f.calls++
	f.edited = f.edited || later.Edited != ""
	if later.Prepares && later.worked() {
		f.prepared = append(f.prepared, later)
	}
	if !over {
		return account{}, f.calls == patience
	}
	return cure, true
}

// isFix reports whether a later attempt cures a failed check in the way that is kept as a fix.
func (f *openFailure) isFix(later *Attempt) bool {
	return slices.ContainsFunc(f.Checks, func(failed shell.Check) bool {
		return slices.ContainsFunc(later.Checks, func(c shell.Check) bool { return c.Verdict == shell.Passed && shell.Cures(failed, c) })
	})
}

func (f *openFailure) observation(a account) memory.Observation {
	d := detail{Error: f.cue(), Quote: f.Complaint.Line, Steps: f.steps()}
	if f.use.Name != "" && !a.Lasts {
		d.Form = FormCue(f.use)
	}
	return observe(f.origin, Failed, f.topic(), d, a)
}

// successes are the forms of the commands that ran, each once in a session.
func successes(a *Attempt, origin memory.Observation) (shown []memory.Observation) {
	if !a.worked() && a.Complaint.Blame != shell.OnCode {
		return nil
	}
	add := func(kind, topic, text string) {
		o := origin
		o.ID = memory.NewID(kind, o.SessionID, topic, text)
		o.Kind, o.Topic, o.Text = kind, topic, text
		shown = append(shown, o)
	}
	for _, u := range a.Uses {
		if u.Plumbing && len(traits(u)) == 0 {
			continue
		}
		add(Worked, u.Name, Form(u))
		first := u.Start[0]
		if first != u.Name {
			add(Worked, first, first)
		}
		if a.worked() && slices.Contains([]string{"git push", "gh pr create", "glab mr create"}, u.Name) {
			add(Pushed, action.Push, origin.TurnID)
		}
	}
	return shown
}

// Needed reports whether an observation is worth keeping even if nothing on its topic has failed or been refused.
func Needed(o memory.Observation) bool {
	// The endpoints of an API that have worked are the cure for one that later does not.
	return o.Kind != Worked || slices.ContainsFunc(strings.Fields(o.Text), func(trait string) bool {
		return isEndpoint(trait) && strings.Contains(trait+"/", "/N/")
	})
}
