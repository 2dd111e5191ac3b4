package search

import (
	"slices"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/record"
	"carryover/src/internal/store"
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
		Kinds: []memory.Kind{
			memory.Decision, memory.Constraint, memory.Fact, memory.Fix, memory.Failure, memory.Preference, memory.Procedure,
		},
	}
	count := func(st workspace.Store) error {
		counted := map[string]bool{}
		return st.Each(lasting, func(row store.Row) error {
			gist := record.Gist(row.Memory)
			if byGist[gist] == nil {
				byGist[gist] = &Recurrence{Kind: row.Kind, Text: row.Text}
				all = append(all, byGist[gist])
			}
			found := byGist[gist]
			if !counted[gist] && record.Same(memory.Memory{Kind: found.Kind, Text: found.Text}, row.Memory) {
				found.Projects = append(found.Projects, st.Project)
				counted[gist] = true
			}
			return nil
		})
	}
	eachOtherStore(w, count)
	if err := withOwnStore(w, count); err != nil {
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
