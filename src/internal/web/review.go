package web

import (
	"carryover/src/internal/curate"
	guards "carryover/src/internal/curate/guard"
)

type reviewPage struct {
	Questions []curate.Question `json:"questions"`
	Total     int               `json:"total"`
}

func review(c *call) (reviewPage, error) {
	limit, offset := c.page(20)
	questions, err := curate.Review(c.Workspace)
	return reviewPage{Questions: pageOf(questions, limit, offset), Total: len(questions)}, err
}

func keepMemory(c *call) (change, error) {
	m, err := curate.Keep(c.Workspace, c.param("id"), c.param("against"))
	return change{Memory: &m, Warnings: c.warnings}, err
}

func settleConflict(c *call) (change, error) {
	done, err := curate.Settle(c.Workspace, c.param("winner"), c.param("loser"))
	return change{Done: done, Warnings: c.warnings}, err
}

func decideGuard(accept bool) func(*call) (change, error) {
	return func(c *call) (change, error) {
		var shown guards.Guard
		if err := c.body(&shown); err != nil {
			return change{}, err
		}
		err := curate.DecideGuard(c.Workspace, shown, accept)
		return change{Warnings: c.warnings}, err
	}
}
