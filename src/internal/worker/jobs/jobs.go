// Package jobs holds what the worker does.
package jobs

import (
	"context"
	"errors"
	"fmt"

	"github.com/goccy/go-json"

	"carryover/src/internal/curate"
	"carryover/src/internal/curate/organize"
	"carryover/src/internal/evidence/learn"
	"carryover/src/internal/evidence/relearn"
	"carryover/src/internal/project/config"
	"carryover/src/internal/project/datadir"
	"carryover/src/internal/project/logs"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/embed"
	"carryover/src/internal/session"
	"carryover/src/internal/vault/notes"
	"carryover/src/internal/worker/queue"
)

// Work runs the jobs of the given lanes, and returns how many were done.
func Work(env config.Env, foreground bool, lanes ...queue.Lane) (done int, err error) {
	if err := datadir.Check(env); err != nil {
		return 0, err
	}
	runner := queue.Runner{Env: env, Log: logs.New(env), Foreground: foreground, Do: func(ctx context.Context, job queue.Job) error {
		w := workspace.ForJob(env, job)
		defer w.Close()
		return w.Mending(func() error { return do(ctx, w, job) })
	}}
	for _, lane := range lanes {
		n, failed := runner.Drain(lane)
		done += n
		err = errors.Join(err, failed)
	}
	return done, err
}

func do(ctx context.Context, w *workspace.Workspace, job queue.Job) error {
	switch job.Kind {
	case queue.JobMend:
		return w.Mend()
	case queue.JobSeparate:
		var formerID string
		if err := json.Unmarshal(job.Detail, &formerID); err != nil {
			return fmt.Errorf("read the job: %w", err)
		}
		return organize.Separate(w, formerID)
	case queue.JobShared:
		return curate.SyncShared(w)
	case queue.JobCheck:
		curate.CheckCode(w)
		return nil
	case queue.JobSync:
		return syncProject(w)
	case queue.JobGraph:
		return w.Track(workspace.AreaGraph, "the vault's graph could not be built", notes.RefreshGraph(ctx, w))
	case queue.JobJournal:
		return w.Track(workspace.AreaJournal, "the journal could not be written", notes.AppendJournal(w, job))
	case queue.JobUpkeep:
		return w.Track(workspace.AreaBackup, "the backup failed", Upkeep(w))
	case queue.JobSummarize:
		return thenSync(w, keepPlaybook(ctx, w, job))
	case queue.JobEmbed:
		return embedSome(ctx, w, job)
	case queue.JobTyped:
		return w.Track(workspace.AreaCapture, "remembering failed", curate.RememberQueued(w, job))
	case queue.JobUnattributed:
		err := curate.RememberIfTyped(w, job)
		if _, waits := errors.AsType[*queue.Pause](err); waits {
			return err
		}
		return w.Track(workspace.AreaCapture, "remembering failed", err)
	case queue.JobLearn, queue.JobEnd, queue.JobCatchUp, queue.JobStep,
		queue.JobHistory, queue.JobRelearn, queue.JobExclude, queue.JobAcross:
		if !w.Learns() {
			return nil
		}
		return w.Track(workspace.AreaCapture, "learning failed", capture(w, job))
	}
	return fmt.Errorf("unknown kind of job %q; a newer carryover may have queued it", job.Kind)
}

func capture(w *workspace.Workspace, job queue.Job) error {
	switch job.Kind {
	case queue.JobHistory:
		return learnHistory(w)
	case queue.JobRelearn:
		result, err := relearn.Run(w, false)
		w.Log.Info("relearned", "project", w.Project.ID, "added", len(result.Added), "removed", len(result.Removed))
		return errors.Join(err, embed.Later(w))
	case queue.JobExclude:
		return relearn.Exclude(w)
	case queue.JobCatchUp:
		return catchUpAll(w)
	case queue.JobAcross:
		_, err := learn.AcrossSessions(w)
		return err
	case queue.JobStep:
		var step session.Step
		if err := json.Unmarshal(job.Detail, &step); err != nil {
			return err
		}
		return learn.FromStep(w, step)
	}
	err := learn.FromTranscriptIfAny(w, job.Transcript, job.Dir, job.Kind == queue.JobLearn)
	if err != nil || job.Kind == queue.JobLearn {
		return err
	}
	return endSession(w, job.Transcript, job.Dir)
}
