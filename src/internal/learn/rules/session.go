package rules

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
	maxInstructions = 12
	maxFiles        = 60
	maxCommits      = 1000
	maxVerified     = 6
	maxFailing      = 5
	maxExchanges    = 2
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

	// Title is the user's if TitleChosen, and else the client's. Untitled says that the client's may not be kept.
	Title       string `json:"title,omitempty"`
	TitleChosen bool   `json:"title_chosen,omitempty"`
	Untitled    bool   `json:"untitled,omitempty"`
	// PullRequests are the addresses of those that it opened or was linked to.
	PullRequests []string `json:"pull_requests,omitempty"`
	// Uncommitted are the files that it has changed since its last commit.
	Uncommitted []string `json:"uncommitted,omitempty"`
	// Left is the work that was said to be left for later.
	Left []Task `json:"left,omitempty"`

	// First and Latest are the first and the latest two answered turns. One more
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
	// Instructions are the latest things that the user told the agent to do or avoid.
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
	// Hashes are those that git printed. A commit without one is its subject alone, whatever that opens with.
	Hashes []string `json:"hashes,omitempty"`
	// Ticked are the keys of finished tasks, which each new list repeats.
	Ticked []string `json:"ticked,omitempty"`
	// WithheldTasks are the keys of tasks that may not be kept, which each new list repeats too.
	WithheldTasks []string `json:"withheld_tasks,omitempty"`
}

// Exchange is an answered turn in brief.
type Exchange struct {
	Turn    string    `json:"turn"`
	At      time.Time `json:"at"`
	Prompt  string    `json:"prompt"`
	Outcome string    `json:"outcome,omitempty"`
	// Changed says that the turn changed files.
	Changed bool `json:"changed,omitempty"`
}

// Add adds a step that the session has not had before.
func (s *Session) Add(t *Turn, step Step) []Change {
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
	s.addLeft(t)
	retired := s.retraction(t)
	if t.answered() {
		exchange := Exchange{Turn: t.ID, At: t.opener.At, Prompt: memory.Clip(t.asked(), 300), Changed: len(t.changed) > 0}
		if len(s.First) < maxExchanges {
			s.First = append(s.First, exchange)
		}
		exchange.Outcome = memory.Clip(t.outcome, 650)
		s.Latest = append(s.Latest, exchange)
		s.Latest = s.Latest[max(0, len(s.Latest)-maxExchanges):]
	}
	for _, instruction := range t.instructions {
		instruction = memory.Clip(instruction, MaxLine)
		if t.withheld {
			s.Instructions = without(s.Instructions, instruction)
		} else {
			s.Instructions = addLast(s.Instructions, instruction, maxInstructions)
		}
	}
	return slices.Concat(s.keepOpenTasks(t), retired, t.planReasons())
}

func (s *Session) dropExchange(turn string) {
	ofTurn := func(e Exchange) bool { return e.Turn == turn }
	s.First = slices.DeleteFunc(s.First, ofTurn)
	s.Latest = slices.DeleteFunc(s.Latest, ofTurn)
	s.Left = slices.DeleteFunc(s.Left, func(task Task) bool { return task.Turn == turn })
}

// Undo drops what the state has from steps that the user rewound. Commits and checks did happen, and stay.
func (s *Session) Undo(steps []Step) {
	for _, step := range steps {
		s.dropExchange(step.ID)
		s.Tasks = slices.DeleteFunc(s.Tasks, func(task Task) bool { return task.Turn == step.ID })
		for _, instruction := range step.Instructions() {
			s.Instructions = without(s.Instructions, memory.Clip(instruction, MaxLine))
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
func (s *Session) Goal() string {
	if len(s.First) == 0 {
		return ""
	}
	// A bare slash command, such as /init, only sets the stage.
	first := s.First[0].Prompt
	if len(s.First) > 1 && strings.HasPrefix(first, "/") && !strings.Contains(first, " ") {
		return s.First[1].Prompt
	}
	return s.First[0].Prompt
}

// WithoutWords drops everything that a person or the agent wrote, for when only
// commands may be recorded.
func (s *Session) WithoutWords() {
	*s = Session{ID: s.ID, Agent: s.Agent, Started: s.Started, Last: s.Last, Verified: s.Verified, Failing: s.Failing,
		HasSecrets: s.HasSecrets}
}

// ForgetTurn drops what the state took from a turn with the given episode.
func (s *Session) ForgetTurn(episode memory.Memory) {
	if len(s.First) > 0 && s.First[0].Turn == episode.Evidence.MessageID {
		s.dropTitle()
	}
	s.dropExchange(episode.Evidence.MessageID)
	s.Instructions = slices.DeleteFunc(s.Instructions, func(said string) bool {
		return strings.Contains(episode.Text, strings.TrimSuffix(said, "…"))
	})
}

// SetModelRecap puts a model's summary in place of an older recap.
func (s *Session) SetModelRecap(summary memory.Memory) {
	if s.RecapAt.After(summary.LastSeen) {
		return
	}
	s.Recap = memory.Clip(summary.Text, MaxRecap)
	s.RecapAt = summary.LastSeen
	s.RecapQuote = summary.Evidence.Quote
}

// DropModelRecap drops the model's summary, which may tell in other words of
// something that is being forgotten.
func (s *Session) DropModelRecap() {
	if s.RecapQuote != "" {
		s.Recap = ""
		s.RecapQuote = ""
	}
}
