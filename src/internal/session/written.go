package session

import (
	"cmp"
	"slices"
	"strings"

	"carryover/src/internal/agent"
	"carryover/src/internal/memory"
	"carryover/src/internal/shell"
)

// This file keeps what a session writes down anyway: its title, its commits and its pull requests.

const (
	// maxName bounds a session's name where it has no title.
	maxName         = 80
	maxTitle        = 120
	maxPullRequests = 4
)

// The words that open the memory of something written down.
const (
	committedLead = "Committed: "
	openedLead    = "Opened "
)

func (r *Reducer) pullRequest(s *Step, dir string, request shell.PullRequest) {
	s.PullRequest.URL = Safe(request.URL, MaxLine)
	if r.namesInAnyWord(dir, request.Title+"\n"+request.Body) {
		return
	}
	s.PullRequest.Title = Safe(request.Title, MaxLine)
	s.PullRequest.Body = r.safeProse(withoutTrailers(request.Body))
}

// AddWritten notes what a step wrote down. A commit's memory is tied to the files that were changed for it.
func (s *Session) AddWritten(step Step) (changes []Change) {
	if step.File != "" && step.Alters {
		s.Uncommitted = addLast(s.Uncommitted, step.File, maxChanged)
	}
	if step.Kind == agent.Title && step.Text != "" && (step.Chosen || !s.TitleChosen && !s.Untitled) {
		s.Title = step.Text
		s.TitleChosen = step.Chosen
	}
	if step.PullRequest.URL != "" && !slices.Contains(s.PullRequests, step.PullRequest.URL) {
		s.PullRequests = addLast(s.PullRequests, step.PullRequest.URL, maxPullRequests)
	}
	if step.Commit.Subject == "" {
		return nil
	}
	m, explained := step.commitMessage()
	if explained && len(s.Uncommitted) > 0 {
		m.Files = s.Uncommitted
		changes = append(changes, Change{Put, m})
	}
	s.Uncommitted = nil
	return changes
}

// Name is the session's title, or else what it set out to do.
func (s *Session) Name() string { return cmp.Or(s.title(), NameFor(s.Goal())) }

// title is the user's, or else the keeper's, or else the client's, or else that of the plan with which it began.
func (s *Session) title() string {
	if s.TitleChosen {
		return s.Title
	}
	return cmp.Or(s.Account.Title, s.Title, s.opening().PlanTitle)
}

// NameFor names a session that has no title by its goal.
func NameFor(goal string) string { return memory.Clip(goal, maxName) }

// CommitMessage makes a commit's message safe to keep or show, each part on one line.
func CommitMessage(subject, body string) (safeSubject, safeBody string) {
	return Safe(subject, MaxLine), Safe(withoutTrailers(body), memory.MaxOutcome)
}

// dropTitle drops a title that the client made up, for good: it retells the first turn, which may not be kept.
func (s *Session) dropTitle() {
	s.Untitled = true
	if !s.TitleChosen {
		s.Title = ""
	}
}

// commitMessage is the memory of a commit with a body. A subject alone is in the summary.
func (s Step) commitMessage() (memory.Memory, bool) {
	c := s.Commit
	if c.Subject == "" || c.Body == "" {
		return memory.Memory{}, false
	}
	m := s.Memory(memory.Fact, 0, committedLead+strings.TrimSuffix(c.Subject, ".")+". "+c.Body, c.Subject)
	m.Evidence.Commit = c.Hash
	return m, true
}

// written are the memories of a step's commit message and pull request.
func (s Step) written() (changes []Change) {
	m, explained := s.commitMessage()
	if explained {
		changes = append(changes, Change{Save, m})
	}
	request := s.PullRequest
	if request.Title != "" {
		text := openedLead + request.URL + ": " + strings.TrimSuffix(request.Title, ".") + ". " + request.Body
		changes = append(changes, Change{Save, s.Memory(memory.Fact, 1, strings.TrimSpace(text), request.Title)})
	}
	return changes
}
