package hook

import (
	"carryover/src/internal/brief"
	"carryover/src/internal/search/words"
	"carryover/src/internal/sync"
)

// tellOfFirstSync says, at a session's start, that the project's first sync has just begun or has brought something.
func (c *call) tellOfFirstSync(pack brief.Block) {
	if c.w.Settings.Sync.URL == "" || c.tellIfFilled() {
		return
	}
	if c.starting() && len(pack.Hits()) == 0 && !sync.Begun(c.w) && sync.StaysHome(c.w) == "" {
		c.tellRoutine("Fetching what your other machines know of this project, in the background")
	}
}

func (c *call) tellIfFilled() bool {
	filled, err := sync.JustFilled(c.w)
	if err != nil {
		c.log.Debug("the first sync is told of later", "error", err)
	}
	if filled > 0 {
		c.tellRoutine("Received " + words.Count(filled, "memory") + " from your other machines")
	}
	return filled > 0
}
