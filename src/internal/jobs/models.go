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
	return errors.Join(embed.Later(w), summarizeLater(w, path, dir, final))
}

func summarizeLater(w *workspace.Workspace, path, dir string, final bool) error {
	size := workspace.FileSize(path)
	if size <= 0 || !final && size < summarize.LookEvery || !summarize.Enabled(w) {
		return nil
	}
	st, err := w.Store()
	if st == nil {
		return err
	}
	cursor, err := st.Digested(path)
	if err != nil {
		return err
	}
	grown := size - cursor.Read
	switch {
	case final && (grown != 0 || !cursor.Final):
		return w.Later(w.LearnJob(queue.JobSummarize, path, dir))
	case !final && (grown < 0 || grown >= summarize.LookEvery):
		return w.Later(w.LearnJob(queue.JobDigest, path, dir))
	}
	return nil
}

// summarizeAbandoned does for killed sessions what their end would have done.
func summarizeAbandoned(w *workspace.Workspace, watched []store.Watched) (err error) {
	if len(watched) == 0 || !summarize.Enabled(w) {
		return nil
	}
	for _, c := range watched {
		info, gone := os.Stat(c.Path)
		if gone == nil && w.Env.Now().Sub(info.ModTime()) > summarize.Abandoned {
			err = errors.Join(err, AfterLearning(w, c.Path, c.Dir, true))
		}
	}
	return err
}
