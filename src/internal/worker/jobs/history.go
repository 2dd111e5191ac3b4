package jobs

import (
	"errors"
	"fmt"

	"carryover/src/internal/evidence/learn"
	"carryover/src/internal/playbook"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/embed"
	"carryover/src/internal/worker/queue"
)

func learnHistory(w *workspace.Workspace) error {
	plan, unreadable := learn.Plan(w, learn.History(w), false)
	if unreadable != nil {
		w.Warnf("some earlier sessions could not be read: %v", unreadable)
	}
	var total learn.Learned
	err := learn.FromPlan(w, learn.Own(w, plan), false, &total, nil)
	if err := errors.Join(err, learn.HistoryIsRead(w)); err != nil {
		return err
	}
	w.Log.Info("learned earlier sessions", "project", w.Project.ID, "transcripts", total.Transcripts, "added", total.Added)
	if err := playbook.Begin(w); err != nil {
		return fmt.Errorf("choose the sessions for the playbook: %w", err)
	}
	return errors.Join(w.Later(w.Job(queue.JobUpkeep)), keepLater(w, w.Job(queue.JobSummarize)), embed.Later(w), w.SyncLater())
}
