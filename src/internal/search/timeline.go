package search

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
)

// shownPerSession is how many of a session's memories the timeline carries.
const shownPerSession = 6

// PastSession is what is remembered of one session.
type PastSession struct {
	ID      string    `json:"id"`
	Agent   string    `json:"agent,omitempty"`
	Title   string    `json:"title,omitempty"`
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended,omitzero"`
	// Last is when its latest turn began, which may be long after it started.
	Last    time.Time `json:"last"`
	Branch  string    `json:"branch,omitempty"`
	Turns   int       `json:"turns"`
	Summary string    `json:"summary"`
	Files   []string  `json:"files"`
	// Commits are each a hash and a subject, the newest first. CommitParts has the two apart.
	Commits      []string     `json:"commits"`
	CommitParts  []CommitPart `json:"commit_parts"`
	PullRequests []string     `json:"pull_requests"`
	// Open is the work that it left undone, as far as that still is.
	Open   []string `json:"open"`
	Resume string   `json:"resume,omitempty"`
	// MemoryCount counts its memories that are not mere history, and Memories are the first few.
	Memories    []memory.Memory `json:"lessons"`
	MemoryCount int             `json:"taught"`
	// Work is set if the session went on beyond the days that were asked for. It has the latest turns
	// of those days, and stands in for the summary and the commits, which are of the whole session.
	Work []memory.Memory `json:"work,omitempty"`
}

// Timeline returns a page of the project's sessions, the one that was last worked in first, and how many there are.
// It tells only of what was done from since up to until; either may be zero.
func Timeline(w *workspace.Workspace, since, until time.Time, limit, offset int) (page []PastSession, total int, err error) {
	page = []PastSession{}
	st, err := w.Store()
	if st == nil {
		return page, 0, err
	}
	span := store.Filter{Since: since, Until: until}
	err = st.Read(func() error {
		outlines, err := st.SessionOutlines(span, limit, offset)
		if err != nil {
			return fmt.Errorf("list the sessions: %w", err)
		}
		for _, outline := range outlines {
			past, err := pastSession(st, outline, span)
			if err != nil {
				return fmt.Errorf("read session %s: %w", outline.Session, err)
			}
			page = append(page, past)
		}
		total, err = st.CountSessions(span)
		return err
	})
	return page, total, err
}

func pastSession(st *store.Store, outline store.SessionOutline, span store.Filter) (PastSession, error) {
	past := PastSession{
		ID: outline.Session, Agent: outline.Agent, Started: outline.Started, Last: outline.Last, Turns: outline.Turns,
		MemoryCount: outline.Others,
		Files:       []string{}, Commits: []string{}, Memories: []memory.Memory{},
		CommitParts: []CommitPart{}, PullRequests: []string{}, Open: []string{},
	}
	span.Session = past.ID
	if err := past.addMemories(st, span); err != nil {
		return past, err
	}
	if err := past.addSummary(st); err != nil {
		return past, err
	}
	err := past.narrowTo(st, span)
	return past, err
}

// narrowTo leaves of a session that has turns outside a span what was done within it.
func (p *PastSession) narrowTo(st *store.Store, span store.Filter) error {
	span.Kinds = []memory.Kind{memory.Episode}
	turns, err := st.Count(store.Filter{Session: p.ID, Kinds: span.Kinds})
	if err != nil || turns == p.Turns {
		return err
	}
	within, err := st.List(span, 0, 0)
	p.Summary, p.Ended = "", p.Last
	p.Files, p.Commits, p.CommitParts, p.PullRequests = []string{}, []string{}, []CommitPart{}, []string{}
	for _, turn := range within {
		p.Files = append(p.Files, turn.Files...)
		if len(p.Work) < shownPerSession {
			p.Work = append(p.Work, turn.Memory)
		}
	}
	slices.Sort(p.Files)
	p.Files = slices.Compact(p.Files)
	return err
}

// addMemories puts commands last, or their number would crowd out the rest.
func (p *PastSession) addMemories(st *store.Store, span store.Filter) error {
	statements := slices.DeleteFunc(slices.Clone(memory.Kinds), func(k memory.Kind) bool { return k.History() || k == memory.Command })
	for _, kinds := range [][]memory.Kind{statements, {memory.Command}} {
		span.Kinds = kinds
		rows, err := st.List(span, shownPerSession, 0)
		if err != nil {
			return err
		}
		room := shownPerSession - len(p.Memories)
		for _, row := range rows[:min(len(rows), room)] {
			p.Memories = append(p.Memories, row.Memory)
			p.Branch = cmp.Or(p.Branch, row.Evidence.Branch)
		}
	}
	return nil
}

// addSummary shows the session's state only beside a summary, so that forgetting one hides both.
func (p *PastSession) addSummary(st *store.Store) error {
	summaries, err := st.List(store.Filter{Session: p.ID, Kinds: []memory.Kind{memory.Summary}}, 1, 0)
	if err != nil || len(summaries) == 0 {
		return err
	}
	summary := summaries[0]
	session, err := describeSession(workspace.Store{Store: st}, summary.Memory)
	if err != nil {
		return err
	}
	p.Title = session.Title
	p.Summary = summary.Text
	p.Files = summary.Files
	p.Ended = summary.LastSeen
	p.Branch = cmp.Or(summary.Evidence.Branch, p.Branch)
	p.PullRequests = session.PullRequests
	p.Open = session.Open
	p.Resume = session.Resume
	p.Commits = session.Commits
	p.CommitParts = session.parts
	slices.Reverse(p.Commits)
	slices.Reverse(p.CommitParts)
	return nil
}
