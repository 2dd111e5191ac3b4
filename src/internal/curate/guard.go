package curate

import (
	"errors"
	"fmt"
	"slices"

	"carryover/src/internal/brief"
	"carryover/src/internal/curate/guard"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
)

// Guard ties patterns to a rule. Only the command line may call it, and only for the user.
func Guard(w *workspace.Workspace, id string, guards []guard.Guard) error {
	if err := w.MayChange(); err != nil {
		return err
	}
	row, _, err := find(w, id)
	if err != nil {
		return err
	}
	if row.Kind.History() {
		return fmt.Errorf("%w: %s tells what happened, and is no rule; save the rule with `carryover remember` and guard that",
			store.ErrRefused, id)
	}
	if row.Status != memory.Active {
		return fmt.Errorf("%w: %s is %s; `carryover edit %s --status active` brings it back", store.ErrRefused, id, row.Status, id)
	}
	for i := range guards {
		guards[i].Memory = row.ID
		if !row.Global {
			guards[i].Project = w.Project.ID
		}
	}
	return guard.Add(w.Env, guards...)
}

// Unguard removes all the guards of a rule.
func Unguard(w *workspace.Workspace, id string) error {
	row, _, err := find(w, id)
	if err != nil {
		return err
	}
	return guard.Remove(w.Env, func(g guard.Guard) bool {
		rule, found, _ := brief.RuleOf(w, g) // a guard whose rule cannot be read stays
		return found && rule.ID == row.ID
	})
}

// dropIdleGuards removes the guards whose rules have been forgotten.
func dropIdleGuards(w *workspace.Workspace) {
	all, _ := guard.Load(w.Env) // status reports a file that cannot be read
	idle := slices.DeleteFunc(all, func(g guard.Guard) bool {
		if !g.HoldsIn(w.Project.ID) {
			return true
		}
		_, _, err := w.Find(g.Memory)
		return !errors.Is(err, store.ErrNotFound)
	})
	if len(idle) == 0 {
		return
	}
	if err := guard.Remove(w.Env, func(g guard.Guard) bool { return slices.Contains(idle, g) }); err != nil {
		w.Warnf("its guard no longer stops anything, but could not be removed: %v", err)
	}
}
