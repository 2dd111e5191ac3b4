package summarize

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"carryover/src/internal/learn"
	"carryover/src/internal/model"
	"carryover/src/internal/queue"
	"carryover/src/internal/store/calls"
	"carryover/src/internal/workspace"
)

const (
	// LookEvery is how much a transcript grows between two looks for a full piece.
	LookEvery = 256 << 10
	// Abandoned is how long a session is silent before it is taken to have been killed.
	Abandoned = time.Hour
	// A job gives up after maxModelAttempts calls, or once it has waited for
	// longestWait. Its turns stay behind the cursor for `import --summarize`.
	maxModelAttempts = 5
	longestWait      = 7 * 24 * time.Hour
)

// Enabled reports, without starting anything, whether a model may read sessions unasked.
func Enabled(w *workspace.Workspace) bool {
	s := w.Settings
	return w.Learns() && s.AutoCompress && s.Summarizer.DailyCalls > 0 && model.Possible(w.Env, s)
}

// SummarizeJob is the worker's job: it has a model read what is new in one transcript.
func SummarizeJob(ctx context.Context, w *workspace.Workspace, job queue.Job) error {
	if !Enabled(w) || w.Env.Now().Sub(job.Queued) > longestWait {
		return nil
	}
	// The rules go first: the model builds on their session and their todos.
	err := learn.FromTranscript(w, job.Transcript, job.Dir, false)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	l, err := learn.NewLearner(w, false)
	if err != nil {
		return err
	}
	s := summarizer{Learner: l, total: new(Summarized)}
	err = s.summarize(ctx, job.Transcript, job.Dir, queue.Kind(job.Kind) == queue.JobSummarize)
	failure := s.total.unusable
	if err == nil && failure != nil && model.Explain(failure).Curable {
		err = failure // the user can cure it, and so must hear of it
	}
	if s.total.Kept > 0 {
		w.QueueUpkeep()
		err = errors.Join(err, queue.Start(w.Env, queue.JobUpkeep.Lane()))
	}
	if err == nil && s.total.Calls == 0 {
		return nil // which says nothing of the model's health
	}
	return Retry(w, job, workspace.AreaSummarizer, "sessions are remembered by rules alone", err)
}

// Retry decides whether and when a job that waited for a model runs again, and
// tells the user of a failure that will not pass by itself.
func Retry(w *workspace.Workspace, job queue.Job, area, effect string, err error) error {
	wait, mustWait := errors.AsType[*calls.Wait](err)
	if mustWait {
		w.Log.Info("a model's job waits", "kind", job.Kind, "why", wait)
		return &queue.Pause{Until: wait.Until}
	}
	failure, ok := errors.AsType[*model.Error](err)
	if !ok {
		return w.Track(area, effect, err)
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
