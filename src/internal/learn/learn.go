// Package learn reads sessions and stores what they settled.
package learn

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"iter"
	"slices"

	"github.com/goccy/go-json"

	"carryover/src/internal/agent"
	"carryover/src/internal/agent/known"
	"carryover/src/internal/learn/rules"
	"carryover/src/internal/memory"
	"carryover/src/internal/queue"
	"carryover/src/internal/secret"
	"carryover/src/internal/store"
	"carryover/src/internal/words"
	"carryover/src/internal/workspace"
)

// LearnRest is Learn, except that a session in which nothing was said has no transcript.
func LearnRest(w *workspace.Workspace, path, dir string, live bool) error {
	err := FromTranscript(w, path, dir, live)
	if errors.Is(err, fs.ErrNotExist) {
		w.Log.Debug("no transcript", "path", path)
		return nil
	}
	return err
}

// Focus keeps what the user said matters when asking for a compaction. An
// empty text clears the last one.
func Focus(w *workspace.Workspace, session, text string) error {
	if secret.IsDump(text) {
		text = ""
	}
	l, err := NewLearner(w, false)
	if err != nil {
		return err
	}
	return l.Write(func() error {
		l.sessions = map[string]*rules.Session{}
		s, err := l.session(session)
		if s == nil || err != nil {
			return err
		}
		s.Focus = memory.Clip(memory.OneLine(secret.Redact(text)), memory.MaxPrompt)
		return l.St.SaveSession(session, s)
	})
}

// StepJob is a job to store a step.
func StepJob(w *workspace.Workspace, step rules.Step) queue.Job {
	job := w.Job(queue.JobStep)
	job.Key, job.Session = step.ID, step.Session
	job.Detail, _ = json.Marshal(step)
	return job
}

const (
	// batchSteps bounds one transaction, and so how long a hook can be kept waiting.
	batchSteps = 1024
	// hurriedTranscript is about what a hook learns in a tenth of a second on a slow machine.
	HurriedTranscript = 8 << 20
)

// Learned says what reading transcripts came to.
type Learned struct {
	Transcripts int   `json:"transcripts"`
	Bytes       int64 `json:"bytes"`
	Added       int   `json:"added"`
	Updated     int   `json:"updated"`
	// Skipped counts the lines that were damaged or too long.
	Skipped int `json:"skipped_lines"`
}

// lesson is one transcript on its way into a project.
type lesson struct {
	cursor  store.Cursor
	reducer *rules.Reducer
	// asked says that the user asked for it, so the auto_ settings do not apply.
	asked bool
	// live says that its session is running.
	live bool
	// revisiting says that it is read again for what those settings kept out.
	revisiting bool
}

// batch is some steps of a transcript, and the cursor after them.
type batch struct {
	steps    []rules.Step
	position agent.Position
	tally    agent.Tally
	err      error
}

// newLesson prepares to learn from a transcript whose session started in dir.
func newLesson(w *workspace.Workspace, path, dir string, asked bool) (lesson, error) {
	st, err := w.Writable()
	if err != nil {
		return lesson{}, err
	}
	l := lesson{asked: asked, reducer: Reducer(w, dir)}
	if l.cursor, err = st.Cursor(path); asked && l.cursor.Partial {
		l.cursor, l.revisiting = store.Cursor{Path: path}, true
	}
	l.cursor.Dir = cmp.Or(dir, l.cursor.Dir)
	return l, err
}

func Reducer(w *workspace.Workspace, dir string) *rules.Reducer {
	checkout := w.Project.Checkout
	if dir != "" && dir != checkout.Spelled {
		checkout = w.Registry.CheckoutAt(w.Project, dir)
	}
	return &rules.Reducer{Checkout: checkout, Excluded: w.ExcludedFiles(checkout.Root)}
}

// batches reads and reduces what is past the cursor. It does not touch the
// store, so it can run ahead on another core.
func (l lesson) batches(yield func(batch) bool) {
	r, err := known.For(l.cursor.Path).Open(l.cursor.Path, agent.Position{Resume: l.cursor.Resume, End: l.cursor.Read, Mark: l.cursor.Mark})
	if err != nil {
		yield(batch{err: err})
		return
	}
	defer r.Close()
	if r.Unchanged() {
		return
	}
	var steps []rules.Step
	for resume := r.Position().Resume; ; {
		events, err := r.Next()
		for _, e := range events {
			if e.Aside {
				continue
			}
			step := l.reducer.Reduce(e)
			if steps = append(steps, step); step.Opens {
				resume = step.Offset
			}
		}
		if err == nil && len(steps) < batchSteps {
			continue
		}
		b := batch{steps: steps, position: r.Position(), tally: r.Tally()}
		b.position.Resume = resume
		if !errors.Is(err, io.EOF) {
			b.err = err
		}
		if steps = nil; !yield(b) || err != nil {
			return
		}
	}
}

// study stores a lesson's batches, each in one transaction with its cursor.
func study(w *workspace.Workspace, l lesson, batches iter.Seq[batch], total *Learned, progress func(bytes int64)) (agent.Tally, error) {
	learner, err := NewLearner(w, l.asked)
	if err != nil {
		return agent.Tally{}, err
	}
	learner.revisiting = l.revisiting
	var tally agent.Tally
	cursor := l.cursor
	cursor.Partial = cursor.Partial || learner.Gates != allGates
	for b := range batches {
		if b.err != nil {
			return tally, b.err
		}
		read := max(0, b.position.End-cursor.Read)
		tally = b.tally
		cursor.Resume, cursor.Read, cursor.Mark = b.position.Resume, b.position.End, b.position.Mark
		cursor.Skipped = l.cursor.Skipped + tally.Damaged + tally.Overlong
		err := learner.Write(func() error {
			if err := learner.fold(b.steps); err != nil {
				return err
			}
			if err := learner.St.SaveCursor(cursor); err != nil || !l.live {
				return err
			}
			return learner.St.Watch(cursor.Path, cursor.Dir, w.Env.Now())
		})
		if err != nil {
			return tally, err
		}
		if total.Bytes += read; progress != nil {
			progress(read)
		}
	}
	total.Transcripts++
	total.Added += learner.added
	total.Updated += learner.updated
	total.Skipped += tally.Damaged + tally.Overlong
	if tally.Overlong > 0 {
		w.Warnf("%s: skipped %s over %d MB", cursor.Path, words.Count(tally.Overlong, "line"), agent.MaxLine>>20)
	}
	if tally.Damaged > 0 {
		w.Warnf("%s: skipped %s that could not be read as JSON, the first at byte %d", cursor.Path, words.Count(tally.Damaged, "damaged line"), tally.FirstDamaged)
	}
	return tally, nil
}

// FromTranscript reads a running session's transcript from its cursor. A hook hands a
// long stretch to the worker.
func FromTranscript(w *workspace.Workspace, path, dir string, live bool) error {
	l, err := newLesson(w, path, dir, false)
	if err != nil {
		return err
	}
	if w.Pace == workspace.InHook && workspace.FileSize(path)-l.cursor.Resume > HurriedTranscript {
		return w.Later(w.LearnJob(queue.JobLearn, path, dir))
	}
	l.live = live
	_, err = study(w, l, l.batches, new(Learned), nil)
	return err
}

// Step reduces a tool call that a hook saw, just as the transcript's would be.
func Step(w *workspace.Workspace, e agent.Event) rules.Step {
	e.At, e.Branch = w.Env.Now().UTC(), w.Project.Branch()
	return Reducer(w, "").Reduce(e)
}

// AwaitsCure reports whether a session has a failed check that may yet get a fix.
func AwaitsCure(w *workspace.Workspace, session string) bool {
	st, err := w.Store()
	if st == nil || err != nil {
		return false
	}
	var s rules.Session
	_, err = st.LoadSession(session, &s)
	return err == nil && slices.ContainsFunc(s.Failing, func(f rules.Failure) bool { return !f.Prepared })
}

// LearnStep stores what one tool call showed. The same call in the transcript
// has the same id, and is not counted again.
func LearnStep(w *workspace.Workspace, step rules.Step) error {
	learner, err := NewLearner(w, false)
	if err != nil {
		return err
	}
	learner.commit = w.Project.Commit()
	return learner.Write(func() error { return learner.ran(step) })
}
