package learn

import (
	"cmp"
	"fmt"
	"slices"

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

// rewind takes back what was learned from the turns that the user abandoned.
func (l *Learner) rewind(step session.Step) error {
	if err := l.saveTurn(); err != nil {
		return err
	}
	l.turn = nil
	s, err := l.session(step.Session)
	if s == nil || err != nil {
		return err
	}
	_, later, err := l.St.Turn(step.ID)
	if err != nil {
		return fmt.Errorf("look up turn %s: %w", step.ID, err)
	}
	if later == 0 { // else the state has moved on since
		s.Undo(step.Undone)
	}
	undone := map[string]bool{}
	for _, gone := range step.Undone {
		undone[gone.ID] = true
		if gone.Opens {
			l.Tx.DropObservations(gone.ID)
		}
	}
	rows, err := l.St.List(store.Filter{Session: s.ID}, 0, 0)
	if err != nil {
		return fmt.Errorf("list the memories of session %s: %w", s.ID, err)
	}
	for _, row := range rows {
		if !undone[row.Evidence.MessageID] || outlivesRewind(row.Memory) {
			continue
		}
		if err := l.Tx.Delete(row); err != nil {
			return fmt.Errorf("remove memory %s: %w", row.ID, err)
		}
	}
	return nil
}

// outlivesRewind reports whether a memory has more behind it than the abandoned turn: the
// user's own hand, another occasion, or a command's output, which going back does not change.
func outlivesRewind(m memory.Memory) bool {
	return m.Pinned || m.Edited || m.Count > 1 || m.Kind == memory.Command || m.Kind == memory.Fix || m.Kind == memory.Summary
}

// KeepCorrections makes a session's state agree with what the user has
// forgotten. A turn that grows is read again from its start, which would undo that.
func KeepCorrections(st *store.Store, s *session.Session) error {
	corrections, err := st.Corrections(s.ID)
	if err != nil || len(corrections) == 0 {
		return err
	}
	s.RewriteProse(func(_, text string) string { return corrections.Blank(text) })
	for _, exchange := range slices.Concat(s.First, s.Latest) {
		id := session.EpisodeID(exchange.Turn)
		forgotten, err := st.WasForgotten(id)
		if err != nil {
			return err
		}
		if forgotten {
			s.Forget(memory.Memory{Kind: memory.Episode, Text: exchange.Prompt, Evidence: memory.Evidence{MessageID: exchange.Turn}})
		}
	}
	return nil
}
