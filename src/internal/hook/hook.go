// Package hook answers a client's hooks. A hook always exits 0, within a
// second, and never blocks the session. Only a guard that the user set stops a call.
package hook

import (
	"cmp"
	"errors"
	"io"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"time"

	"carryover/src/internal/agent"
	"carryover/src/internal/agent/known"
	"carryover/src/internal/curate/guard"
	"carryover/src/internal/project/config"
	"carryover/src/internal/project/datadir"
	"carryover/src/internal/project/logs"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/worker/queue"
	"carryover/src/internal/worker/status"
)

// A hook gives up at deadline, and has until grace to hand its work on.
const (
	deadline = 700 * time.Millisecond
	grace    = 200 * time.Millisecond
)

// collectFrom is how many bytes a hook may use before garbage is collected.
const collectFrom = 64 << 20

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
		{agent.PromptSubmit, nil, (*call).prompt},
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
	adapter agent.Hooked
	env     config.Env
	log     *logs.Log
	// via is how the hook was installed: as the plugin, or in a settings file.
	via string
	// project is the one that the command line chose, if any.
	project string
	// dir is the folder in which the session started.
	dir string
	w   *workspace.Workspace

	// told is what the agent is given.
	told     string
	messages []string
	// guards are those that may match the tool call, and denial is what they have to say.
	guards []guard.Guard
	denial string
	// needing are the guards whose needs the tool call may bear on.
	needing []guard.Guard
	// owed is the job that would make up for this run if it were cut short.
	owed atomic.Pointer[queue.Job]
}

// Run handles one event; args are what follows "hook" on the command line.
func Run(env config.Env, args []string, in io.Reader, out io.Writer) {
	if env.Getenv(config.InsideVariable) != "" {
		return
	}
	// A hook is over before a collection would pay for itself.
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(collectFrom)
	c := &call{env: env, log: logs.New(env), adapter: known.Default()}
	done := make(chan agent.Response, 1)
	go c.runSafely(args, in, done)
	select {
	case response := <-done:
		_ = response.Write(out, c.adapter.HookEvents().Of(c.name)) // if the client has gone, nobody is left to tell
	case <-time.After(deadline):
		go c.giveUp(done, func() { c.log.Warn("hook ran out of time, waiting for its input or for the disk", "args", args) })
		select {
		case <-done:
		case <-time.After(grace):
		}
	}
}

func (c *call) runSafely(args []string, in io.Reader, done chan<- agent.Response) {
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		c.giveUp(done, func() {
			c.log.Warn("hook panicked", "event", c.name, "cause", cause, "stack", string(debug.Stack()))
			_ = c.log.Report(workspace.AreaCapture, "", "a hook failed with an internal error; `carryover logs` has the details.")
		})
	}()
	growStack()
	done <- c.run(args, in)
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
	job := c.owed.Swap(nil)
	if job == nil {
		return
	}
	if err := errors.Join(queue.Enqueue(c.env, *job), queue.Start(c.env, job.Lane)); err != nil {
		c.log.Warn("work could not be queued", "kind", job.Kind, "error", err)
	}
}

func (c *call) run(args []string, in io.Reader) agent.Response {
	err := c.parseArgs(args)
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
	c.findGuards()
	idle := len(c.guards) == 0 && c.idle != nil && c.idle(&c.Request)
	if idle && len(c.needing) == 0 {
		status.NoteHookRun(c.env, string(c.name), false)
		return agent.Response{}
	}
	if !c.openProject() {
		return agent.Response{}
	}
	defer c.w.Close()
	c.w.Untold = c.tellAtStart
	status.NoteHookRun(c.env, string(c.name), !idle)
	c.noteProgress()
	if idle {
		return agent.Response{}
	}
	err = c.handle(c)
	// A hook that offered nothing is no proof that recall works again.
	if err != nil || c.told != "" || c.name == agent.SessionStart {
		c.report(workspace.AreaRecall, err)
	}
	c.log.Debug("hook ran", "event", c.name, "project", c.w.Project.ID, "injected", len(c.told))
	return c.answer()
}

// openProject finds the project, and reports whether this run is to handle the event.
func (c *call) openProject() bool {
	if c.via == "" && c.Plugin {
		c.via = "plugin"
	}
	c.via = cmp.Or(c.via, "settings")
	claim := readClaim(c.env, c.Session)
	c.dir = c.env.Abs(cmp.Or(c.project, c.StartDir, claim.dir, c.Dir))
	c.Dir = cmp.Or(c.Dir, c.dir)
	if c.Transcript != "" {
		c.Transcript = c.env.Abs(c.Transcript)
	}
	c.w = workspace.At(c.env, c.dir, workspace.InHook)
	if c.project != "" {
		chosen, err := workspace.Choose(c.env, c.project, true)
		if err != nil {
			c.log.Warn("hook ignored", "event", c.name, "why", err)
			return false
		}
		c.w = chosen.AsHook()
		c.dir = chosen.Project.Spelled
	}
	return c.w.Settings.Mode != config.Off && c.owns(claim)
}
