package status

import (
	"fmt"
	"slices"
	"time"

	"carryover/src/internal/brief"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
)

// Cost is what injections have taken of context windows.
type Cost struct {
	// Day is the user's own date; empty in a total.
	Day        string `json:"day,omitempty"`
	Injections int    `json:"injections"`
	Chars      int    `json:"chars"`
	Tokens     int    `json:"tokens"`
}

func (c *Cost) add(injections, chars int) {
	c.Injections += injections
	c.Chars += chars
	c.Tokens = brief.Tokens(c.Chars)
}

// Costs lists the days on which anything was injected in this project, oldest first.
func Costs(w *workspace.Workspace) ([]Cost, error) {
	days := []Cost{}
	stores, err := w.Stores()
	if err != nil {
		return days, err
	}
	var costs []store.Cost
	for _, st := range stores {
		recorded, err := st.Costs(brief.LedgerProject(w, st.Store))
		if err != nil {
			return days, fmt.Errorf("read the ledger: %w", err)
		}
		costs = append(costs, recorded...)
	}
	slices.SortFunc(costs, func(a, b store.Cost) int { return a.At.Compare(b.At) })
	for _, c := range costs {
		day := c.At.In(w.Env.Now().Location()).Format(time.DateOnly)
		if len(days) == 0 || days[len(days)-1].Day != day {
			days = append(days, Cost{Day: day})
		}
		days[len(days)-1].add(c.Injections, c.Chars)
	}
	return days, nil
}
