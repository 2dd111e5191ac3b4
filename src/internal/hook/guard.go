package hook

import (
	"slices"

	"carryover/src/internal/agent"
	"carryover/src/internal/brief"
	"carryover/src/internal/curate/guard"
)

// findGuards keeps the guards that may match a call which is about to be made.
func (c *call) findGuards() {
	if c.name != agent.BeforeTool {
		return
	}
	all, err := guard.Load(c.env)
	if err != nil {
		c.log.Debug("the call goes through", "why", err) // status reports it
	}
	c.guards = slices.DeleteFunc(all, func(g guard.Guard) bool { return !g.MayMatch(&c.Call) })
}

// denied reports whether a guard stops the call. It does so only once the ledger has the
// denial, or else the second try would be stopped too.
func (c *call) denied() bool {
	matching := slices.DeleteFunc(c.guards, func(g guard.Guard) bool {
		return !g.HoldsIn(c.w.Project.ID) || !g.Matches(c.env, c.w.Project.Checkout, c.Dir, &c.Call)
	})
	if len(matching) == 0 || c.Session == "" {
		return false
	}
	block, err := brief.ForGuards(c.w, c.context(), matching, c.Call.Asked == agent.FileRead)
	if err == nil {
		err = brief.Injected(c.w, c.context(), string(c.name), block, nil)
	}
	if err != nil {
		c.log.Warn("a guarded call goes through", "why", err)
		return false
	}
	c.denial = block.Text
	return c.denial != ""
}
