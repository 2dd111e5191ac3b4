// Package hook is the door for Claude Code's events. A hook always exits 0,
// within a second, and never blocks the session or decides a permission.
package hook

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"carryover/src/internal/agent"
	"carryover/src/internal/agent/known"
	"carryover/src/internal/config"
	"carryover/src/internal/datadir"
	"carryover/src/internal/logs"
	"carryover/src/internal/queue"
	"carryover/src/internal/recall"
	"carryover/src/internal/status"
	"carryover/src/internal/store/sqlite"
	"carryover/src/internal/workspace"
)

// A hook gives up at deadline, and has until grace to hand its work on.
const (
	deadline = 700 * time.Millisecond
	grace    = 200 * time.Millisecond
)

// event is one kind of hook.
type event struct {
	name agent.Hook
	// idle reports, from the payload alone, that there is nothing to do.
	idle   func(*agent.Request) bool
	handle func(*call) error
}

func events() []event {
	return []event{
		{agent.SessionStart, nil, (*call).sessionStart},
		{agent.PromptSubmit, idlePrompt, (*call).prompt},
		{agent.BeforeTool, idleBeforeTool, (*call).beforeTool},
		{agent.AfterTool, idleAfterTool, (*call).afterTool},
		{agent.AfterFailure, idleFailure, (*call).afterFailure},
		{agent.Stop, nil, (*call).stop},
		{agent.BeforeCompact, nil, (*call).preCompact},
		{agent.SubagentStart, nil, (*call).subagentStart},
		{agent.SessionEnd, nil, (*call).sessionEnd},
	}
}

// Names lists the events as the command line names them.
func Names() (names []string) {
	for _, e := range events() {
		names = append(names, string(e.name))
	}
	return names
}

// call is one run of a hook.
type call struct {
	event
	agent.Request
	adapter agent.Adapter
	env     config.Env
	log     *logs.Log
	door    string
	// dir is the folder in which the session started.
	dir string
	w   *workspace.Workspace

	block    recall.Block
	messages []string
	// owed is the job that would make up for this run if it were cut short.
	owed atomic.Pointer[queue.Job]
}

// Run handles one event; args are what follows "hook" on the command line.
func Run(env config.Env, args []string, in io.Reader, out io.Writer) {
	if env.Getenv(config.InsideVariable) != "" {
		return
	}
	c := &call{env: env, log: logs.New(env), adapter: known.All()[0]}
	done := make(chan agent.Response, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				c.giveUp(done, func() {
					c.log.Warn("hook panicked", "event", c.name, "cause", cause, "stack", string(debug.Stack()))
					_ = c.log.Report(workspace.AreaCapture, "", "a hook failed with an internal error; `carryover logs` has the details.")
				})
			}
		}()
		growStack()
		done <- c.run(args, in)
	}()
	select {
	case a := <-done:
		_ = c.adapter.Respond(out, c.name, a) // if the client has gone, nobody is left to tell
	case <-time.After(deadline):
		go c.giveUp(done, func() { c.log.Warn("hook ran out of time, waiting for its input or for the disk", "args", args) })
		select {
		case <-done:
		case <-time.After(grace):
		}
	}
}

// growStack makes room while the stack is shallow. Growing it later means
// reading the tables of every function on it, from pages not yet loaded.
//
//go:noinline
func growStack() {
	var room [24 << 10]byte
	runtime.KeepAlive(&room)
}

// giveUp hands the work on and says why. It survives a fault in doing so: a
// crash exits with 2, which the client takes for a veto.
func (c *call) giveUp(done chan<- agent.Response, report func()) {
	defer func() {
		_ = recover()
		done <- agent.Response{}
	}()
	c.handOn()
	report()
}

// handOn gives what this run still owes to the worker.
func (c *call) handOn() {
	if job := c.owed.Swap(nil); job != nil {
		if err := errors.Join(queue.Enqueue(c.env, *job), queue.Start(c.env, job.Lane)); err != nil {
			c.log.Warn("work could not be queued", "kind", job.Kind, "error", err)
		}
	}
}

func (c *call) run(args []string, in io.Reader) agent.Response {
	project, err := c.parse(args)
	if err == nil {
		err = c.readPayload(in)
	}
	if err != nil {
		c.log.Warn("hook ignored", "event", c.name, "why", err)
		return agent.Response{}
	}
	if err := datadir.Check(c.env); err != nil {
		return c.refuseFolder(err)
	}
	if c.idle != nil && c.idle(&c.Request) {
		status.NoteHookRun(c.env, string(c.name), false)
		return agent.Response{}
	}
	if !c.enter(project) {
		return agent.Response{}
	}
	defer c.w.Close()
	c.w.Untold = c.untold
	status.NoteHookRun(c.env, string(c.name), true)
	// A hook that offered nothing is no proof that recall works again.
	if err := c.handle(c); err != nil || c.block.Text != "" || c.name == agent.SessionStart {
		c.fail(workspace.AreaRecall, err)
	}
	c.log.Debug("hook ran", "event", c.name, "project", c.w.Project.ID, "injected", c.block.Chars)
	return c.answer()
}

// parse reads EVENT [--via DOOR] [--project P].
func (c *call) parse(args []string) (project string, err error) {
	for i := 0; i < len(args); i++ {
		flag, value, joined := strings.Cut(args[i], "=")
		if !joined && (flag == "--via" || flag == "--project") && i+1 < len(args) {
			i++
			value = args[i]
		}
		named, _ := c.adapter.Hook(flag)
		switch at := slices.IndexFunc(events(), func(e event) bool { return string(e.name) == flag || e.name == named }); {
		case flag == "--via":
			c.door = value
		case flag == "--project":
			project = value
		case at >= 0:
			c.event = events()[at]
		}
	}
	if c.handle == nil {
		return "", fmt.Errorf("no known event in %q", args)
	}
	return project, nil
}

// enter finds the project, and reports whether this run is to handle the event.
func (c *call) enter(project string) bool {
	if c.door == "" && c.Plugin {
		c.door = "plugin"
	}
	c.door = cmp.Or(c.door, "settings")
	claim := readClaim(c.env, c.Session)
	c.dir = c.env.Abs(cmp.Or(project, c.StartDir, claim.dir, c.Dir))
	c.Dir = cmp.Or(c.Dir, c.dir)
	if c.Transcript != "" {
		c.Transcript = c.env.Abs(c.Transcript)
	}
	if c.w = workspace.At(c.env, c.dir, workspace.InHook); project != "" {
		chosen, err := workspace.Choose(c.env, project, true)
		if err != nil {
			c.log.Warn("hook ignored", "event", c.name, "why", err)
			return false
		}
		c.w, c.dir = chosen.AsHook(), chosen.Project.Spelled
	}
	return c.w.Settings.Mode != config.Off && c.owns(claim)
}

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
	if path, missing := errors.AsType[*fs.PathError](err); missing && path.Path == c.Transcript && errors.Is(err, fs.ErrNotExist) {
		c.log.Warn("nothing learned: there is no transcript", "event", c.name, "path", c.Transcript)
	} else if c.fail(workspace.AreaCapture, err); err == nil {
		c.log.Resolve(workspace.AreaCapture, "")
	}
}

// fail records the outcome of a part of the work. The session goes on either way.
func (c *call) fail(area string, err error) {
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
