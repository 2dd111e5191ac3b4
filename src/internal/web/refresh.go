package web

import (
	"carryover/src/internal/curate"
	"carryover/src/internal/search/embed"
	"carryover/src/internal/search/passages"
	"carryover/src/internal/secret"
	"carryover/src/internal/vault/notes"
	"carryover/src/internal/worker/status"
)

type refreshed struct {
	Warnings []string `json:"warnings"`
	// Problems stand until they are mended, and each says what to do.
	Problems []string `json:"problems"`
}

// refresh does what a search at the command line does first, and a GET must not.
func refresh(c *call) (refreshed, error) {
	curate.Refresh(c.Workspace)
	notes.RefreshNotes(c.Workspace)
	passages.CatchUp(c.Workspace)
	c.embedLater()
	problems := status.Problems(c.Workspace)
	for i, problem := range problems {
		problems[i] = secret.Redact(problem)
	}
	return refreshed{Warnings: c.warnings, Problems: problems}, nil
}

func (c *call) embedLater() {
	if err := embed.CatchUp(c.Workspace); err != nil {
		c.Log.Warn("embedding could not be started", "error", err)
	}
}
