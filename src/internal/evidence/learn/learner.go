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

	// failure is the first inside Write, which then undoes all.
	failure error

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
		l.failure = nil
		l.neverFailed = map[string]bool{}
		l.sessions = map[string]*session.Session{}
		err := fn()
		return cmp.Or(l.failure, err)
	})
}

// check keeps the failure of a step, such as "look up turn", on the thing with an id.
func (l *Learner) check(step, id string, err error) {
	if err != nil && l.failure == nil {
		l.failure = fmt.Errorf("%s %s: %w", step, id, err)
	}
}

// session is a session's state, or nil if the user forgot the session.
func (l *Learner) session(id string) *session.Session {
	s, loaded := l.sessions[id]
	if loaded {
		return s
	}
	s = &session.Session{ID: id}
	known, err := l.St.LoadSession(id, s)
	l.check("load session", id, err)
	if !known {
		forgotten, err := l.St.SessionForgotten(id)
		l.check("look up session", id, err)
		if forgotten {
			s = nil
		}
	}
	l.sessions[id] = s
	return s
}

// addSteps stores one batch, inside a transaction.
func (l *Learner) addSteps(steps []session.Step) {
	if l.turn != nil { // another process may have read on since the last batch
		l.lookUpTurn()
	}
	for _, step := range steps {
		l.addStep(step)
	}
	l.saveTurn()
	l.saveSessions()
}

func (l *Learner) addStep(step session.Step) {
	switch {
	case step.Kind == agent.Rewind:
		l.rewind(step)
		return
	case step.OfSession():
		l.addToSession(step)
		return
	case step.StartsAfter(l.turn):
		l.saveTurn()
		l.turn = session.NewTurn(step)
		l.attempts = mistakes.Tracker{}
		l.lookUpTurn()
	case l.turn == nil:
		return
	}
	l.blankForgotten(step)
	step = l.turn.Add(step)
	shown := l.attempts.Add(step.Attempt, memory.Observation{SessionID: step.Session, TurnID: l.turn.ID, MessageID: step.ID, At: step.At})
	// An aside is not counted, so it is new unless a step after it is stored.
	isNew := l.turn.Steps > l.stored || step.Aside && l.turn.Steps == l.stored
	if !isNew && !l.revisiting {
		return
	}
	s := l.session(l.turn.Session)
	if s == nil {
		return
	}
	l.observations = append(l.observations, shown...)
	changes := step.Findings()
	if isNew {
		l.grown = true
		changes = append(changes, s.Add(l.turn, step)...)
	}
	l.Apply(changes...)
}

// addToSession adds a step that belongs to no turn.
func (l *Learner) addToSession(step session.Step) {
	l.saveTurn() // whether the first turn is withheld decides about the title
	s := l.session(step.Session)
	if s != nil {
		l.Apply(s.AddWritten(step)...)
	}
}

// lookUpTurn finds what the store has of the current turn, perhaps from another session's copy of it.
func (l *Learner) lookUpTurn() {
	owner, stored, err := l.St.Turn(l.turn.ID)
	l.check("look up turn", l.turn.ID, err)
	l.turn.Session = cmp.Or(owner, l.turn.Session)
	l.stored = stored
	if l.wasForgotten(session.EpisodeID(l.turn.ID)) { // or its words would come back in its session's summary, or when it grows
		l.turn.Withhold()
	}
}

func (l *Learner) wasForgotten(id string) bool {
	forgotten, err := l.St.WasForgotten(id)
	l.check("look up memory", id, err)
	return forgotten
}

// blankForgotten keeps the turn's episode from bringing a forgotten statement back.
func (l *Learner) blankForgotten(step session.Step) {
	for i, said := range step.Stated() {
		if l.wasForgotten(said.ID) {
			l.turn.Forget(step.Said[i])
		}
	}
}

// saveTurn stores the current turn as far as it has been read.
func (l *Learner) saveTurn() {
	if l.turn == nil || !l.grown && !l.revisiting {
		return
	}
	s := l.session(l.turn.Session)
	if s == nil {
		return
	}
	l.saveObservations()
	if !l.grown {
		episode := l.turn.Episode()
		if episode.Op == session.Put && l.turn.Steps == l.stored {
			l.check("store the episode of turn", l.turn.ID, l.count(l.Tx.Insert(episode.Memory)))
		}
		return
	}
	l.grown = false
	l.stored = l.turn.Steps
	changes := s.AddTurn(l.turn)
	l.Apply(append(changes, l.turn.Episode())...)
	l.check("save turn", l.turn.ID, l.St.SaveTurn(l.turn.ID, l.turn.Session, l.turn.Steps))
}

func (l *Learner) saveSessions() {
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
		l.check("correct session", s.ID, KeepCorrections(l.St, s))
		l.check("save session", s.ID, l.St.SaveSession(s.ID, s))
		l.Apply(s.Summary())
	}
}

// rewind takes back what was learned from the turns that the user abandoned.
func (l *Learner) rewind(step session.Step) {
	l.saveTurn()
	l.turn = nil
	s := l.session(step.Session)
	if s == nil {
		return
	}
	_, later, err := l.St.Turn(step.ID)
	l.check("look up turn", step.ID, err)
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
	l.check("list the memories of session", s.ID, err)
	for _, row := range rows {
		if undone[row.Evidence.MessageID] && !outlivesRewind(row.Memory) {
			l.check("remove memory", row.ID, l.Tx.Delete(row))
		}
	}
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
		forgotten, err := st.WasForgotten(session.EpisodeID(exchange.Turn))
		if err != nil {
			return err
		}
		if forgotten {
			s.Forget(memory.Memory{Kind: memory.Episode, Text: exchange.Prompt, Evidence: memory.Evidence{MessageID: exchange.Turn}})
		}
	}
	return nil
}
