package hook

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"carryover/src/internal/agent"
	"carryover/src/internal/logs"
	"carryover/src/internal/recall"
	"carryover/src/internal/workspace"
)

// lasting is the age from which trouble is repeated at every session's start.
const lasting = 24 * time.Hour

func (c *call) context() recall.Context { return recall.Context{Session: c.Session, Agent: c.Subagent} }

// inject hands a block to Claude and enters it in the ledger.
func (c *call) inject(block recall.Block, err error) error {
	if err != nil {
		return err
	}
	c.block = block
	return recall.Injected(c.w, c.context(), string(c.name), block, nil)
}

// say tells the user of routine work.
func (c *call) say(message string) {
	if !c.env.Silent() {
		c.messages = append(c.messages, message)
	}
}

// untold takes trouble that could not be written down. With no way to note that
// the user has heard, it is told only when a session starts.
func (c *call) untold(message string) {
	if c.name == agent.SessionStart && c.Start != agent.Compacted && !slices.Contains(c.messages, message) {
		c.messages = append(c.messages, message)
	}
}

// tellTrouble tells the user of each problem once, and of a lasting one at each start.
func (c *call) tellTrouble() {
	if broken := c.w.Settings.Broken; broken != nil {
		c.w.Notify(workspace.AreaSettings, fmt.Sprintf("nothing is being recorded, because the settings cannot be read: %v.", broken))
	}
	now := c.env.Now()
	troubles, repeated := c.log.Troubles(c.w.Project.ID), false
	for i, t := range troubles {
		if t.Area == workspace.AreaSettings && c.w.Settings.Broken == nil {
			c.log.Resolve(t.Area, t.Project)
			continue
		}
		message := t.Message
		old := now.Sub(t.Since) >= lasting && workspace.Stops(t.Area)
		if old {
			message += " This began " + recall.Age(t.Since, now) + "; `carryover status` says more."
		}
		starting := c.name == agent.SessionStart && c.Start != agent.Compacted
		fresh := !t.Told && (c.log.MarkTold(t) == nil || starting)
		// One cause, such as a full disk, fails learning, recall and the backup alike.
		known := slices.ContainsFunc(troubles, func(other logs.Trouble) bool { return other.Told && other.Area != t.Area && sameCause(t, other) })
		if troubles[i].Told = t.Told || fresh; (fresh && !known || old && starting && !repeated) && !slices.Contains(c.messages, message) {
			c.messages, repeated = append(c.messages, message), repeated || old
		}
	}
}

// sameCause compares what follows the last colon, which is the innermost error.
func sameCause(a, b logs.Trouble) bool {
	cause := func(t logs.Trouble) string { return t.Message[strings.LastIndex(t.Message, ": ")+1:] }
	return cause(a) == cause(b)
}

func (c *call) answer() (a agent.Response) {
	if c.name != agent.SessionEnd { // nobody is left to read it
		c.tellTrouble()
	}
	if len(c.messages) > 0 {
		a.Message = "carryover: " + strings.Join(c.messages, "\ncarryover: ")
	}
	a.Context = c.block.Text
	return a
}
