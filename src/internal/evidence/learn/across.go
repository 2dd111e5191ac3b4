package learn

import (
	"errors"
	"fmt"

	"carryover/src/internal/evidence/mistakes"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
)

// saveObservations keeps what the turn shows for AcrossSessions, unless a later step has withheld it.
func (l *Learner) saveObservations() {
	observations := l.observations
	l.observations = nil
	if l.turn.Withheld() {
		l.Tx.DropObservations(l.turn.ID)
		return
	}
	for _, o := range observations {
		if l.wants(o) {
			l.observed = true
			l.check("keep what was observed of", o.Topic, l.St.Observe(o))
		}
	}
}

// AcrossSessions learns what only several sessions together show, and says how many
// memories that added. It reads much, so it is never run by a hook.
func AcrossSessions(w *workspace.Workspace) (added int, err error) {
	st, err := w.Writable()
	if err != nil {
		return 0, err
	}
	var observed []memory.Observation
	for _, kind := range []string{mistakes.Failed, mistakes.Worked} {
		some, err := st.Observations(kind, newestOfAKind)
		if err != nil {
			return 0, err
		}
		observed = append(observed, some...)
	}
	pitfalls := mistakes.Pitfalls(observed)
	if len(pitfalls) == 0 {
		return 0, nil
	}
	err = st.Write(func(tx *store.Tx) error {
		for _, p := range pitfalls {
			outcome, err := keepPitfall(tx, p)
			if err != nil && !errors.Is(err, store.ErrRefused) {
				return fmt.Errorf("store pitfall %s: %w", p.ID, err)
			}
			if err == nil && outcome == store.Added {
				added++
			}
		}
		return nil
	})
	return added, err
}

// newestOfAKind bounds the observations from which pitfalls are made, however long the history.
const newestOfAKind = 5000

// wants reports whether an observation is to be kept. That a command worked is
// kept only if it may end or cure a mistake, so ordinary work leaves no record.
func (l *Learner) wants(o memory.Observation) bool {
	switch {
	case !l.Gates.commands:
		return false
	case mistakes.Needed(o):
		delete(l.neverFailed, o.Topic)
		return true
	case l.neverFailed[o.Topic]:
		return false
	}
	failed, err := l.St.HasObserved(o.Topic, mistakes.Failed)
	l.check("look up what was observed of", o.Topic, err)
	l.neverFailed[o.Topic] = !failed
	return failed
}

// keepPitfall stores a pitfall, or removes one that has ended unless the user has made it their own.
func keepPitfall(tx *store.Tx, p mistakes.Pitfall) (store.Outcome, error) {
	if !p.Ended {
		_, outcome, err := tx.Put(p.Memory)
		return outcome, err
	}
	row, err := tx.Get(p.ID)
	if errors.Is(err, store.ErrNotFound) {
		return store.Unchanged, nil
	}
	if err != nil || row.ID != p.ID || row.Pinned || row.Edited || row.Status != memory.Active {
		return store.Unchanged, err
	}
	return store.Unchanged, tx.Delete(row)
}
