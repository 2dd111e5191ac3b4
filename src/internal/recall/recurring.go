package recall

import (
	"slices"

	"carryover/src/internal/instruction"
	"carryover/src/internal/memory"
	"carryover/src/internal/store"
	"carryover/src/internal/words"
	"carryover/src/internal/workspace"
)

// Recurrence is a statement that several projects each hold, and that may
// deserve a note in the vault.
type Recurrence struct {
	Kind     memory.Kind `json:"kind"`
	Text     string      `json:"text"`
	Projects []string    `json:"projects"`
}

// Recurring lists the statements that two or more projects hold, the commonest first.
func Recurring(w *workspace.Workspace) ([]Recurrence, error) {
	var all []*Recurrence
	byGist := map[string]*Recurrence{}
	lasting := store.Filter{
		Status: memory.Active,
		Kinds:  []memory.Kind{memory.Decision, memory.Constraint, memory.Fact, memory.Fix, memory.Failure, memory.Preference},
	}
	count := func(st workspace.Store) error {
		counted := map[string]bool{}
		return st.Each(lasting, func(row store.Row) error {
			gist := words.Gist(row.Text)
			if byGist[gist] == nil {
				byGist[gist] = &Recurrence{Kind: row.Kind, Text: row.Text}
				all = append(all, byGist[gist])
			}
			found := byGist[gist]
			if !counted[gist] && words.SameStatement(found.Text, row.Text) {
				found.Projects = append(found.Projects, st.Project)
				counted[gist] = true
			}
			return nil
		})
	}
	eachOtherStore(w, count)
	own, err := w.Store()
	if own != nil {
		err = count(workspace.Store{Store: own, Project: w.Project.Name})
	}
	if err != nil {
		return nil, err
	}
	var recurring []Recurrence
	for _, r := range all {
		if len(r.Projects) >= 2 {
			recurring = append(recurring, *r)
		}
	}
	slices.SortStableFunc(recurring, func(a, b Recurrence) int { return len(b.Projects) - len(a.Projects) })
	return recurring, nil
}

// Habit is a preference of this project that other projects have learned too.
type Habit struct {
	memory.Memory
	Projects []string
}

// Habits lists the preferences that may deserve to be personal.
func Habits(w *workspace.Workspace) ([]Habit, error) {
	const mostProjects, mostPreferences = 50, 100
	preferences := store.Filter{Status: memory.Active, Kinds: []memory.Kind{memory.Preference}}
	own, err := w.Store()
	if own == nil {
		return nil, err
	}
	rows, err := own.List(preferences, mostPreferences, 0)
	if len(rows) == 0 {
		return nil, err
	}
	habits := make([]Habit, len(rows))
	for i, row := range rows {
		habits[i].Memory = row.Memory
	}
	projects := w.Registry.All()
	eachStoreOf(w, projects[max(0, len(projects)-mostProjects):], func(st workspace.Store) error {
		theirs, err := st.List(preferences, mostPreferences, 0)
		for i, habit := range habits {
			if slices.ContainsFunc(theirs, func(row store.Row) bool { return instruction.Agrees(row.Text, habit.Text) }) {
				habits[i].Projects = append(habit.Projects, st.Project)
			}
		}
		return err
	})
	return slices.DeleteFunc(habits, func(habit Habit) bool { return len(habit.Projects) == 0 }), nil
}
