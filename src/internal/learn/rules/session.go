package rules

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"carryover/src/internal/agent"
	"carryover/src/internal/memory"
)

// Session is the running state of a session, from which its summary is
// written. It is stored as JSON, so a field's tag must never change.
type Session struct {
	ID      string    `json:"id"`
	Started time.Time `json:"started"`
	Last    time.Time `json:"last"`
	Branch  string    `json:"branch,omitempty"`

	// First and Latest are the first and the latest two real turns. One more
	// than is shown is kept, because a turn can be withheld after it was read.
	First  []Exchange `json:"first,omitempty"`
	Latest []Exchange `json:"latest,omitempty"`
	// Recap is the client's own account, from RecapAt.
	Recap   string    `json:"recap,omitempty"`
	RecapAt time.Time `json:"recap_at,omitzero"`
	// RecapQuote is the evidence for a recap that a model wrote, and else empty.
	RecapQuote string `json:"recap_quote,omitempty"`
	// Focus is what the user said matters, at the last /compact.
	Focus string `json:"focus,omitempty"`
	// Instructions are the latest things that the user told Claude to do or avoid.
	Instructions []string `json:"instructions,omitempty"`

	Files    []string  `json:"files,omitempty"`
	Commits  []string  `json:"commits,omitempty"`
	Verified []string  `json:"verified,omitempty"`
	Tasks    []Task    `json:"tasks,omitempty"`
	Failing  []Failure `json:"failing,omitempty"`
	// Failed is the last other command that failed, unless a check has failed since.
	Failed OtherCommand `json:"failed,omitzero"`
	// Commit is the hash of the last of Commits, if git printed it.
	Commit string `json:"commit,omitempty"`
	// Ticked are the keys of finished tasks, which each new list repeats.
	Ticked []string `json:"ticked,omitempty"`
}

// Exchange is a real turn in brief.
type Exchange struct {
	Turn    string    `json:"turn"`
	At      time.Time `json:"at"`
	Prompt  string    `json:"prompt"`
	Outcome string    `json:"outcome,omitempty"`
}

// Take folds in a step that it has not had before.
func (s *Session) Take(t *Turn, step Step) []Change {
	if s.Started.IsZero() || step.At.Before(s.Started) {
		s.Started = step.At
	}
	if step.At.After(s.Last) {
		s.Last = step.At
	}
	s.Branch = cmp.Or(step.Branch, s.Branch)
	switch step.Kind {
	case agent.Recap, agent.Compaction:
		if step.Text != "" {
			s.Recap, s.RecapAt, s.RecapQuote = step.Text, step.At, ""
		}
	case agent.Prompt, agent.Rejection:
		for _, sentence := range Sentences(step.Text) {
			if Directs(sentence) && sentence[len(sentence)-1] != '?' || step.Kind == agent.Rejection && len(step.Said) > 0 && sentence != "" {
				s.Instructions = addLast(s.Instructions, memory.Clip(sentence, MaxLine), 12)
			}
		}
	}
	if step.File != "" && step.Alters {
		s.Files = addLast(s.Files, step.File, 60)
	}
	if c := step.Commit; c.Subject != "" {
		s.Commits, s.Commit = addLast(s.Commits, strings.TrimSpace(c.Hash+" "+c.Subject), 12), c.Hash
	}
	return append(s.takeTasks(t, step), s.Ran(step)...)
}

// Settle brings the state up to date with a turn, as far as that has been read.
func (s *Session) Settle(t *Turn) []Change {
	this := func(e Exchange) bool { return e.Turn == t.ID }
	s.First, s.Latest = slices.DeleteFunc(s.First, this), slices.DeleteFunc(s.Latest, this)
	if t.real() {
		e := Exchange{Turn: t.ID, At: t.opener.At, Prompt: memory.Clip(t.Blank(t.opener.Text), 300), Outcome: memory.Clip(t.outcome, 650)}
		if s.Latest = append(s.Latest, e); len(s.Latest) > 2 {
			s.Latest = s.Latest[1:]
		}
		if e.Outcome = ""; len(s.First) < 2 {
			s.First = append(s.First, e)
		}
	}
	return s.settleTasks(t)
}

// Goal is what the session set out to do.
func (s *Session) Goal() string {
	if len(s.First) == 0 {
		return ""
	}
	// A bare slash command, such as /init, only sets the stage.
	if first := s.First[0].Prompt; len(s.First) > 1 && strings.HasPrefix(first, "/") && !strings.Contains(first, " ") {
		return s.First[1].Prompt
	}
	return s.First[0].Prompt
}

// WithoutWords drops everything that a person or Claude wrote, for when only
// commands may be recorded.
func (s *Session) WithoutWords() {
	*s = Session{ID: s.ID, Started: s.Started, Last: s.Last, Verified: s.Verified, Failing: s.Failing}
}

// ForgetTurn drops what the state took from a turn with the given episode.
func (s *Session) ForgetTurn(episode memory.Memory) {
	this := func(e Exchange) bool { return e.Turn == episode.Evidence.MessageID }
	s.First, s.Latest = slices.DeleteFunc(s.First, this), slices.DeleteFunc(s.Latest, this)
	s.Instructions = slices.DeleteFunc(s.Instructions, func(said string) bool {
		return strings.Contains(episode.Text, strings.TrimSuffix(said, "…"))
	})
}

// Recount puts a model's summary in place of an older recap.
func (s *Session) Recount(summary memory.Memory) {
	if s.RecapAt.After(summary.LastSeen) {
		return
	}
	s.Recap = memory.Clip(summary.Text, MaxRecap)
	s.RecapAt = summary.LastSeen
	s.RecapQuote = summary.Evidence.Quote
}

// Unrecount drops the model's summary, which may tell in other words of
// something that is being forgotten.
func (s *Session) Unrecount() {
	if s.RecapQuote != "" {
		s.Recap, s.RecapQuote = "", ""
	}
}
