package learn

import (
	"fmt"

	"carryover/src/internal/memory"
	"carryover/src/internal/session"
	"carryover/src/internal/store"
)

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
		if !gone.Opens {
			continue
		}
		if err := l.St.DropObservations(gone.ID); err != nil {
			return fmt.Errorf("drop what turn %s showed: %w", gone.ID, err)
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
