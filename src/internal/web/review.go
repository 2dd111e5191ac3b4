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
	limit, offset, err := c.page(20)
	if err != nil {
		return reviewPage{}, err
	}
	questions, err := curate.Review(c.Workspace)
	return reviewPage{Questions: pageOf(questions, limit, offset), Total: len(questions)}, err
}

func keepMemory(c *call) (change, error) {
	m, err := curate.Keep(c.Workspace, c.param("id"), c.param("against"))
	return change{Memory: &m, Warnings: c.warnings}, err
}

type settled struct {
	Done     string   `json:"done"`
	Warnings []string `json:"warnings"`
}

func settleConflict(c *call) (settled, error) {
	done, err := curate.Settle(c.Workspace, c.param("winner"), c.param("loser"))
	return settled{Done: done, Warnings: c.warnings}, err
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
