package jobs

import (
	"errors"
	"time"

	"carryover/src/internal/learn"
	"carryover/src/internal/queue"
	"carryover/src/internal/relearn"
	"carryover/src/internal/store"
	"carryover/src/internal/workspace"
)

const (
	// A hook looks at so many running sessions, and learns so many tails itself.
	hurriedWatches, hurriedTails = 48, 3
	// ended is how long a session is silent before it is no longer watched.
	// If it does go on, its next turn has it watched again.
	ended = 24 * time.Hour
)

// CatchUp learns the unread tails of sessions that were not seen to end: one
// whose client was killed, or the one that /clear has just closed. What is too
// much for a hook is left to the worker, as is relearning after an upgrade.
func CatchUp(w *workspace.Workspace) error {
	st, err := w.Store()
	if st == nil {
		return err
	}
	watched, err := st.Watched(hurriedWatches)
	tails, room, more := 0, int64(learn.MaxInHook/4), false
	for _, c := range watched {
		end := workspace.FileSize(c.Path)
		if more = more || hasEnded(w, c); end <= c.Read {
			continue
		}
		if tails, room = tails+1, room-(end-c.Resume); tails > hurriedTails || room < 0 || err != nil {
			more = true
		} else {
			err = learn.FromTranscript(w, c.Path, c.Dir, false)
		}
	}
	if more || err != nil {
		err = errors.Join(err, w.Later(w.Job(queue.JobCatchUp)))
	}
	return errors.Join(err, summarizeAbandoned(w, watched), relearn.AfterUpgrade(w))
}

func hasEnded(w *workspace.Workspace, c store.Watched) bool { return w.Env.Now().Sub(c.Heard) > ended }

// catchUpAll learns every tail, and does for sessions that have long been
// silent what their end would have done, such as the backup.
func catchUpAll(w *workspace.Workspace) error {
	st, err := w.Store()
	if st == nil {
		return err
	}
	watched, err := st.Watched(-1)
	for _, c := range watched {
		failed := learn.FromTranscriptIfAny(w, c.Path, c.Dir, false)
		if failed == nil && hasEnded(w, c) {
			failed = endSession(w, c.Path, c.Dir)
		}
		err = errors.Join(err, failed)
	}
	return err
}

func endSession(w *workspace.Workspace, path, dir string) error {
	st, err := w.Writable()
	if err != nil {
		return err
	}
	return errors.Join(st.Unwatch(path), w.Later(w.Job(queue.JobUpkeep)), AfterLearning(w, path, dir, true))
}
