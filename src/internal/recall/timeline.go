package recall

import (
	"cmp"
	"slices"
	"time"

	"carryover/src/internal/learn/rules"
	"carryover/src/internal/memory"
	"carryover/src/internal/store"
	"carryover/src/internal/workspace"
)

// shownLessons is how many of a session's lessons the timeline carries.
const shownLessons = 6

// PastSession is what is remembered of one session.
type PastSession struct {
	ID      string    `json:"id"`
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended,omitzero"`
	Branch  string    `json:"branch,omitempty"`
	Turns   int       `json:"turns"`
	Summary string    `json:"summary"`
	Files   []string  `json:"files"`
	// Commits are each a hash and a subject, the newest first.
	Commits []string `json:"commits"`
	// Taught counts its memories that are not mere history, and Lessons are the first few.
	Lessons []memory.Memory `json:"lessons"`
	Taught  int             `json:"taught"`
}

// Timeline returns a page of the project's sessions, the latest first, and how many there are.
func Timeline(w *workspace.Workspace, limit, offset int) (page []PastSession, total int, err error) {
	page = []PastSession{}
	st, err := w.Store()
	if st == nil {
		return page, 0, err
	}
	err = st.Read(func() error {
		sittings, err := st.SessionOutlines(limit, offset)
		if err != nil {
			return err
		}
		for _, sitting := range sittings {
			past, err := recount(st, sitting)
			if err != nil {
				return err
			}
			page = append(page, past)
		}
		total, err = st.CountSessions()
		return err
	})
	return page, total, err
}

func recount(st *store.Store, s store.SessionOutline) (PastSession, error) {
	past := PastSession{
		ID: s.Session, Started: s.Started, Turns: s.Turns, Taught: s.Others,
		Files: []string{}, Commits: []string{}, Lessons: []memory.Memory{},
	}
	// Commands come last, or their number would crowd out the rest.
	statements := slices.DeleteFunc(slices.Clone(memory.Kinds), func(k memory.Kind) bool { return k.History() || k == memory.Command })
	for _, kinds := range [][]memory.Kind{statements, {memory.Command}} {
		lessons, err := st.List(store.Filter{Session: s.Session, Kinds: kinds}, shownLessons, 0)
		if err != nil {
			return past, err
		}
		for _, row := range lessons[:min(len(lessons), shownLessons-len(past.Lessons))] {
			past.Lessons, past.Branch = append(past.Lessons, row.Memory), cmp.Or(past.Branch, row.Evidence.Branch)
		}
	}
	summaries, err := st.List(store.Filter{Session: s.Session, Kinds: []memory.Kind{memory.Summary}}, 1, 0)
	// The running state is shown only beside a summary, so that forgetting one hides both.
	if len(summaries) == 0 {
		return past, err
	}
	summary := summaries[0]
	past.Summary, past.Files, past.Ended = summary.Text, summary.Files, summary.LastSeen
	past.Branch = cmp.Or(summary.Evidence.Branch, past.Branch)
	var state rules.Session
	_, err = st.LoadSession(s.Session, &state)
	past.Commits = append(past.Commits, state.Commits...)
	slices.Reverse(past.Commits)
	return past, err
}
