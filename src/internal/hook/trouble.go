package hook

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"carryover/src/internal/agent"
	"carryover/src/internal/project/logs"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/dates"
	"carryover/src/internal/store/sqlite"
	"carryover/src/internal/worker/queue"
)

// lasting is the age from which trouble is repeated at every session's start.
const lasting = 24 * time.Hour

// capture runs something that learns. If the database is held by another
// process, or time runs out, job does it later instead.
func (c *call) capture(job queue.Job, learn func() error) {
	c.owed.Store(&job)
	err := learn()
	if sqlite.Busy(err) || sqlite.Damaged(err) || errors.Is(err, workspace.ErrDeferred) {
		c.handOn()
		return
	}
	c.owed.Store(nil)
	pathErr, ofPath := errors.AsType[*fs.PathError](err)
	if ofPath && pathErr.Path == c.Transcript && errors.Is(err, fs.ErrNotExist) {
		c.log.Warn("nothing learned: there is no transcript", "event", c.name, "path", c.Transcript)
		return
	}
	c.report(workspace.AreaCapture, err)
	if err == nil {
		c.log.Resolve(workspace.AreaCapture, "")
	}
}

// report records how a part of the work went. The session goes on either way.
func (c *call) report(area string, err error) {
	switch {
	case err == nil:
		c.log.Resolve(area, c.w.Project.ID)
	case sqlite.Busy(err), errors.Is(err, workspace.ErrDeferred):
		c.log.Debug("skipped while the database is busy", "event", c.name)
	case sqlite.Damaged(err):
		c.log.Warn("the database is damaged", "error", errors.Join(err, c.w.Later(c.w.Job(queue.JobMend))))
	default:
		c.w.Notify(area, "memory is not working: "+workspace.Explain(err)+".")
	}
}

// tellAtStart is for trouble that could not be written down. With no way to
// note that the user has heard, it is told only when a session starts.
func (c *call) tellAtStart(message string) {
	if c.starting() {
		c.tell(message)
	}
}

// refuseFolder answers when the data folder is not carryover's, so nothing may be noted there.
func (c *call) refuseFolder(why error) agent.Response {
	if !c.starting() {
		return agent.Response{}
	}
	return agent.Response{Message: "carryover: memory is not working: " + why.Error() + "."}
}

// tellTrouble tells the user of each problem once, and of one lasting problem at each start.
func (c *call) tellTrouble() {
	broken := c.w.Settings.Broken
	if broken != nil {
		c.w.Notify(workspace.AreaSettings, fmt.Sprintf("nothing is being recorded, because the settings cannot be read: %v.", broken))
	}
	now := c.env.Now()
	troubles := c.log.Troubles(c.w.Project.ID)
	reminded := false
	for i, t := range troubles {
		if t.Area == workspace.AreaSettings && broken == nil {
			c.log.Resolve(t.Area, t.Project)
			continue
		}
		message := t.Message
		old := now.Sub(t.Since) >= lasting && workspace.Stops(t.Area)
		if old {
			message += " This began " + dates.Age(t.Since, now) + "; `carryover status` says more."
		}
		news := !t.Told && (c.log.MarkTold(t) == nil || c.starting())
		if news && !causeWasTold(t, troubles) || old && c.starting() && !reminded {
			c.tell(message)
			reminded = reminded || old
		}
		troubles[i].Told = t.Told || news
	}
}

// causeWasTold reports whether the user has heard of a trouble's cause under
// another area: a full disk fails learning, recall and the backup alike.
func causeWasTold(t logs.Trouble, all []logs.Trouble) bool {
	// What follows the last colon is the innermost error.
	cause := func(t logs.Trouble) string { return t.Message[strings.LastIndex(t.Message, ": ")+1:] }
	return slices.ContainsFunc(all, func(other logs.Trouble) bool { return other.Told && other.Area != t.Area && cause(other) == cause(t) })
}
