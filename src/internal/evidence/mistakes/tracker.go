package mistakes

import (
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
	"carryover/src/internal/shell"
)

// The kinds of observation.
const (
	// Failed holds the account of a failure or of a broken lint rule.
	Failed = "failed"
	// Worked holds the Form of a command that ran. It is only worth keeping if Needed says so.
	Worked = "worked"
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
	// Form is the cue of the very command.
	Form string `json:"form,omitempty"`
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
	if a == nil {
		return nil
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
	d := detail{Error: f.cue(), Quote: f.Complaint.Line}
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
	add := func(topic, text string) {
		o := origin
		o.ID = memory.NewID(Worked, o.SessionID, topic, text)
		o.Kind, o.Topic, o.Text = Worked, topic, text
		shown = append(shown, o)
	}
	for _, u := range a.Uses {
		if u.Plumbing && len(traits(u)) == 0 {
			continue
		}
		add(u.Name, Form(u))
		first := u.Start[0]
		if first != u.Name {
			add(first, first)
		}
	}
	return shown
}

// Needed reports whether an observation is worth keeping even if nothing on its topic has failed.
func Needed(o memory.Observation) bool {
	// The endpoints of an API that have worked are the cure for one that later does not.
	return o.Kind != Worked || slices.ContainsFunc(strings.Fields(o.Text), func(trait string) bool {
		return isEndpoint(trait) && strings.Contains(trait+"/", "/N/")
	})
}
