package learn

import (
	"fmt"

	"carryover/src/internal/project/workspace"
)

// saveObservations keeps what the turn shows for AcrossSessions, unless a later step has withheld it.
func (l *Learner) saveObservations() error {
	observations := l.observations
	l.observations = nil
	if l.turn.Withheld() {
		return l.St.DropObservations(l.turn.ID)
	}
	for _, o := range observations {
		wanted, err := l.wants(o)
		if err != nil {
			return fmt.Errorf("look up what was observed of %s: %w", o.Topic, err)
		}
		if !wanted {
			continue
		}
		if err := l.St.Observe(o); err != nil {
			return err
		}
		l.observed = true
	}
	return nil
}

// AcrossSessions learns what only several sessions together show, and says how many
// memories that added. It reads much, so it is never run by a hook.
func AcrossSessions(w *workspace.Workspace) (added int, err error) {
	st, err := w.Writable()
	if err != nil {
		return 0, err
	}
	added, err = learnPitfalls(st)
	if err != nil {
		return added, fmt.Errorf("learn what keeps going wrong: %w", err)
	}
	return added, nil
}
