// Package learn reads sessions and stores what they show. Package session decides
// what that is; this one keeps the cursors and transactions, so that each thing
// is learned once, however often and from whichever file it is read.
package learn

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"

	"carryover/src/internal/agent"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/words"
	"carryover/src/internal/session"
	"carryover/src/internal/store"
	"carryover/src/internal/worker/queue"
)

// MaxInHook is how many bytes of a transcript a hook learns itself: about a tenth of a second on a slow machine.
const MaxInHook = 8 << 20

// Learned says what reading transcripts came to.
type Learned struct {
	Transcripts int   `json:"transcripts"`
	Bytes       int64 `json:"bytes"`
	Added       int   `json:"added"`
	Updated     int   `json:"updated"`
	// Skipped counts the lines that were damaged or too long.
	Skipped int `json:"skipped_lines"`
}

// FromTranscript learns what is new in the transcript of a session that started in dir.
// live says that the session is running. A hook hands a long stretch to the worker.
func FromTranscript(w *workspace.Workspace, path, dir string, live bool) error {
	return fromTail(w, path, dir, live, "")
}

// FromTurnEnd is FromTranscript for a turn that has just ended with a reply, which the client may not have written down yet.
func FromTurnEnd(w *workspace.Workspace, path, dir, lastReply string) error {
	return fromTail(w, path, dir, true, lastReply)
}

func fromTail(w *workspace.Workspace, path, dir string, live bool, lastReply string) error {
	r, err := newReading(w, path, dir, false)
	if err != nil {
		return err
	}
	if w.Pace == workspace.InHook && agent.Size(path)-r.cursor.Resume > MaxInHook {
		return w.Later(w.LearnJob(queue.JobLearn, path, r.cursor.Dir))
	}
	r.live = live
	// The calls before the reply may be missing too, and one of them may have touched an excluded path.
	if r.Reducer.Excluded == nil {
		r.LastReply = lastReply
	}
	_, err = r.store(w, r.batches, new(Learned), func(int64) {})
	return err
}

// FromTranscriptIfAny is FromTranscript, except that a session in which nothing was said has no transcript.
func FromTranscriptIfAny(w *workspace.Workspace, path, dir string, live bool) error {
	err := FromTranscript(w, path, dir, live)
	if errors.Is(err, fs.ErrNotExist) {
		w.Log.Debug("no transcript", "path", path)
		return nil
	}
	return err
}

// reading is one transcript on its way into a project.
type reading struct {
	session.Source
	cursor store.Cursor
	// asked says that the user asked for it, so the auto_ settings do not apply.
	asked bool
	// revisiting says that it is read again for what those settings kept out.
	revisiting bool
	// planned says that it is one of several, after all of which AcrossSessions runs.
	planned bool
	live    bool
}

func newReading(w *workspace.Workspace, path, dir string, asked bool) (*reading, error) {
	st, err := w.Writable()
	if err != nil {
		return nil, err
	}
	if w.ExcludeIsNew() && st.NothingRead() {
		if err := w.NoteExcludeApplied(); err != nil {
			return nil, fmt.Errorf("note the exclude setting: %w", err)
		}
	}
	cursor, err := st.Cursor(path)
	if err != nil {
		return nil, fmt.Errorf("look up how far %s was read: %w", path, err)
	}
	r := &reading{asked: asked, revisiting: asked && cursor.Partial}
	if r.revisiting {
		cursor = store.Cursor{Path: path}
	}
	cursor.Dir = cmp.Or(dir, cursor.Dir)
	r.cursor = cursor
	r.Source, err = NewSource(w, st, cursor, cursor.Resume)
	return r, err
}

// store saves the reading's batches, each in one transaction with its cursor.
func (r *reading) store(w *workspace.Workspace, batches iter.Seq[batch], total *Learned, progress func(bytes int64)) (agent.Tally, error) {
	var tally agent.Tally
	l, err := NewLearner(w, r.asked)
	if err != nil {
		return tally, err
	}
	l.revisiting = r.revisiting
	cursor := r.cursor
	cursor.Partial = cursor.Partial || l.Gates != allGates
	for b := range batches {
		if b.err != nil {
			return tally, b.err
		}
		tally = b.tally
		read := max(0, b.position.End-cursor.Read)
		cursor.Resume = b.position.Resume
		cursor.Read = b.position.End
		cursor.Mark = b.position.Mark
		cursor.Skipped = r.cursor.Skipped + tally.Damaged + tally.Overlong
		if err := l.Write(func() error { return r.storeBatch(l, b, cursor) }); err != nil {
			return tally, err
		}
		total.Bytes += read
		progress(read)
	}
	total.Transcripts++
	total.Added += l.added
	total.Updated += l.updated
	total.Skipped += tally.Damaged + tally.Overlong
	warnOfSkipped(w, r.Path, tally)
	if l.observed && !r.planned {
		return tally, w.Later(w.Job(queue.JobAcross))
	}
	return tally, nil
}

func (r *reading) storeBatch(l *Learner, b batch, cursor store.Cursor) error {
	l.addSteps(b.steps)
	if b.fromTop {
		l.Tx.FollowFromTop(r.Path)
	}
	l.check("note the secrets of", r.Path, SaveSecretPlaces(l.St, r.Path, b.secretPlaces))
	l.check("note the cursor of", r.Path, l.St.SaveCursor(cursor))
	if !r.live {
		return nil
	}
	return l.St.Watch(cursor.Path, cursor.Dir, l.W.Env.Now())
}

func warnOfSkipped(w *workspace.Workspace, path string, tally agent.Tally) {
	if tally.Overlong > 0 {
		w.Warnf("%s: skipped %s over %d MB", path, words.Count(tally.Overlong, "line"), agent.MaxLine>>20)
	}
	if tally.OddStamp != "" {
		w.Warnf("%s: the timestamp %.40q is not understood, so its record has the time of the one before it, or of the file; "+
			"write it as 2006-01-02T15:04:05Z", path, tally.OddStamp)
	}
	if tally.OddType != "" {
		w.Warnf("%s: skipped a message, or a part of one, whose type %.40q is not understood", path, tally.OddType)
	}
	if tally.Damaged > 0 {
		damaged := words.Count(tally.Damaged, "damaged line")
		w.Warnf("%s: skipped %s that could not be read as JSON, the first at byte %d", path, damaged, tally.FirstDamaged)
	}
}
