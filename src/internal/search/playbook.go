package search

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/words"
	"carryover/src/internal/store"
)

const (
	// playbookEntries is the most that a page shows of each store: the latest.
	playbookEntries = 2000
	// openSessions is of how many of the last sessions the open work is shown.
	openSessions = 3
)

// Playbook is what a project's sessions have taught, as a page to read.
type Playbook struct {
	Project  string `json:"project"`
	Sessions int    `json:"sessions"`
	Entries  int    `json:"entries"`
	// Repeats counts the sessions in which the user stated a habit that an earlier session had shown.
	Repeats  int        `json:"repeats"`
	Subjects []Subject  `json:"subjects"`
	Open     []OpenWork `json:"open"`
	// Partial says that there are older entries than those shown.
	Partial bool `json:"partial,omitempty"`
}

// Subject is a part of the playbook. The entries from the most sessions come first.
type Subject struct {
	Title   string  `json:"title"`
	Entries []Entry `json:"entries"`

	kinds []memory.Kind
}

// Entry is a memory of the playbook, with the moments at which it is told.
type Entry struct {
	memory.Memory
	Moments []string `json:"moments"`
}

// OpenWork is something that was left undone. It has an ID if it is a memory of its own.
type OpenWork struct {
	ID    string    `json:"id,omitempty"`
	Text  string    `json:"text"`
	Since time.Time `json:"since"`
}

var habitKinds = []memory.Kind{memory.Preference, memory.Constraint}

func subjects() []Subject {
	return []Subject{
		{Title: "How you like to work", kinds: habitKinds},
		{Title: "Decisions", kinds: []memory.Kind{memory.Decision}},
		{Title: "Procedures", kinds: []memory.Kind{memory.Procedure}},
		{Title: "Pitfalls", kinds: []memory.Kind{memory.Pitfall, memory.Failure, memory.Fix}},
		{Title: "Facts", kinds: []memory.Kind{memory.Fact}},
	}
}

// ReadPlaybook gathers the project's entries and the personal ones, as far as they are in force.
func ReadPlaybook(w *workspace.Workspace) (p Playbook, err error) {
	p = Playbook{Project: w.Project.Name, Subjects: []Subject{}}
	entries, err := Collect(w, workspace.Both, func(st *store.Store) ([]store.Row, error) {
		rows, err := st.Playbook(playbookEntries)
		p.Partial = p.Partial || len(rows) == playbookEntries
		return slices.DeleteFunc(rows, func(r store.Row) bool { return !r.Entry() || r.Expired(w.Env.Now()) }), err
	})
	if err != nil {
		return p, fmt.Errorf("read the playbook: %w", err)
	}
	entries = slices.DeleteFunc(entries, w.SetAside)
	slices.SortStableFunc(entries, func(a, b memory.Memory) int { return cmp.Compare(max(b.Sessions, 1), max(a.Sessions, 1)) })
	for _, subject := range subjects() {
		for _, m := range entries {
			if slices.Contains(subject.kinds, m.Kind) {
				subject.Entries = append(subject.Entries, Entry{m, m.Moments()})
			}
		}
		if len(subject.Entries) > 0 {
			p.Subjects = append(p.Subjects, subject)
		}
	}
	p.Entries = len(entries)
	for _, m := range entries {
		if slices.Contains(habitKinds, m.Kind) {
			p.Repeats += max(0, m.Sessions-1)
		}
	}
	p.Sessions, err = Total(w, workspace.ProjectOnly, store.Filter{Kinds: []memory.Kind{memory.Summary}})
	if err == nil {
		p.Open, err = openWork(w)
	}
	return p, err
}

// openWork lists the todos that somebody saved, and what the last sessions left undone.
func openWork(w *workspace.Workspace) ([]OpenWork, error) {
	filter := store.Filter{Kinds: []memory.Kind{memory.Todo, memory.Question}, Status: memory.Active}
	todos, err := List(w, workspace.Both, filter, playbookEntries, 0)
	if err != nil {
		return nil, err
	}
	open := []OpenWork{}
	for _, todo := range todos {
		if todo.Saved() || todo.Adopted() {
			open = append(open, OpenWork{ID: todo.ID, Text: todo.Text, Since: todo.CreatedAt})
		}
	}
	sessions, err := Sessions(w, SessionQuery{Limit: openSessions})
	for _, s := range sessions {
		for _, text := range s.Open {
			if !slices.ContainsFunc(open, func(work OpenWork) bool { return work.Text == text }) {
				open = append(open, OpenWork{Text: text, Since: s.Ended})
			}
		}
	}
	return open, err
}

// Markdown writes the page out, with days in now's zone.
func (p *Playbook) Markdown(now time.Time) string {
	var out strings.Builder
	fmt.Fprintf(&out, "# Playbook: %s\n\n%s", memory.OneLine(p.Project), words.Count(p.Entries, "entry"))
	if p.Sessions > 0 {
		fmt.Fprintf(&out, " from %s", words.Count(p.Sessions, "session"))
	}
	out.WriteString(".")
	if p.Repeats > 0 {
		fmt.Fprintf(&out, " You had to repeat yourself %s.", words.Count(p.Repeats, "time"))
	}
	if p.Partial {
		out.WriteString(" These are the latest; `carryover list` has all.")
	}
	out.WriteString("\n")
	for _, subject := range p.Subjects {
		fmt.Fprintf(&out, "\n## %s (%d)\n\n", subject.Title, len(subject.Entries))
		for _, entry := range subject.Entries {
			out.WriteString("- " + entry.line() + "\n")
		}
	}
	if len(p.Open) > 0 {
		fmt.Fprintf(&out, "\n## Open (%d)\n\n", len(p.Open))
	}
	for _, work := range p.Open {
		out.WriteString("- " + withNotes(work.Text, work.ID, "since "+work.Since.In(now.Location()).Format(time.DateOnly)) + "\n")
	}
	return out.String()
}

// line is the entry with its count, its marks and its id.
func (e Entry) line() string {
	notes := e.Marks()
	if e.Sessions > 1 {
		notes = slices.Insert(notes, 0, words.Count(e.Sessions, "session"))
	}
	return withNotes(e.Text, e.ID, notes...)
}

func withNotes(text, id string, notes ...string) string {
	if id != "" {
		notes = append(notes, "`"+id+"`")
	}
	return memory.OneLine(text + " (" + strings.Join(notes, ", ") + ")")
}
