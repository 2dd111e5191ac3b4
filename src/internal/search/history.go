package search

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/passages"
	"carryover/src/internal/search/words"
	"carryover/src/internal/session"
	"carryover/src/internal/store"
)

// Session is what a session was about, and what came of it.
type Session struct {
	ID      string    `json:"id"`
	Project string    `json:"project"`
	Agent   string    `json:"agent,omitempty"`
	Title   string    `json:"title"`
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended"`
	Branch  string    `json:"branch"`
	// PullRequests are addresses, and Commits each a hash and a subject. The oldest come first.
	PullRequests []string `json:"pull_requests"`
	Commits      []string `json:"commits"`
	Files        []string `json:"files"`
	Outcome      string   `json:"outcome"`
	// Open is the work that it left undone.
	Open []string `json:"open"`
	// Resume is the command that goes on with it, while its transcript exists.
	Resume string `json:"resume,omitempty"`

	// parts are Commits with hash and subject apart.
	parts []CommitPart
	// minor says that the keeper found nothing in it to go on from.
	minor bool
}

// CommitPart is a commit that a session made. A quiet one has no hash.
type CommitPart struct {
	Hash    string `json:"hash,omitempty"`
	Subject string `json:"subject"`
}

// describedCommits is how many of a session's commits are written out for a reader.
const describedCommits = 12

// SessionQuery chooses sessions.
type SessionQuery struct {
	// Filter's Since and Until choose those that were active in between.
	Filter store.Filter
	// Limit is the most sessions; 0 means all.
	Limit       int
	AllProjects bool
}

// Sessions lists sessions, the one that ended last first.
func Sessions(w *workspace.Workspace, q SessionQuery) ([]Session, error) {
	sessions := []Session{}
	add := func(st workspace.Store) error {
		found, err := sessionsIn(st, q)
		sessions = append(sessions, found...)
		return err
	}
	if err := withOwnStore(w, add); err != nil {
		return nil, fmt.Errorf("list the sessions: %w", err)
	}
	if q.AllProjects {
		eachOtherStore(w, add)
	}
	slices.SortStableFunc(sessions, func(a, b Session) int { return b.Ended.Compare(a.Ended) })
	return atMost(sessions, q.Limit), nil
}

// atMost keeps the first few items, or with a limit of 0 all.
func atMost[T any](items []T, limit int) []T {
	if limit == 0 {
		return items
	}
	return items[:min(len(items), limit)]
}

func sessionsIn(st workspace.Store, q SessionQuery) (sessions []Session, err error) {
	filter := q.Filter
	filter.Kinds = []memory.Kind{memory.Summary}
	filter.Since = time.Time{}
	summaries, err := st.List(filter, 0, 0)
	if err != nil {
		return nil, err
	}
	summaries = slices.DeleteFunc(summaries, func(r store.Row) bool { return r.LastSeen.Before(q.Filter.Since) })
	slices.SortStableFunc(summaries, func(a, b store.Row) int { return b.LastSeen.Compare(a.LastSeen) })
	for _, summary := range atMost(summaries, q.Limit) {
		session, err := describeSession(st, summary.Memory)
		if err != nil {
			return nil, fmt.Errorf("session %s: %w", summary.SessionID, err)
		}
		sessions = append(sessions, session)
	}
	return sessions, nil
}

// describeSession goes by the summary, which an export also brings, and takes whole lists from the session's state if that is here.
func describeSession(st workspace.Store, summary memory.Memory) (Session, error) {
	line := summary.Account().Get
	s := Session{
		ID: summary.SessionID, Project: st.Project, Agent: summary.Agent, Started: summary.CreatedAt, Ended: summary.LastSeen,
		Title:   TitleOf(summary),
		Outcome: cmp.Or(line(memory.RecapLabel), line(memory.OutcomeLabel)),
		Branch:  summary.Evidence.Branch, Files: summary.Files,
	}
	var state session.Session
	known, err := st.LoadSession(s.ID, &state)
	if err != nil {
		return s, err
	}
	if !known {
		state.Commits = listIn(line(memory.CommitsLabel), "; ")
		state.PullRequests = listIn(line(memory.PullRequestLabel), ", ")
	}
	s.Commits = append([]string{}, state.Commits...)
	s.parts = []CommitPart{}
	for _, commit := range state.Commits {
		hash, subject, _ := strings.Cut(commit, " ")
		if !slices.Contains(state.Hashes, hash) {
			hash, subject = "", commit
		}
		s.parts = append(s.parts, CommitPart{Hash: hash, Subject: subject})
	}
	s.minor = state.Account.Minor
	s.PullRequests = append([]string{}, state.PullRequests...)
	left, err := st.StillOpen(s.ID, state.LeftOpen())
	if err != nil {
		return s, err
	}
	s.Open = append([]string{}, left...)
	open := store.Filter{Session: s.ID, Kinds: []memory.Kind{memory.Todo, memory.Question}, Status: memory.Active}
	todos, err := st.List(open, 0, 0)
	if err != nil {
		return s, err
	}
	for _, todo := range slices.Backward(todos) {
		if !slices.Contains(s.Open, todo.Text) {
			s.Open = append(s.Open, todo.Text)
		}
	}
	s.Resume, err = passages.Resume(st.Store, s.ID)
	return s, err
}

// TitleOf names a session by its summary.
func TitleOf(summary memory.Memory) string {
	account := summary.Account()
	return cmp.Or(account.Get(memory.TitleLabel), session.NameFor(account.Get(memory.GoalLabel)), account.Headline())
}

// listIn reads a summary's list, which has the newest first, and returns it with the oldest first.
func listIn(line, separator string) []string {
	if line == "" {
		return nil
	}
	items := strings.Split(line, separator)
	slices.Reverse(items)
	return items
}

// Describe writes a session out for a reader, with times in the given zone.
func (s Session) Describe(zone *time.Location, withProject bool) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s  %s\n", s.Started.In(zone).Format("2006-01-02 15:04"), memory.OneLine(s.Title))
	field := func(name string, values ...string) {
		for _, value := range values {
			if value != "" {
				fmt.Fprintf(&out, "  %-8s %s\n", name, memory.Clip(memory.OneLine(value), 240))
			}
		}
	}
	if withProject {
		field("project", s.Project)
	}
	field("agent", s.Agent)
	field("branch", s.Branch)
	field("PR", s.PullRequests...)
	earlier := max(0, len(s.Commits)-describedCommits)
	if earlier > 0 {
		field("commit", "("+words.Count(earlier, "earlier one")+")")
	}
	field("commit", s.Commits[earlier:]...)
	field("outcome", s.Outcome)
	field("open", s.Open...)
	if s.Resume == "" {
		field("session", s.ID)
	}
	field("resume", s.Resume)
	return out.String()
}
