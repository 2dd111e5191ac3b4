// Package session turns a session's events into memories. It keeps to signals
// that are dependable without a model, and would rather miss a memory than
// store junk. It never touches a database.
//
// A Source reads a transcript, and its Reducer cuts each event down to a Step. Steps add up
// to a Turn, and turns to a Session. Each of the three says what to store as a list of Changes.
// For search and the keeper, a turn also holds its Messages.
package session

import (
	"slices"
	"time"

	"carryover/src/internal/agent"
	"carryover/src/internal/evidence/mistakes"
	"carryover/src/internal/shell"
)

// Step is an event cut down to what the rules need. It is small and redacted.
// Queued jobs hold it as JSON, so a field's name must never change.
type Step struct {
	Kind    agent.Kind
	ID      string
	At      time.Time
	Session string
	Agent   string
	Branch  string
	Offset  int64
	// Aside marks a step that may be read more than once, so a turn does not count it.
	Aside bool

	// Opens says that a turn starts here. A mere "ok" goes on with the last one,
	// and so does a prompt that was typed while the agent worked.
	Opens bool
	// Withheld says that the turn's words must not be kept: the step touched
	// an excluded path, or its prompt was private or a dump of credentials.
	Withheld bool
	// Exposed says that what the agent wrote has been dropped, since it may repeat what must not be kept.
	Exposed bool `json:",omitempty"`
	// Ours says that the agent asked carryover, so its reply may only repeat memory.
	Ours bool
	// Text is a prompt, reply, recap or rejection on one line.
	Text string

	// PlanTitle is the heading of the plan that stands in for the prompt.
	PlanTitle string `json:",omitempty"`
	// Headless says that a program sent the prompt.
	Headless bool
	// Subfolder is where in the checkout the prompt's session started.
	Subfolder string
	// Said is what the user asked to have remembered.
	Said []Statement
	// OnlySaid says that the prompt is nothing but a request to remember.
	OnlySaid bool

	// File is the file of the checkout that was read or changed.
	File string
	// Alters says that the step may have changed files or the environment.
	Alters bool
	// Prepares says that it may have installed or started what a check lacked.
	Prepares bool
	Checks   []shell.Check
	// Error is the line that says why a check failed, and Signature its lasting form.
	Error, Signature string
	Commit           shell.Commit
	PullRequest      shell.PullRequest `json:",omitzero"`
	// Other is a command that is no check.
	Other OtherCommand

	// Chosen marks a title that the user gave.
	Chosen bool
	// Attempt is what the step shows of mistakes. Only a whole turn makes sense of it, so no job holds it.
	Attempt *mistakes.Attempt `json:"-"`

	// Tasks are changes to the todo list, or with AllTasks the whole of it.
	Tasks    []Task
	AllTasks bool

	// Undone are the steps that a rewind took out of the conversation.
	Undone []Step
}

// OfSession reports whether the step tells of the whole session, and belongs to no turn.
func (s Step) OfSession() bool { return s.Kind == agent.Title || s.Kind == agent.PullRequest }

// StartsAfter reports whether the step starts a turn, given the one that is being read, which may be nil.
func (s Step) StartsAfter(current *Turn) bool {
	if current == nil {
		return !s.Aside
	}
	return s.Opens
}

// rewrite passes the step's free text through change, and drops a check whose line it would alter.
func (s *Step) rewrite(change func(string) string) {
	s.Checks = slices.DeleteFunc(slices.Clone(s.Checks), func(c shell.Check) bool { return change(c.Text) != c.Text })
	for i := range s.Checks {
		s.Checks[i].Proof = change(s.Checks[i].Proof)
	}
	s.rewriteWords(change)
}

// rewriteWords passes all that the user, the agent or a failing program wrote through change.
func (s *Step) rewriteWords(change func(string) string) {
	if s.Attempt != nil && slices.ContainsFunc(s.Attempt.Texts(), func(text string) bool { return change(text) != text }) {
		s.Attempt = nil
	}
	s.Said = slices.Clone(s.Said)
	s.Tasks = slices.Clone(s.Tasks)
	texts := []*string{&s.Text, &s.Error, &s.Signature, &s.Commit.Subject, &s.Commit.Body, &s.Other.Failure}
	texts = append(texts, &s.PullRequest.Title, &s.PullRequest.Body, &s.PlanTitle)
	for i := range s.Said {
		texts = append(texts, &s.Said[i].Text, &s.Said[i].Quote)
	}
	for i := range s.Tasks {
		texts = append(texts, &s.Tasks[i].Text)
	}
	for _, text := range texts {
		*text = change(*text)
	}
}

// dropWords leaves only what the step did: its file, its checks and the todos that it finished.
func (s *Step) dropWords() {
	s.Said = nil
	s.Attempt = nil
	s.rewriteWords(func(string) string { return "" })
	s.Checks = slices.Clone(s.Checks)
	for i, check := range s.Checks {
		if check.Verdict != shell.Passed {
			s.Checks[i].Proof = ""
		}
	}
}
