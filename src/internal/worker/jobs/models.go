package jobs

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"carryover/src/internal/agent"
	"carryover/src/internal/evidence/learn"
	"carryover/src/internal/model"
	"carryover/src/internal/playbook"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/embed"
	"carryover/src/internal/store"
	"carryover/src/internal/store/calls"
	"carryover/src/internal/worker/queue"
)

const (
	// abandoned is how long a session is silent before the keeper takes it to be over.
	abandoned = time.Hour
	// A job gives up after maxModelAttempts failures. Its sessions stay due, so the next job takes them up.
	maxModelAttempts = 5
)

// AfterLearning gives the worker what a model can add to a transcript. The keeper reads it only if it is final:
// its session has ended, or is about to be compacted.
func AfterLearning(w *workspace.Workspace, path, dir string, final bool) error {
	err := embed.Later(w)
	if final && agent.Size(path) > 0 {
		err = errors.Join(err, keepLater(w, w.LearnJob(queue.JobSummarize, path, dir)))
	}
	return err
}

func keepLater(w *workspace.Workspace, job queue.Job) error {
	if !playbook.InBackground(w) {
		return nil
	}
	return w.Later(job)
}

// keepAbandoned does for killed or idle sessions what their end would have done.
func keepAbandoned(w *workspace.Workspace, watched []store.Watched) error {
	idle := slices.DeleteFunc(slices.Clone(watched), func(c store.Watched) bool {
		info, err := os.Stat(c.Path)
		return err != nil || w.Env.Now().Sub(info.ModTime()) < abandoned
	})
	if len(idle) == 0 || !playbook.InBackground(w) {
		return nil
	}
	waiting, err := w.Own.Store.Undigested()
	for _, d := range waiting {
		if d.Schedule == store.WhenAsked && slices.ContainsFunc(idle, func(c store.Watched) bool { return c.Path == d.Path }) {
			err = errors.Join(err, AfterLearning(w, d.Path, d.Dir, true))
		}
	}
	return err
}

// keepPlaybook has the background model read the job's transcript, and all others that are due.
func keepPlaybook(ctx context.Context, w *workspace.Workspace, job queue.Job) error {
	if !playbook.InBackground(w) {
		return nil
	}
	st, err := w.Writable()
	if err != nil {
		return err
	}
	if job.Transcript != "" {
		err := errors.Join(learn.FromTranscriptIfAny(w, job.Transcript, job.Dir, false), st.SetSchedule(job.Transcript, store.Due))
		if err != nil {
			return fmt.Errorf("prepare the session for the keeper: %w", err)
		}
	}
	done, err := playbook.RunDue(ctx, w)
	if errors.Is(err, model.ErrNone) {
		w.Log.Debug("no model keeps the playbook", "why", err)
		return playbook.NoteModel(st, false)
	}
	if done.Calls == 0 && err == nil {
		return nil // no call was made, so there is no news of the model to record
	}
	err = errors.Join(err, playbook.NoteModel(st, true))
	if done.Kept > 0 {
		w.QueueUpkeep()
		err = errors.Join(err, queue.Start(w.Env, queue.JobUpkeep.Lane()))
	}
	return retry(w, job, workspace.AreaSummarizer, "sessions wait for the playbook", err)
}

// embedSome computes vectors until none is missing, or until another job waits. It then goes on after that one.
func embedSome(ctx context.Context, w *workspace.Workspace, job queue.Job) error {
	err := embed.All(ctx, w)
	if errors.Is(err, embed.ErrGaveWay) {
		return &queue.Pause{Until: w.Env.Now()}
	}
	return retry(w, job, workspace.AreaEmbeddings, "new memories are found by their words alone", err)
}

// retry decides whether and when a job that waited for a model runs again, and
// tells the user of a failure that will not pass by itself.
func retry(w *workspace.Workspace, job queue.Job, area, effect string, err error) error {
	wait, mustWait := errors.AsType[*calls.Wait](err)
	if mustWait {
		w.Log.Info("a model's job waits", "kind", job.Kind, "why", wait)
		return &queue.Pause{Until: wait.Until}
	}
	failure, ok := errors.AsType[*model.Error](err)
	if !ok {
		return w.Track(area, effect, err)
	}
	if failure.Limit {
		w.Log.Info("a model's job waits for its limit to reset", "kind", job.Kind, "after", failure.After)
		return &queue.Pause{Until: w.Env.Now().Add(failure.After)}
	}
	last := failure.BadAnswer || job.Attempts >= maxModelAttempts
	if last || !failure.Retry || job.Attempts >= 3 {
		w.Notify(area, effect+": "+failure.Error()+".")
	}
	switch {
	case last:
		return nil
	case failure.Retry:
		return &queue.Pause{Until: w.Env.Now().Add(failure.After), Failure: err}
	}
	return &queue.Pause{Until: w.Env.Now().Add(time.Hour), Failure: err}
}
