package ops

import (
	"errors"
	"io/fs"
	"time"

	"carryover/src/internal/store"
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
// much for a hook is left to the worker.
func (w *Workspace) CatchUp() error {
	st, err := w.Store()
	if st == nil {
		return err
	}
	watched, err := st.Watched(hurriedWatches)
	tails, room, more := 0, int64(hurriedTranscript/4), false
	for _, c := range watched {
		end := size(c.Path)
		if more = more || w.hasEnded(c); end <= c.Read {
			continue
		}
		if tails, room = tails+1, room-(end-c.Resume); tails > hurriedTails || room < 0 || err != nil {
			more = true
		} else {
			err = w.Learn(c.Path, c.Dir, false)
		}
	}
	if more || err != nil {
		err = errors.Join(err, w.Later(w.Job(JobCatchUp)))
	}
	return errors.Join(err, w.summarizeAbandoned(watched))
}

func (w *Workspace) hasEnded(c store.Watched) bool { return w.Env.Now().Sub(c.Heard) > ended }

// catchUpAll learns every tail, and does for sessions that have long been
// silent what their end would have done, such as the backup.
func (w *Workspace) catchUpAll() error {
	st, err := w.Store()
	if st == nil {
		return err
	}
	watched, err := st.Watched(-1)
	for _, c := range watched {
		failed := w.learnRest(c.Path, c.Dir, false)
		if failed == nil && w.hasEnded(c) {
			failed = w.endSession(c.Path, c.Dir)
		}
		err = errors.Join(err, failed)
	}
	return err
}

// learnRest is Learn, except that a session in which nothing was said has no transcript.
func (w *Workspace) learnRest(path, dir string, live bool) error {
	err := w.Learn(path, dir, live)
	if errors.Is(err, fs.ErrNotExist) {
		w.Log.Debug("no transcript", "path", path)
		return nil
	}
	return err
}

func (w *Workspace) endSession(path, dir string) error {
	st, err := w.Writable()
	if err != nil {
		return err
	}
	return errors.Join(st.Unwatch(path), w.Later(w.Job(JobUpkeep)), w.AfterLearning(path, dir, true))
}
