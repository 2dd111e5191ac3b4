package learn

import (
	"encoding/json"
	"os"
	"slices"
	"time"

	"carryover/src/internal/agent"
	"carryover/src/internal/agent/known"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/secret"
	"carryover/src/internal/session"
	"carryover/src/internal/store"
	"carryover/src/internal/worker/queue"
)

// Step reduces a tool call that a hook saw, just as the transcript's would be.
func Step(w *workspace.Workspace, client string, e agent.Event) session.Step {
	e.At = w.Env.Now().UTC()
	e.Branch = w.Project.Branch()
	reducer := Reducer(w, "")
	reducer.Agent = client
	step := reducer.Reduce(e)
	step.Attempt = reducer.Attempt(e, step)
	return step
}

// StepJob is a job to call FromStep.
func StepJob(w *workspace.Workspace, step session.Step) queue.Job {
	job := w.Job(queue.JobStep)
	job.Key = step.ID
	job.Session = step.Session
	job.Detail, _ = json.Marshal(step) // a step holds nothing that JSON cannot
	return job
}

// FromStep stores what one command showed. The same call in the transcript
// has the same id, and is not counted again.
func FromStep(w *workspace.Workspace, step session.Step) error {
	// Hooks do not see every edit, so any earlier failure may have been mended by one.
	step.Alters = true
	step.Commit.Subject = ""
	step.PullRequest.Title = ""
	return changeSession(w, step.Session, func(l *Learner, s *session.Session) {
		if s.HasSecrets || s.Exposed() { // only the transcript tells what to hide
			return
		}
		l.commit = w.Project.Commit()
		l.Apply(append(step.Findings(), s.Ran(step)...)...)
	})
}

// AwaitsFix reports whether a session has a failed check that may yet get a fix.
func AwaitsFix(w *workspace.Workspace, sessionID string) bool {
	st, _ := w.Store() // without a store nothing has failed
	return slices.ContainsFunc(stateOf(st, sessionID).Failing, func(f session.Failure) bool { return !f.Prepared })
}

// stateOf is a session's state, which is empty if there is no store or it cannot be read.
func stateOf(st *store.Store, sessionID string) *session.Session {
	s := new(session.Session)
	if st != nil {
		_, _ = st.LoadSession(sessionID, s)
	}
	return s
}

// Focus keeps what the user said matters when asking for a compaction. An
// empty text clears the last one.
func Focus(w *workspace.Workspace, sessionID, text string) error {
	text = Reducer(w, "").Account("", text, memory.MaxPrompt)
	return changeSession(w, sessionID, func(_ *Learner, s *session.Session) {
		s.Focus = text
	})
}

// NoteSecrets marks a session whose prompt gives a secret away, so that its commands are left to the transcript.
func NoteSecrets(w *workspace.Workspace, sessionID, prompt string) error {
	if len(secret.Values(prompt)) == 0 {
		return nil
	}
	return changeSession(w, sessionID, func(_ *Learner, s *session.Session) {
		s.HasSecrets = true
	})
}

// NewlyExposed reports whether the user has yet to hear that a session is exposed, and notes that they now do.
func NewlyExposed(w *workspace.Workspace, sessionID string) bool {
	s := stateOf(w.Own.Store, sessionID)
	if !s.Exposed() || s.ExposureTold {
		return false
	}
	return changeSession(w, sessionID, func(_ *Learner, s *session.Session) {
		s.ExposureTold = true
	}) == nil
}

// AgentExposed reports whether a session that is at work just now is exposed. The agent's tools are not told which one calls them.
func AgentExposed(w *workspace.Workspace) (bool, error) {
	const atWork = 2 * time.Minute
	st, err := w.Store()
	if st == nil || !w.Learns() {
		return false, err
	}
	running, err := st.Watched(-1)
	for _, c := range running {
		info, missing := os.Stat(c.Path)
		if missing != nil || w.Env.Now().Sub(info.ModTime()) > atWork {
			continue
		}
		source, err := NewSource(w, st, c.Cursor, c.Resume)
		if err != nil {
			return false, err
		}
		if exposed, _ := source.FindExposure(); exposed { // a transcript that cannot be read shows nothing
			return true, nil
		}
	}
	return false, err
}

// ForkedFrom finds the session that a transcript's first turn was copied from, or returns "".
func ForkedFrom(w *workspace.Workspace, path string) string {
	st, err := w.Store()
	if st == nil || err != nil {
		return ""
	}
	for e, err := range agent.Events(known.For(path), path, agent.Position{}) {
		if err == nil && !e.Aside {
			owner, _, _ := st.Turn(e.ID) // a turn that cannot be looked up has no owner
			return owner
		}
	}
	return ""
}

// changeSession changes a session's state in a transaction, unless the session was forgotten.
func changeSession(w *workspace.Workspace, id string, change func(*Learner, *session.Session)) error {
	l, err := NewLearner(w, false)
	if err != nil {
		return err
	}
	return l.Write(func() error {
		s := l.session(id)
		if s == nil {
			return nil
		}
		change(l, s)
		return l.St.SaveSession(id, s)
	})
}
