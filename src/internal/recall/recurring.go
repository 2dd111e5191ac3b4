package recall

import (
	"slices"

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
	shelves, done := w.OtherStores()
	defer done()
	if own, err := w.Store(); err != nil {
		return nil, err
	} else if own != nil {
		shelves = append(shelves, workspace.Store{Store: own, Project: w.Project.Name})
	}
	var all []Recurrence
	place, lastShelf := map[string]int{}, map[string]int{}
	lasting := store.Filter{Status: memory.Active, Kinds: []memory.Kind{memory.Decision, memory.Constraint, memory.Fact, memory.Fix, memory.Failure}}
	for i, shelf := range shelves {
		err := shelf.Each(lasting, func(r store.Row) error {
			gist := words.Gist(r.Text)
			if _, ok := place[gist]; !ok {
				place[gist], all = len(all), append(all, Recurrence{Kind: r.Kind, Text: r.Text})
			}
			if found := &all[place[gist]]; lastShelf[gist] != i+1 && words.SameStatement(found.Text, r.Text) {
				found.Projects, lastShelf[gist] = append(found.Projects, shelf.Project), i+1
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	all = slices.DeleteFunc(all, func(r Recurrence) bool { return len(r.Projects) < 2 })
	slices.SortStableFunc(all, func(a, b Recurrence) int { return len(b.Projects) - len(a.Projects) })
	return all, nil
}
