package session

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"carryover/src/internal/agent"
	"carryover/src/internal/memory"
)

// How many of each a session keeps.
const (
	maxFiles     = 60
	maxCommits   = 1000
	maxVerified  = 6
	maxFailing   = 5
	maxExchanges = 2
)

// Session is the running state of a session, from which its summary is
// written. It is stored as JSON, so a field's tag must never change.
type Session struct {
	ID      string    `json:"id"`
	Agent   string    `json:"agent,omitempty"`
	Started time.Time `json:"started"`
	Last    time.Time `json:"last"`
	Branch  string    `json:"branch,omitempty"`
	// Subfolder is where in the checkout it started, or empty for the root.
	Subfolder string `json:"subfolder,omitempty"`
	// Headless says that a program sent its prompts, and Attended that a person typed one.
	Headless bool `json:"headless,omitempty"`
	Attended bool `json:"attended,omitempty"`
	// HasSecrets says that the user gave a secret away in it. A hook that sees one call could not hide that.
	HasSecrets bool `json:"has_secrets,omitempty"`
	// ExposedAt is the time from which the agent's words are not kept, and ExposureTold says that the user has heard so.
	ExposedAt    time.Time `json:"exposed_at,omitzero"`
	ExposureTold bool      `json:"exposure_told,omitempty"`

	// Title is the user's if TitleChosen, and else the client's. Untitled says that the client's may not be kept.
	Title       string `json:"title,omitempty"`
	TitleChosen bool   `json:"title_chosen,omitempty"`
	Untitled    bool   `json:"untitled,omitempty"`
	// PullRequests are the addresses of those that it opened or was linked to.
	PullRequests []string `json:"pull_requests,omitempty"`
	// Uncommitted are the files that it has changed since its last commit.
	Uncommitted []string `json:"uncommitted,omitempty"`

	// First and Latest are the first and the latest two answered turns. One more
	// than is shown is kept, because a turn can be withheld after it was read.
	First  []Exchange `json:"first,omitempty"`
	Latest []Exchange `json:"latest,omitempty"`
	// Unanswered says that a later request than those has had no answer yet.
	Unanswered bool `json:"unanswered,omitempty"`
	// Recap is the client's own account, from RecapAt.
	Recap   string    `json:"recap,omitempty"`
	RecapAt time.Time `json:"recap_at,omitzero"`
	// RecapQuote is set if a model wrote Recap, as the summariser of format 2 did.
	RecapQuote string  `json:"recap_quote,omitempty"`
	Account    Account `json:"account,omitzero"`
	// Focus is what the user said matters, at the last /compact.
	Focus string `json:"focus,omitempty"`

	Files    []string  `json:"files,omitempty"`
	Commits  []string  `json:"commits,omitempty"`
	Verified []string  `json:"verified,omitempty"`
	Tasks    []Task    `json:"tasks,omitempty"`
	Failing  []Failure `json:"failing,omitempty"`
	// Failed is the last other command that failed, unless a check has failed since.
	Failed OtherCommand `json:"failed,omitzero"`
	// Commit is the hash of the last of Commits, if git printed it.
	Commit string `json:"commit,omitempty"`
	// Hashes are those that git printed. A commit without one is its subject alone, whatever that opens with.
	Hashes []string `json:"hashes,omitempty"`
	// Ticked are the keys of finished tasks, which each new list repeats.
	Ticked []string `json:"ticked,omitempty"`
	// WithheldTasks are the keys of tasks that may not be kept, which each new list repeats too.
	WithheldTasks []string `json:"withheld_tasks,omitempty"`
}

// Account is what the keeper wrote of a session, which it had read up to At.
type Account struct {
	At      time.Time `json:"at"`
	Title   string    `json:"title,omitempty"`
	Outcome string    `json:"outcome,omitempty"`
	Open    []string  `json:"open,omitempty"`
	// Minor says that there is nothing in it to go on from.
	Minor bool `json:"minor,omitempty"`
}

// Exchange is an answered turn in brief.
type Exchange struct {
	Turn    string    `json:"turn"`
	At      time.Time `json:"at"`
	Prompt  string    `json:"prompt"`
	Outcome string    `json:"outcome,omitempty"`
	// PlanTitle is the heading of the plan that stood in for the prompt.
	PlanTitle string `json:"plan_title,omitempty"`
}

// Add adds a step that the session has not had before.
func (s *Session) Add(t *Turn, step Step) []Change {
	if step.Exposed && !s.Exposed() {
		s.ExposedAt = step.At
	}
	if !step.Aside {
		s.addMessage(step)
	}
	if step.File != "" && step.Alters {
		s.Files = addLast(s.Files, step.File, maxFiles)
	}
	if step.Commit.Subject != "" {
		s.addCommit(step.Commit.Hash, step.Commit.Subject)
	}
	return slices.Concat(s.addTasks(t, step), s.Ran(step), s.AddWritten(step))
}

func (s *Session) addCommit(hash, subject string) {
	s.Commit = hash
	if hash != "" {
		s.Commits = addLast(s.Commits, hash+" "+subject, maxCommits)
		s.Hashes = addLast(s.Hashes, hash, maxCommits)
	} else if len(s.Commits) < maxCommits { // two quiet commits may well have one subject
		s.Commits = append(s.Commits, subject)
	}
}

func (s *Session) addMessage(step Step) {
	if s.Started.IsZero() || step.At.Before(s.Started) {
		s.Started = step.At
	}
	s.Last = memory.Later(s.Last, step.At)
	s.Agent = step.Agent
	s.Branch = cmp.Or(step.Branch, s.Branch)
	switch {
	case step.Kind == agent.Prompt:
		s.Subfolder = step.Subfolder
		s.Attended = s.Attended || !step.Headless
		s.Headless = !s.Attended
	case step.Text != "" && (step.Kind == agent.Recap || step.Kind == agent.Compaction):
		s.Recap = step.Text
		s.RecapAt = step.At
		s.RecapQuote = ""
	}
}

// AddTurn brings the state up to date with a turn, as far as that has been read.
func (s *Session) AddTurn(t *Turn) []Change {
	s.dropExchange(t.ID)
	if t.withheld && len(s.First) == 0 {
		s.dropTitle()
	}
	if t.opener.Opens {
		s.Unanswered = !t.answered()
	}
	if t.answered() {
		asked := memory.Clip(t.blank(t.request), 300)
		exchange := Exchange{Turn: t.ID, At: t.opener.At, Prompt: asked, PlanTitle: t.blank(t.opener.PlanTitle)}
		if len(s.First) < maxExchanges {
			s.First = append(s.First, exchange)
		}
		exchange.Outcome = memory.Clip(t.outcome, 650)
		s.Latest = append(s.Latest, exchange)
		s.Latest = s.Latest[max(0, len(s.Latest)-maxExchanges):]
	}
	return s.keepOpenTasks(t)
}

func (s *Session) dropExchange(turn string) {
	ofTurn := func(e Exchange) bool { return e.Turn == turn }
	s.First = slices.DeleteFunc(s.First, ofTurn)
	s.Latest = slices.DeleteFunc(s.Latest, ofTurn)
}

// Undo drops what the state has from steps that the user rewound. Commits and checks did happen, and stay.
func (s *Session) Undo(steps []Step) {
	for _, step := range steps {
		s.dropExchange(step.ID)
		s.Tasks = slices.DeleteFunc(s.Tasks, func(task Task) bool { return task.Turn == step.ID })
		if !s.Account.At.Before(step.At) {
			s.Account = Account{}
		}
		if step.Alters {
			s.Files = without(s.Files, step.File)
			s.Uncommitted = without(s.Uncommitted, step.File)
		}
		if !s.RecapAt.Before(step.At) {
			s.Recap = ""
			s.RecapQuote = ""
		}
	}
}

// Goal is what the session set out to do.
func (s *Session) Goal() string { return s.opening().Prompt }

// opening is the turn that gave the session its goal.
func (s *Session) opening() Exchange {
	if len(s.First) == 0 {
		return Exchange{}
	}
	// A bare slash command, such as /init, only sets the stage.
	first := s.First[0].Prompt
	if len(s.First) > 1 && strings.HasPrefix(first, "/") && !strings.Contains(first, " ") {
		return s.First[1]
	}
	return s.First[0]
}

// WithoutWords drops everything that a person or the agent wrote, for when only
// commands may be recorded.
func (s *Session) WithoutWords() {
	*s = Session{ID: s.ID, Agent: s.Agent, Started: s.Started, Last: s.Last, Verified: s.Verified, Failing: s.Failing,
		HasSecrets: s.HasSecrets, ExposedAt: s.ExposedAt, ExposureTold: s.ExposureTold}
}

// DropAccount drops what a model wrote of the session, which may tell in other words of something that is being forgotten.
func (s *Session) DropAccount() {
	s.Account = Account{}
	if s.RecapQuote != "" {
		s.Recap = ""
		s.RecapQuote = ""
	}
}

// Substantial reports whether a session did work from which another could go on. The keeper judges that, if it has read all of it.
func (s *Session) Substantial() bool {
	if s.accountIsCurrent() {
		return !s.Account.Minor
	}
	threeTurns := len(s.First) == maxExchanges && len(s.Latest) > 0 && s.Latest[len(s.Latest)-1].Turn != s.First[1].Turn
	return len(s.Files)+len(s.Commits)+len(s.PullRequests)+len(s.Tasks) > 0 || threeTurns
}

func (s *Session) accountIsCurrent() bool {
	overtaken := len(s.Latest) > 0 && s.Account.At.Before(s.Latest[len(s.Latest)-1].At)
	return !s.Account.At.IsZero() && !overtaken
}

// LeftOpen lists the work that the keeper found unfinished, unless the session has gone on since.
func (s *Session) LeftOpen() []string {
	if !s.accountIsCurrent() {
		return nil
	}
	return s.Account.Open
}

// EpisodeID names the episode of a turn.
func EpisodeID(turn string) string { return Step{ID: turn}.Memory(memory.Episode, 0, "", "").ID }

// RewriteProse rewrites what a person or Claude wrote, and leaves commands, paths and the branch alone.
// It tells rewrite which turn a text is from, where that is known.
func (s *Session) RewriteProse(rewrite func(turn, text string) string) {
	for _, exchanges := range [][]Exchange{s.First, s.Latest} {
		for i, e := range exchanges {
			exchanges[i].Prompt = rewrite(e.Turn, e.Prompt)
			exchanges[i].PlanTitle = rewrite(e.Turn, e.PlanTitle)
			exchanges[i].Outcome = rewrite(e.Turn, e.Outcome)
		}
	}
	for i, task := range s.Tasks {
		s.Tasks[i].Text = rewrite(task.Turn, task.Text)
	}
	for i, text := range s.Account.Open {
		s.Account.Open[i] = rewrite("", text)
	}
	for i, text := range s.Commits {
		s.Commits[i] = rewrite("", text)
	}
	for _, text := range []*string{&s.Title, &s.Recap, &s.RecapQuote, &s.Focus, &s.Account.Title, &s.Account.Outcome} {
		*text = rewrite("", *text)
	}
}

// Forget drops what the state holds of a memory.
func (s *Session) Forget(m memory.Memory) {
	switch m.Kind {
	case memory.Summary:
		*s = Session{ID: s.ID, Started: s.Started, Last: s.Last, Untitled: true}
	case memory.Episode:
		if len(s.First) > 0 && s.First[0].Turn == m.Evidence.MessageID {
			s.dropTitle()
		}
		s.dropExchange(m.Evidence.MessageID)
	}
	s.Verified = slices.DeleteFunc(s.Verified, func(command string) bool { return command == m.Text })
	s.Failing = slices.DeleteFunc(s.Failing, func(f Failure) bool { return f.Check.Text == m.Text })
	s.Tasks = slices.DeleteFunc(s.Tasks, func(t Task) bool { return t.Text == m.Text })
}
