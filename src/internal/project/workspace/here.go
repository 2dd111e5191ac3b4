package workspace

import (
	"carryover/src/internal/memory"
	"carryover/src/internal/store"
)

// Place is the checkout as it stands now.
func (w *Workspace) Place() store.Place {
	p := w.Project
	return store.Place{Checkout: p.Root, Branch: p.Branch(), Commit: p.Commit(), Visit: p.Visit()}
}

// SetAside reports whether a personal entry has lost a conflict in this project: to an instruction file, or to an entry that still holds.
func (w *Workspace) SetAside(m memory.Memory) bool {
	if !m.Global || w.Own.Store == nil {
		return false
	}
	winnerID, _ := w.Own.Store.SetAsideFor(m.ID) // in doubt the entry is told
	if winnerID == "" {
		return false
	}
	winner, _, err := w.Find(winnerID)
	if err != nil {
		lineID, _ := w.Own.Store.AgainstLine(m)
		return lineID == winnerID
	}
	return winner.Holds(w.Env.Now(), w.Project.Branch()) || winner.Status == memory.Superseded && winner.SupersededBy != ""
}
