package jobs

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"carryover/src/internal/agent"
	"carryover/src/internal/agent/known"
	"carryover/src/internal/evidence/learn"
	"carryover/src/internal/evidence/relearn"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
	"carryover/src/internal/worker/queue"
)

const (
	// A hook looks at so many running sessions, and learns so many tails itself.
	watchedInHook, tailsInHook = 48, 3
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
	watched, err := st.Watched(watchedInHook)
	if err != nil {
		return fmt.Errorf("list the running sessions: %w", err)
	}
	more, err := learnShortTails(w, watched)
	if more || slices.ContainsFunc(watched, func(c store.Watched) bool { return hasEnded(c, w.Env.Now()) }) {
		err = errors.Join(err, w.Later(w.Job(queue.JobCatchUp)))
	}
	return errors.Join(err, keepAbandoned(w, watched), relearn.AfterUpgrade(w), relearn.AfterExclude(w))
}

// learnShortTails learns as much as a hook has time for, and reports whether there is more.
func learnShortTails(w *workspace.Workspace, watched []store.Watched) (more bool, err error) {
	tails := 0
	room := int64(learn.MaxInHook / 4)
	for _, c := range watched {
		size := agent.Size(c.Path)
		if size <= c.Read {
			continue
		}
		tails++
		room -= size - c.Resume
		if tails > tailsInHook || room < 0 {
			return true, nil
		}
		if err := learn.FromTranscript(w, c.Path, c.Dir, false); err != nil {
			return true, err
		}
	}
	return false, nil
}

func hasEnded(c store.Watched, now time.Time) bool { return now.Sub(c.Heard) > ended }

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
		if failed == nil && hasEnded(c, w.Env.Now()) {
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
	client, delegates := known.For(path).(agent.Delegating)
	if delegates {
		for _, subagent := range client.Subagents(path) {
			err = errors.Join(err, learn.FromTranscriptIfAny(w, subagent, dir, false))
		}
	}
	return errors.Join(err, st.Unwatch(path), w.Later(w.Job(queue.JobUpkeep)), AfterLearning(w, path, dir, true), w.SyncLater())
}
