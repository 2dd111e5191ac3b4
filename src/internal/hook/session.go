package hook

import (
	"errors"
	"strings"

	"carryover/src/internal/agent"
	"carryover/src/internal/config"
	"carryover/src/internal/curate"
	"carryover/src/internal/jobs"
	"carryover/src/internal/learn"
	"carryover/src/internal/notes"
	"carryover/src/internal/queue"
	"carryover/src/internal/recall"
	"carryover/src/internal/words"
	"carryover/src/internal/workspace"
)

func (c *call) sessionStart() error {
	var watch func() error
	history := false
	if c.w.Learns() {
		st, err := c.w.Writable()
		if err == nil {
			err = jobs.CatchUp(c.w)
		}
		if err == nil {
			history, err = learn.AskForHistory(c.w, c.Transcript)
		}
		if err != nil {
			c.fail(workspace.AreaCapture, err)
		}
		if st != nil && c.Transcript != "" {
			watch = func() error { return st.Watch(c.Transcript, c.dir, c.env.Now()) }
		}
	}
	c.w.CheckFileSystem()
	if err := curate.SyncShared(c.w); err != nil {
		c.fail(workspace.AreaRecall, err)
	}
	if err := c.w.WakeWorkers(); err != nil {
		c.log.Warn("the worker could not be started", "error", err)
	}
	// Only a resumed session still holds what it was told before.
	window := c.context()
	window.Emptied = c.Start != agent.Resumed
	block, err := recall.Pack(c.w, window, recall.PackOptions{Compacted: c.Start == agent.Compacted})
	if err != nil {
		return err
	}
	if c.block = block; len(block.Hits()) > 0 {
		c.say("Loaded " + words.Count(len(block.Hits()), "memory"))
	} else if history {
		c.say("Learning this project's earlier sessions in the background")
	}
	return recall.Injected(c.w, window, string(c.name), block, watch)
}

func idlePrompt(p *agent.Request) bool {
	return words.Trivial(p.Prompt + p.Pasted)
}

func (c *call) prompt() error {
	err := c.inject(recall.ForPrompt(c.w, c.context(), strings.TrimSpace(c.Prompt+"\n"+c.Pasted)))
	if c.w.Settings.Mode == config.Manual && c.w.MaySave() == nil {
		if requests := curate.Typed(c.Prompt, c.Session); len(requests) > 0 {
			c.capture(curate.TypedJob(c.w, requests), func() error { return curate.RememberAll(c.w, requests) })
		}
	}
	return err
}

func (c *call) subagentStart() error {
	if c.Subagent == "" { // its window is not the session's, and cannot be told apart
		c.Session = ""
	}
	return c.inject(recall.ForSubagent(c.w, c.context()))
}

// reads reports whether this event is to learn from the transcript.
func (c *call) reads() bool {
	s := c.w.Settings
	if !c.w.Learns() || !s.AutoCompress && (c.name != agent.Stop || !s.AutoSaveCommands && !s.AutoSaveTaskSummaries) {
		return false
	}
	if c.Transcript == "" {
		c.log.Warn("nothing learned: the payload names no transcript", "event", c.name)
	}
	return c.Transcript != ""
}

func (c *call) stop() error {
	if c.reads() {
		c.capture(c.w.LearnJob(queue.JobLearn, c.Transcript, c.dir), func() error { return learn.FromTranscript(c.w, c.Transcript, c.dir, true) })
		if err := jobs.AfterLearning(c.w, c.Transcript, c.dir, c.name == agent.BeforeCompact); err != nil {
			c.log.Warn("work for a model could not be queued", "error", err)
		}
	}
	return nil
}

func (c *call) preCompact() error {
	if c.w.Learns() && c.Session != "" {
		if err := learn.Focus(c.w, c.Session, c.Focus); err != nil {
			c.fail(workspace.AreaCapture, err)
		}
	}
	return c.stop()
}

// sessionEnd only queues: all plugins share a second and a half here.
func (c *call) sessionEnd() error {
	var err error
	if c.reads() {
		job := c.w.LearnJob(queue.JobEnd, c.Transcript, c.dir)
		job.Session = c.Session
		err = c.w.Later(job)
	} else {
		err = c.w.WakeWorkers()
	}
	return errors.Join(err, notes.Journal(c.w, c.Session))
}
