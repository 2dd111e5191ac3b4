package learn

import (
	"cmp"
	"fmt"

	"carryover/src/internal/agent"
	"carryover/src/internal/evidence/mistakes"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/session"
	"carryover/src/internal/store"
)

// Gates say which kinds of memory may be learned. They are the auto_ settings.
type Gates struct{ commands, Summaries, turns bool }

var allGates = Gates{true, true, true}

// Admit reports whether a kind may be learned.
func (g Gates) Admit(kind memory.Kind) bool {
	switch kind {
	case memory.Command, memory.Fix:
		return g.commands
	case memory.Summary, memory.Todo:
		return g.Summaries
	}
	return g.turns
}

// Learner applies steps to a store. Each step enters its session's state once,
// however often and from whichever file it is read.
type Learner struct {
	W     *workspace.Workspace
	St    *store.Store
	Tx    *store.Tx // set inside Write
	Gates Gates
	// commit is the one that is checked out. It is only known for what is happening now.
	commit string
	// revisiting also stores what steps that are not new show, since a setting
	// kept some of it out when they were first read.
	revisiting bool

	turn *session.Turn
	// attempts follows the mistakes of turn.
	attempts mistakes.Tracker
	// stored counts the steps of turn that the store already has, and grown says that there is more to store.
	stored int
	grown  bool
	// observations are the turn's that are not yet stored.
	observations []memory.Observation
	// neverFailed are the topics that this transaction has looked up, and found no failure on.
	neverFailed map[string]bool
	// sessions are those touched in this transaction; nil for a forgotten one.
	sessions map[string]*session.Session

	added, updated int
	// observed says that something was seen which other sessions may have repeated.
	observed bool
}

// NewLearner makes a learner for the workspace's project. If the user asked for it, the auto_ settings do not apply.
func NewLearner(w *workspace.Workspace, asked bool) (*Learner, error) {
	st, err := w.Writable()
	l := &Learner{W: w, St: st, Gates: allGates}
	if !asked {
		l.Gates = Gates{w.Settings.AutoSaveCommands, w.Settings.AutoSaveTaskSummaries, w.Settings.AutoCompress}
	}
	return l, err
}

// Write runs fn in a transaction.
func (l *Learner) Write(fn func() error) error {
	return l.St.Write(func(tx *store.Tx) error {
		l.Tx = tx
		l.neverFailed = map[string]bool{}
		l.sessions = map[string]*session.Session{}
		return fn()
	})
}

// session is a session's state, or nil if the user forgot the session.
func (l *Learner) session(id string) (*session.Session, error) {
	s, loaded := l.sessions[id]
	if loaded {
		return s, nil
	}
	s = &session.Session{ID: id}
	known, err := l.St.LoadSession(id, s)
	if err != nil {
		return nil, fmt.Errorf("load session %s: %w", id, err)
	}
	if !known {
		forgotten, err := l.St.SessionForgotten(id)
		if err != nil {
			return nil, fmt.Errorf("look up session %s: %w", id, err)
		}
		if forgotten {
			s = nil
		}
	}
	l.sessions[id] = s
	return s, nil
}

// addSteps stores one batch, inside a transaction.
func (l *Learner) addSteps(steps []session.Step) error {
	if l.turn != nil { // another process may have read on since the last batch
		if err := l.lookUpTurn(); err != nil {
			return err
		}
	}
	for _, step := range steps {
		if err := l.addStep(step); err != nil {
			return err
		}
	}
	if err := l.saveTurn(); err != nil {
		return err
	}
	return l.saveSessions()
}

func (l *Learner) addStep(step session.Step) error {
	switch {
	case step.Kind == agent.Rewind:
		return l.rewind(step)
	case step.OfSession():
		return l.addToSession(step)
	case step.StartsAfter(l.turn):
		if err := l.saveTurn(); err != nil {
			return err
		}
		l.turn = session.NewTurn(step)
		l.attempts = mistakes.Tracker{}
		if err := l.lookUpTurn(); err != nil {
			return err
		}
	case l.turn == nil:
		return nil
	}
	if err := l.blankForgotten(step); err != nil {
		return err
	}
	step = l.turn.Add(step)
	shown := l.attempts.Add(step.Attempt, memory.Observation{SessionID: step.Session, TurnID: l.turn.ID, MessageID: step.ID, At: step.At})
	// An aside is not counted, so it is new unless a step after it is stored.
	isNew := l.turn.Steps > l.stored || step.Aside && l.turn.Steps == l.stored
	if !isNew && !l.revisiting {
		return nil
	}
	s, err := l.session(l.turn.Session)
	if s == nil || err != nil {
		return err
	}
	l.observations = append(l.observations, shown...)
	changes := step.Findings()
	if isNew {
		l.grown = true
		changes = append(changes, s.Add(l.turn, step)...)
	}
	return l.Apply(changes...)
}

// addToSession adds a step that belongs to no turn.
func (l *Learner) addToSession(step session.Step) error {
	if err := l.saveTurn(); err != nil { // whether the first turn is withheld decides about the title
		return err
	}
	s, err := l.session(step.Session)
	if s == nil || err != nil {
		return err
	}
	return l.Apply(s.AddWritten(step)...)
}

// lookUpTurn finds what the store has of the current turn, perhaps from another session's copy of it.
func (l *Learner) lookUpTurn() error {
	owner, stored, err := l.St.Turn(l.turn.ID)
	if err != nil {
		return fmt.Errorf("look up turn %s: %w", l.turn.ID, err)
	}
	l.turn.Session = cmp.Or(owner, l.turn.Session)
	l.stored = stored
	forgotten, err := l.St.WasForgotten(session.EpisodeID(l.turn.ID))
	if forgotten { // or its words would come back in its session's summary, or when it grows
		l.turn.Withhold()
	}
	return err
}

// blankForgotten keeps the turn's episode from bringing a forgotten statement back.
func (l *Learner) blankForgotten(step session.Step) error {
	for i, said := range step.Stated() {
		forgotten, err := l.St.WasForgotten(said.ID)
		if err != nil {
			return fmt.Errorf("look up memory %s: %w", said.ID, err)
		}
		if forgotten {
			l.turn.Forget(step.Said[i])
		}
	}
	return nil
}

// saveTurn stores the current turn as far as it has been read.
func (l *Learner) saveTurn() error {
	if l.turn == nil || !l.grown && !l.revisiting {
		return nil
	}
	s, err := l.session(l.turn.Session)
	if s == nil || err != nil {
		return err
	}
	if err := l.saveObservations(); err != nil {
		return fmt.Errorf("keep what turn %s showed: %w", l.turn.ID, err)
	}
	if !l.grown {
		episode := l.turn.Episode()
		if episode.Op != session.Put || l.turn.Steps != l.stored {
			return nil
		}
		return l.count(l.Tx.Insert(episode.Memory))
	}
	l.grown = false
	l.stored = l.turn.Steps
	changes := s.AddTurn(l.turn)
	if err := l.Apply(append(changes, l.turn.Episode())...); err != nil {
		return err
	}
	return l.St.SaveTurn(l.turn.ID, l.turn.Session, l.turn.Steps)
}

func (l *Learner) saveSessions() error {
	now := l.W.Env.Now().UTC()
	for _, s := range l.sessions {
		if s == nil || s.Started.IsZero() && s.Title == "" {
			continue
		}
		if s.Last.After(now) { // the clock was wrong when it was stored
			s.Last = now
		}
		if !l.Gates.Summaries && !l.Gates.turns {
			s.WithoutWords()
		}
		if err := KeepCorrections(l.St, s); err != nil {
			return err
		}
		if err := l.St.SaveSession(s.ID, s); err != nil {
			return fmt.Errorf("save session %s: %w", s.ID, err)
		}
		if err := l.Apply(s.Summary()); err != nil {
			return err
		}
	}
	return nil
}
