package session

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"carryover/src/internal/agent"
	"carryover/src/internal/evidence/mistakes"
	"carryover/src/internal/memory"
	"carryover/src/internal/project"
	"carryover/src/internal/secret"
)

// Reducer makes the steps of one transcript, from its events in their order.
type Reducer struct {
	// Agent names the client that the events come from.
	Agent    string
	Checkout project.Checkout
	// Excluded reports whether a path must not be recorded. It may be nil.
	Excluded func(path string) bool
	// Now, if set, is the clock. No step is dated after it.
	Now func() time.Time
	// Secrets are what the user has given away so far, which no later step may repeat.
	Secrets Secrets

	// unquotable is the latest command line with a message, or another text, that names something excluded.
	unquotable string
	exposed    bool
	// offset is that of the latest event that is no aside.
	offset int64
}

// Reduce makes an event's step.
func (r *Reducer) Reduce(e agent.Event) Step {
	s := Step{Kind: e.Kind, ID: e.ID, At: e.At, Session: e.Session, Agent: r.Agent, Branch: e.Branch, Offset: e.Offset, Aside: e.Aside}
	if r.Now != nil && s.At.After(r.Now()) {
		s.At = r.Now().UTC()
	}
	r.Secrets.Collect(e)
	excluded := r.touchesExcluded(e)
	r.noteExposure(e, excluded)
	switch {
	case e.Kind == agent.Notice: // it may come between turns, so the last one keeps its words
		s.Exposed = r.exposed
		return s
	case e.Kind == agent.Prompt, e.Kind == agent.Plan && e.Call == nil:
		r.prompt(&s, e)
	case e.Kind == agent.Reply:
		s.Text = r.safeProse(e.Text)
	case e.Kind == agent.Title:
		s.Text = r.Account(e.Dir, e.Text, maxTitle)
		s.Chosen = e.Chosen
	case e.Kind == agent.PullRequest:
		s.PullRequest.URL = r.safe(e.Text, MaxLine)
	case e.Kind == agent.Recap, e.Kind == agent.Compaction:
		s.Text = r.Account(e.Dir, e.Text, memory.MaxOutcome)
	case e.Kind == agent.Rewind:
		s.Undone = r.undone(e.Undone)
	case e.Call != nil:
		r.call(&s, e)
	}

	if r.namesPath(e.Dir, s.Text) {
		s.Text = ""
		s.PlanTitle = ""
	}
	s.Said = slices.DeleteFunc(s.Said, func(said Statement) bool { return r.namesPath(e.Dir, said.Text) })
	s.Exposed = r.exposed
	if s.Exposed && !saidByUser(e.Kind) && !s.Chosen {
		s.Withheld = s.Withheld || s.Opens // the agent's plan stands in for the prompt
		s.dropWords()
	}
	if excluded || s.Withheld {
		s.Withheld = true
		s.File = ""
		s.Checks = nil
		s.dropWords()
	}
	return s
}

func (r *Reducer) undone(events []agent.Event) (steps []Step) {
	again := Reducer{Checkout: r.Checkout, Now: r.Now, Secrets: Secrets{values: slices.Clone(r.Secrets.values)}}
	for _, e := range events {
		steps = append(steps, again.Reduce(e))
	}
	return steps
}

func (r *Reducer) call(s *Step, e agent.Event) {
	call := r.Secrets.hideInCall(e.Call)
	if call.File != "" {
		rel, inside := r.Checkout.Rel(e.Dir, call.File)
		if inside {
			s.File = secret.Redact(rel)
		}
	}
	switch {
	case e.Kind == agent.Rejection:
		s.Text = r.safe(e.Text, memory.MaxQuote)
		s.File = ""
	case call.Ours:
		s.Ours = true
	case e.Kind == agent.Command:
		r.command(s, e.Dir, call)
		if call.Command != e.Call.Command { // without its secret it would not run
			s.Checks = nil
		}
	case call.Failed:
		s.File = ""
	case e.Kind == agent.FileEdit:
		s.Alters = true
	case e.Kind == agent.Todos:
		s.AllTasks = call.AllTodos
		for _, todo := range call.Todos {
			key := cmp.Or(todo.Key, memory.NewID(r.safe(todo.Text, MaxLine)))
			s.Tasks = append(s.Tasks, Task{Key: key, Text: r.Account(e.Dir, todo.Text, MaxLine), Done: todo.Done})
		}
	}
}

// clean is a whole text without secrets, the session's own included. Of a dump of credentials nothing is left.
func (r *Reducer) clean(text string) string {
	if secret.IsDump(text) {
		return ""
	}
	return r.Secrets.Hide(secret.Redact(text))
}

// cleanWhole is a whole text without secrets. It is "" if that names an excluded path, as seen from dir,
// or repeats a command line that was just found to tell of one.
func (r *Reducer) cleanWhole(dir, text string) string {
	if text == "" || r.namesPath(dir, text) || r.unquotable != "" && strings.Contains(text, r.unquotable) {
		return ""
	}
	return r.clean(text)
}

// safe is Safe, and also hides the session's secrets.
func (r *Reducer) safe(text string, limit int) string { return Line(r.clean(text), limit) }

// safeProse is the start of a Markdown text, clean and on one line.
func (r *Reducer) safeProse(text string) string { return Line(prose(r.clean(text)), memory.MaxOutcome) }

// Account is an account of the work, such as a recap or a todo, made safe to keep. It is "" if that names something excluded.
func (r *Reducer) Account(dir, text string, limit int) string {
	if r.namesInAnyWord(dir, text) {
		return ""
	}
	return r.safe(text, limit)
}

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
		return mistakes.OfCommand(call, s.Checks)
	case e.Kind == agent.FileEdit && s.File != "":
		return mistakes.OfEdit(s.File, call.Written)
	case e.Kind == agent.Tool && call.Asked == agent.Tool:
		return mistakes.OfTool(call)
	}
	return nil
}
