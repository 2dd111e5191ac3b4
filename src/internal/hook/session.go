package hook

import (
	"errors"
	"strings"

	"carryover/src/internal/agent"
	"carryover/src/internal/brief"
	"carryover/src/internal/curate"
	"carryover/src/internal/evidence/learn"
	"carryover/src/internal/evidence/relearn"
	"carryover/src/internal/evidence/stale"
	"carryover/src/internal/project/config"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/words"
	"carryover/src/internal/vault/notes"
	"carryover/src/internal/worker/jobs"
	"carryover/src/internal/worker/queue"
)

func (c *call) sessionStart() error {
	c.w.QueueSync() // before the worker is woken
	hasHistory, watch := c.startLearning()
	c.w.CheckFileSystem()
	if err := curate.SyncShared(c.w); err != nil {
		c.report(workspace.AreaRecall, err)
	}
	if err := c.w.WakeWorkers(); err != nil {
		c.log.Warn("the worker could not be started", "error", err)
	}
	window := c.context()
	window.Emptied = c.Start == agent.Fresh || c.Start == agent.Compacted
	if c.Start == agent.Forked {
		if err := brief.Fork(c.w, learn.ForkedFrom(c.w, c.Transcript), c.Session); err != nil {
			return err
		}
	}
	block, err := brief.Pack(c.w, window, brief.PackOptions{Compacted: c.Start == agent.Compacted, Headless: c.Headless})
	if err != nil {
		return err
	}
	c.hand(block)
	c.tellOfFirstSync(block)
	if len(block.Hits()) > 0 {
		c.tellRoutine("Loaded " + words.Count(len(block.Hits()), "memory"))
	} else if hasHistory {
		c.tellRoutine("Learning this project's earlier sessions in the background")
	}
	if !hasHistory { // the worker has only begun to count what waits
		c.tellOfBacklog()
	}
	c.checkCodeLater(false)
	return brief.Injected(c.w, window, string(c.name), block, watch)
}

func (c *call) checkCodeLater(onlyIfMoved bool) {
	if err := stale.CheckLater(c.w, onlyIfMoved); err != nil {
		c.log.Warn("the check of the code could not be queued", "error", err)
	}
}

// startLearning catches up with earlier sessions, and reports whether a first import of them has begun.
// watch, if not nil, marks this session's transcript as one to catch up with.
func (c *call) startLearning() (hasHistory bool, watch func() error) {
	if !c.w.Learns() {
		return false, nil
	}
	st, err := c.w.Writable()
	if err == nil {
		err = jobs.CatchUp(c.w)
	}
	if err == nil {
		hasHistory, err = learn.AskForHistory(c.w, c.Transcript)
	}
	if err != nil {
		c.report(workspace.AreaCapture, err)
	}
	if st == nil || c.Transcript == "" {
		return hasHistory, nil
	}
	return hasHistory, func() error { return st.Watch(c.Transcript, c.dir, c.env.Now()) }
}

// briefAfterCompaction gives the pack again, where the client compacts without starting the session anew.
func (c *call) briefAfterCompaction() error {
	if c.CompactedAt.IsZero() || !readClaim(c.env, c.Session).renewIfBefore(c.CompactedAt, c.env.Now()) {
		return nil
	}
	window := c.context()
	window.Emptied = true
	block, err := brief.Pack(c.w, window, brief.PackOptions{Compacted: true, Headless: c.Headless})
	if err != nil {
		return err
	}
	c.hand(block)
	return brief.Injected(c.w, window, string(agent.SessionStart), block, nil)
}

func (c *call) prompt() error {
	if err := c.briefAfterCompaction(); err != nil {
		return err
	}
	c.tellIfFilled()
	prompt := strings.TrimSpace(c.Prompt + "\n" + c.Pasted)
	err := c.inject(brief.CatchUp(c.w, c.context(), c.Headless))
	if err == nil {
		err = c.inject(brief.ForPrompt(c.w, c.context(), prompt))
	}
	c.checkCodeLater(true)
	if err := relearn.AfterExclude(c.w); err != nil {
		c.report(workspace.AreaCapture, err)
	}
	if c.w.Learns() && c.Session != "" {
		if err := learn.NoteSecrets(c.w, c.Session, prompt); err != nil {
			c.report(workspace.AreaCapture, err)
		}
	}
	if c.w.Settings.Mode != config.Manual || c.w.MaySave() != nil || c.Headless || c.Subagent != "" {
		return err
	}
	requests := curate.Typed(c.Prompt, c.Session, c.adapter.Name())
	switch {
	case len(requests) == 0:
	case c.Unattributed:
		return errors.Join(err, c.w.Later(curate.UnattributedJob(c.w, requests, c.Transcript)))
	default:
		c.capture(curate.TypedJob(c.w, requests), func() error { return curate.RememberAll(c.w, requests) })
	}
	return err
}

func (c *call) subagentStart() error {
	if c.Subagent == "" { // its window is not the session's, and cannot be told apart
		c.Session = ""
	}
	return c.inject(brief.ForSubagent(c.w, c.context()))
}

// readsTranscript reports whether this event is to learn from the transcript.
func (c *call) readsTranscript() bool {
	s := c.w.Settings
	wanted := s.AutoCompress || c.name == agent.Stop && (s.AutoSaveCommands || s.AutoSaveTaskSummaries)
	if !c.w.Learns() || !wanted {
		return false
	}
	if c.Transcript == "" {
		c.log.Warn("nothing learned: the payload names no transcript", "event", c.name)
	}
	return c.Transcript != ""
}

func (c *call) stop() error {
	defer c.checkCodeLater(true) // the turn may have ended on another commit
	if !c.readsTranscript() {
		return nil
	}
	job := c.w.LearnJob(queue.JobLearn, c.Transcript, c.dir)
	c.capture(job, func() error { return learn.FromTurnEnd(c.w, c.Transcript, c.dir, c.LastReply) })
	if c.name == agent.Stop && !c.Headless && learn.NewlyExposed(c.w, c.Session) {
		c.tell("This session has seen excluded or private content, so its replies and commit messages are not remembered from there on")
	}
	if err := jobs.AfterLearning(c.w, c.Transcript, c.dir, c.name == agent.BeforeCompact); err != nil {
		c.log.Warn("work for a model could not be queued", "error", err)
	}
	return nil
}

func (c *call) preCompact() error {
	if c.w.Learns() && c.Session != "" {
		if err := learn.Focus(c.w, c.Session, c.Focus); err != nil {
			c.report(workspace.AreaCapture, err)
		}
	}
	return c.stop()
}

// sessionEnd only queues: all plugins share a second and a half here.
func (c *call) sessionEnd() error {
	var err error
	if c.readsTranscript() {
		job := c.w.LearnJob(queue.JobEnd, c.Transcript, c.dir)
		job.Session = c.Session
		err = c.w.Later(job)
	} else {
		c.w.QueueSync()
		err = c.w.WakeWorkers()
	}
	return errors.Join(err, notes.Journal(c.w, c.Session))
}
