package ops

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	"carryover/src/internal/model"
	"carryover/src/internal/store"
	"carryover/src/internal/store/calls"
	"carryover/src/internal/worker"
)

const (
	// lookEvery is how much a transcript grows between two looks for a full piece.
	lookEvery = 256 << 10
	// abandoned is how long a session is silent before it is taken to have been killed.
	abandoned = time.Hour
	// A job gives up after maxModelAttempts calls, or once it has waited for
	// stalest. Its turns stay behind the cursor for `import --summarize`.
	maxModelAttempts = 5
	stalest          = 7 * 24 * time.Hour
)

// summarizes reports, without starting anything, whether a model may read sessions unasked.
func (w *Workspace) summarizes() bool {
	s := w.Settings
	return w.Learns() && s.AutoCompress && s.Summarizer.DailyCalls > 0 && model.Possible(w.Env, s)
}

// AfterLearning gives the worker what a model can add to a transcript. With
// final that is all that is new, and otherwise only once a good deal is.
func (w *Workspace) AfterLearning(path, dir string, final bool) error {
	err := w.EmbedLater()
	if !final && size(path) < lookEvery || !w.summarizes() {
		return err
	}
	st, failed := w.Store()
	if st == nil {
		return errors.Join(err, failed)
	}
	cursor, failed := st.Digested(path)
	grown, kind := size(path)-cursor.Read, JobDigest
	if final {
		kind = JobSummarize
	}
	if failed != nil || size(path) <= 0 || final && grown == 0 && cursor.Final || !final && grown >= 0 && grown < lookEvery {
		return errors.Join(err, failed)
	}
	return errors.Join(err, w.Later(w.LearnJob(kind, path, dir)))
}

// summarizeAbandoned does for killed sessions what their end would have done.
func (w *Workspace) summarizeAbandoned(watched []store.Watched) (err error) {
	if len(watched) == 0 || !w.summarizes() {
		return nil
	}
	for _, c := range watched {
		if info, gone := os.Stat(c.Path); gone == nil && w.Env.Now().Sub(info.ModTime()) > abandoned {
			err = errors.Join(err, w.AfterLearning(c.Path, c.Dir, true))
		}
	}
	return err
}

func (w *Workspace) summarizeJob(ctx context.Context, job worker.Job) error {
	if !w.summarizes() || w.Env.Now().Sub(job.Queued) > stalest {
		return nil
	}
	// The rules go first: the model builds on their session and their todos.
	err := w.Learn(job.Transcript, job.Dir, false)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	l, err := w.learner(false)
	if err != nil {
		return err
	}
	s := summarizer{learner: l, total: new(Summarized)}
	err = s.summarize(ctx, job.Transcript, job.Dir, JobKind(job.Kind) == JobSummarize)
	if failure := s.total.unusable; err == nil && failure != nil && model.Explain(failure).TooLong {
		err = failure // the user can cure it, and so must hear of it
	}
	if s.total.Kept > 0 {
		w.queueUpkeep()
		err = errors.Join(err, worker.Start(w.Env, JobUpkeep.lane()))
	}
	if err == nil && s.total.Calls == 0 {
		return nil // which says nothing of the model's health
	}
	return w.retry(job, AreaSummarizer, "sessions are remembered by rules alone", err)
}

// retry decides whether and when a job that waited for a model runs again, and
// tells the user of a failure that will not pass by itself.
func (w *Workspace) retry(job worker.Job, area, effect string, err error) error {
	if wait, ok := errors.AsType[*calls.Wait](err); ok {
		w.Log.Info("a model's job waits", "kind", job.Kind, "why", wait)
		return &worker.Pause{Until: wait.Until}
	}
	failure, ok := errors.AsType[*model.Error](err)
	if !ok {
		return w.track(area, effect, err)
	}
	last := failure.BadAnswer || job.Attempts >= maxModelAttempts
	if last || !failure.Retry || job.Attempts >= 3 {
		w.Notify(area, effect+": "+failure.Error()+".")
	}
	switch {
	case last:
		return nil
	case failure.Retry:
		return &worker.Pause{Until: w.Env.Now().Add(failure.After), Failure: err}
	}
	return &worker.Pause{Until: w.Env.Now().Add(time.Hour), Failure: err}
}
