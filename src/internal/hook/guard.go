package hook

import (
	"slices"

	"carryover/src/internal/agent"
	"carryover/src/internal/brief"
	"carryover/src/internal/curate/guard"
)

// findGuards keeps the guards that may match a call which is about to be made, and those whose needs the call may bear on.
func (c *call) findGuards() {
	if c.Session == "" || c.name != agent.BeforeTool && !c.bearsOnNeeds() {
		return
	}
	all, err := guard.Load(c.env)
	if err != nil {
		c.log.Debug("the call goes through", "why", err) // status reports it
	}
	for _, g := range all {
		if c.name == agent.BeforeTool && g.MayMatch(&c.Call) {
			c.guards = append(c.guards, g)
		}
		if g.Needs != "" && c.bearsOnNeeds() {
			c.needing = append(c.needing, g)
		}
	}
}

// denied reports whether a guard stops the call. It does so only once the ledger has the
// denial, or else the second try would be stopped too.
func (c *call) denied() bool {
	matching := slices.DeleteFunc(c.guards, func(g guard.Guard) bool {
		return !g.HoldsIn(c.w.Project.ID) || !g.Matches(c.env, c.w.Project.Checkout, c.Dir, &c.Call)
	})
	matching, edits := c.withoutMet(matching)
	if len(matching) == 0 {
		return false
	}
	denial, err := brief.ForGuards(c.w, c.context(), matching, c.Call.Asked == agent.FileRead, edits)
	if err == nil {
		err = brief.Injected(c.w, c.context(), string(c.name), denial.Block, nil)
	}
	if err != nil {
		c.log.Warn("a guarded call goes through", "why", err)
		return false
	}
	for _, notice := range denial.Notices {
		c.tellRoutine(notice)
	}
	c.denial = denial.Text
	return c.denial != ""
}
