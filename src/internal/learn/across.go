package learn

import (
	"fmt"

	"carryover/src/internal/learn/repeated"
	"carryover/src/internal/learn/rules"
	"carryover/src/internal/memory"
	"carryover/src/internal/workspace"
)

// observe keeps what a step shows for AcrossSessions.
func (l *Learner) observe(step rules.Step) error {
	if !l.Gates.Admit(memory.Preference) {
		return nil
	}
	for _, o := range step.Observations(l.turn.ID) {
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
	added, err = repeated.Learn(st, w.Project.Name)
	if err != nil {
		return added, fmt.Errorf("learn what was asked again and again: %w", err)
	}
	return added, nil
}
