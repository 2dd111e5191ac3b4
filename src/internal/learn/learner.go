package learn

import (
	"cmp"
	"errors"
	"slices"

	"carryover/src/internal/learn/rules"
	"carryover/src/internal/memory"
	"carryover/src/internal/shell"
	"carryover/src/internal/stale"
	"carryover/src/internal/store"
	"carryover/src/internal/workspace"
)

// recentCommands bounds the commands among which variants are looked for.
const recentCommands = 100

// gates say which kinds of memory may be learned.
type Gates struct{ commands, Summaries, turns bool }

var allGates = Gates{true, true, true}

func (g Gates) Admit(kind memory.Kind) bool {
	switch kind {
	case memory.Command, memory.Fix:
		return g.commands
	case memory.Summary, memory.Todo:
		return g.Summaries
	}
	return g.turns
}

// learner applies steps to a store. Each step enters its session's state once,
// however often and from whichever file it is read.
type Learner struct {
	W      *workspace.Workspace
	St     *store.Store
	Tx     *store.Tx // set inside Write
	Gates  Gates
	commit string // checked out now; only known for what is happening now

	// revisiting also stores what steps that are not new show, since a setting
	// kept some of it out when they were first read.
	revisiting bool

	turn   *rules.Turn
	folded int // steps of turn that the store already has
	// sessions are those touched in this transaction; nil for a forgotten one.
	sessions map[string]*rules.Session

	added, updated int
}

func NewLearner(w *workspace.Workspace, asked bool) (*Learner, error) {
	st, err := w.Writable()
	l := &Learner{W: w, St: st, Gates: allGates}
	if s := w.Settings; !asked {
		l.Gates = Gates{s.AutoSaveCommands, s.AutoSaveTaskSummaries, s.AutoCompress}
	}
	return l, err
}

// Write runs fn in a transaction.
func (l *Learner) Write(fn func() error) error {
	return l.St.Write(func(tx *store.Tx) error {
		l.Tx = tx
		return fn()
	})
}

func (l *Learner) session(id string) (*rules.Session, error) {
	if s, ok := l.sessions[id]; ok {
		return s, nil
	}
	s := &rules.Session{ID: id}
	known, err := l.St.LoadSession(id, s)
	if !known && err == nil {
		var forgotten bool
		if forgotten, err = l.St.SessionForgotten(id); forgotten {
			s = nil
		}
	}
	l.sessions[id] = s
	return s, err
}

// fold takes one batch, inside a transaction.
func (l *Learner) fold(steps []rules.Step) error {
	l.sessions = map[string]*rules.Session{}
	for i, step := range steps {
		opens := step.Opens || l.turn == nil
		if opens {
			if err := l.settle(); err != nil {
				return err
			}
			l.turn = rules.NewTurn(step)
		}
		if opens || i == 0 { // another process may have read on between batches
			owner, folded, err := l.St.Turn(l.turn.ID)
			if err != nil {
				return err
			}
			l.turn.Session, l.folded = cmp.Or(owner, l.turn.Session), folded
		}
		if err := l.take(step); err != nil {
			return err
		}
	}
	if err := l.settle(); err != nil {
		return err
	}
	for _, s := range l.sessions {
		if s == nil || s.Started.IsZero() {
			continue
		}
		if !l.Gates.Summaries && !l.Gates.turns {
			s.WithoutWords()
		}
		if err := errors.Join(l.St.SaveSession(s.ID, s), l.Apply(s.Summary())); err != nil {
			return err
		}
	}
	return nil
}

func (l *Learner) take(step rules.Step) error {
	// The turn's episode would bring a forgotten statement back.
	for i, said := range step.Stated() {
		if gone, err := l.St.WasForgotten(said.ID); err != nil {
			return err
		} else if gone {
			l.turn.Forget(step.Said[i])
		}
	}
	step = l.turn.Take(step)
	s, err := l.session(l.turn.Session)
	if s == nil || err != nil {
		return err
	}
	changes := step.Findings()
	if l.turn.Steps > l.folded {
		changes = append(changes, s.Take(l.turn, step)...)
	} else if !l.revisiting {
		return nil
	}
	return l.Apply(changes...)
}

// settle stores the current turn as far as it has been read.
func (l *Learner) settle() error {
	if l.turn == nil {
		return nil
	}
	s, err := l.session(l.turn.Session)
	if s == nil || err != nil {
		return err
	}
	if l.turn.Steps <= l.folded {
		if episode := l.turn.Episode(); l.revisiting && episode.Op == rules.Put && l.turn.Steps == l.folded {
			return l.count(l.Tx.Insert(episode.Memory))
		}
		return nil
	}
	l.folded = l.turn.Steps
	if err := l.Apply(append(s.Settle(l.turn), l.turn.Episode())...); err != nil {
		return err
	}
	return l.St.SaveTurn(l.turn.ID, l.turn.Session, l.turn.Steps)
}

// ran takes a command that a hook saw. Hooks do not see every edit, so any
// earlier failure may have been mended by one.
func (l *Learner) ran(step rules.Step) error {
	l.sessions = map[string]*rules.Session{}
	s, err := l.session(step.Session)
	if s == nil || err != nil {
		return err
	}
	step.Alters, step.Commit.Subject = true, ""
	if err := l.Apply(append(step.Findings(), s.Ran(step)...)...); err != nil {
		return err
	}
	return l.St.SaveSession(s.ID, s)
}

func (l *Learner) Apply(changes ...rules.Change) error {
	for _, c := range changes {
		if !l.Gates.Admit(c.Memory.Kind) {
			continue
		}
		c.Memory.Evidence.Commit = cmp.Or(c.Memory.Evidence.Commit, l.commit)
		if err := l.change(c.Op, c.Memory); errors.Is(err, store.ErrRefused) {
			l.W.Log.Debug("a memory was refused", "kind", c.Memory.Kind, "why", err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (l *Learner) change(op rules.Op, m memory.Memory) error {
	switch op {
	case rules.Save:
		saved, outcome, err := l.Tx.Save(m)
		if err == nil && outcome == store.Added {
			err = stale.Anchor(l.W, l.St, saved)
		}
		return l.count(outcome, err)
	case rules.Put:
		return l.count(l.Tx.Upsert(m, func(stored *memory.Memory) {
			if stored.Source != memory.ByUser { // what the user rewrote stays
				stored.Text, stored.Files, stored.Evidence, stored.CreatedAt, stored.Source = m.Text, m.Files, m.Evidence, m.CreatedAt, m.Source
			}
			if stored.LastSeen = m.LastSeen; m.Kind == memory.Todo {
				stored.Status = memory.Active
			}
		}))
	case rules.Retract:
		row, err := l.St.Get(m.ID)
		if errors.Is(err, store.ErrNotFound) || row.Source == memory.ByUser {
			return nil
		} else if err != nil {
			return err
		}
		return l.Tx.Delete(row)
	case rules.LapseAll:
		ns, err := l.St.Latest(memory.Command, recentCommands)
		if err != nil {
			return err
		}
		rows, err := l.St.Load(ns)
		variant := shell.VariantOf(m.Text)
		rows = slices.DeleteFunc(rows, func(r store.Row) bool { return !variant(r.Text) })
		return errors.Join(err, l.retire(rows, m, memory.Stale), l.change(rules.Lapse, m))
	case rules.Recover:
		ns, err := l.St.Cued(store.CommandCue(m.Text), 10)
		if err != nil {
			return err
		}
		m.StaleReason = "the command has since passed as it is"
		rows, err := l.St.Load(ns)
		return errors.Join(err, l.retire(rows, m, memory.Stale))
	}
	rows, err := l.St.Alike(m)
	if op == rules.Close {
		return errors.Join(err, l.retire(rows, m, memory.Done))
	}
	return errors.Join(err, l.retire(rows, m, memory.Stale))
}

// retire changes the status of the active rows that are no newer than the
// cause, so the order in which sessions are read does not matter.
func (l *Learner) retire(rows []store.Row, cause memory.Memory, status memory.Status) error {
	for _, row := range rows {
		if row.Status != memory.Active || row.LastSeen.After(cause.LastSeen) {
			continue
		}
		_, err := l.Tx.Update(row.ID, func(m *memory.Memory) {
			m.Status, m.StaleReason, m.Verified, m.LastSeen = status, cause.StaleReason, false, cause.LastSeen
		})
		if err := l.count(store.Updated, err); err != nil {
			return err
		}
	}
	return nil
}

func (l *Learner) count(outcome store.Outcome, err error) error {
	if outcome == store.Added && err == nil {
		l.added++
	} else if (outcome == store.Updated || outcome == store.Merged) && err == nil {
		l.updated++
	}
	return err
}
