package jobs

import (
	"errors"
	"os"

	"carryover/src/internal/embed"
	"carryover/src/internal/queue"
	"carryover/src/internal/store"
	"carryover/src/internal/summarize"
	"carryover/src/internal/workspace"
)

// AfterLearning gives the worker what a model can add to a transcript. With
// final that is all that is new, and otherwise only once a good deal is.
func AfterLearning(w *workspace.Workspace, path, dir string, final bool) error {
	err := embed.Later(w)
	if !final && workspace.FileSize(path) < summarize.LookEvery || !summarize.Enabled(w) {
		return err
	}
	st, failed := w.Store()
	if st == nil {
		return errors.Join(err, failed)
	}
	cursor, failed := st.Digested(path)
	grown, kind := workspace.FileSize(path)-cursor.Read, queue.JobDigest
	if final {
		kind = queue.JobSummarize
	}
	if failed != nil || workspace.FileSize(path) <= 0 || final && grown == 0 && cursor.Final || !final && grown >= 0 && grown < summarize.LookEvery {
		return errors.Join(err, failed)
	}
	return errors.Join(err, w.Later(w.LearnJob(kind, path, dir)))
}

// summarizeAbandoned does for killed sessions what their end would have done.
func summarizeAbandoned(w *workspace.Workspace, watched []store.Watched) (err error) {
	if len(watched) == 0 || !summarize.Enabled(w) {
		return nil
	}
	for _, c := range watched {
		if info, gone := os.Stat(c.Path); gone == nil && w.Env.Now().Sub(info.ModTime()) > summarize.Abandoned {
			err = errors.Join(err, AfterLearning(w, c.Path, c.Dir, true))
		}
	}
	return err
}
