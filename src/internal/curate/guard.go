package curate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"carryover/src/internal/brief"
	"carryover/src/internal/curate/guard"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/config"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
)

// byUser refuses a program that an agent's shell has started.
func byUser(env config.Env) error {
	if env.InAgent() {
		return refusef("only the user decides on a guard; run this in a terminal of your own, outside the agent")
	}
	return nil
}

// Guard ties patterns to a rule.
func Guard(w *workspace.Workspace, id string, guards []guard.Guard) error {
	if err := cmp.Or(byUser(w.Env), w.MayChange()); err != nil {
		return err
	}
	row, _, err := find(w, id)
	if err != nil {
		return err
	}
	if row.Kind.History() {
		return refusef("%s tells what happened, and is no rule; save the rule with `carryover remember` and guard that", id)
	}
	if row.Status != memory.Active {
		return refusef("%s is %s; `carryover edit %s --status active` brings it back", id, row.Status, id)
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
	if err := byUser(w.Env); err != nil {
		return err
	}
	row, _, err := find(w, id)
	if err != nil {
		return err
	}
	return guard.Remove(w.Env, func(g guard.Guard) bool {
		rule, found, _ := brief.RuleOf(w, g) // a guard whose rule cannot be read stays
		return found && rule.ID == row.ID
	})
}

// stillGuarded says what the guards of a rule stop, for when it has been reworded and may now ask for the opposite.
func stillGuarded(w *workspace.Workspace, id string) string {
	all, _ := guard.Load(w.Env) // status reports a file that cannot be read
	var watched []string
	for _, g := range all {
		if g.Memory == id && g.HoldsIn(w.Project.ID) {
			watched = append(watched, g.String())
		}
	}
	if len(watched) == 0 {
		return ""
	}
	const notice = "The changed rule still guards the %s. If that no longer fits, run `carryover guard %s --off` in your own terminal"
	return memory.OneLine(fmt.Sprintf(notice, strings.Join(watched, " and the "), id))
}

// proposedGuards asks about the keeper's proposals for the rules that are in force.
func proposedGuards(w *workspace.Workspace) (found []Question) {
	all, _ := guard.WithProposals(w.Env) // status reports a file that cannot be read
	for _, g := range all {
		rule, known, _ := brief.RuleOf(w, g) // nothing is asked about a rule that cannot be read
		if g.Proposed && known && rule.Status == memory.Active {
			shown := guard.Guard{Memory: rule.ID, Command: g.Command, Needs: g.Needs}
			found = append(found, Question{Concern: Broken, Memory: rule.Memory, Guard: &shown})
		}
	}
	return found
}

// DecideGuard accepts or declines the proposal that the user was shown. Either way it is not put to them again.
func DecideGuard(w *workspace.Workspace, shown guard.Guard, accept bool) error {
	if err := cmp.Or(byUser(w.Env), w.MayChange()); err != nil {
		return err
	}
	proposals := proposedGuards(w)
	at := slices.IndexFunc(proposals, func(q Question) bool { return *q.Guard == shown })
	if at < 0 {
		return refusef("that guard is not proposed now; `carryover review` shows what is")
	}
	q := proposals[at]
	if accept {
		if err := Guard(w, q.Memory.ID, []guard.Guard{shown}); err != nil {
			return err
		}
	}
	return w.Database(q.Memory.Global).Store.MarkReviewed(q.key())
}

// dropIdleGuards removes the guards whose rules have been forgotten.
func dropIdleGuards(w *workspace.Workspace) {
	all, _ := guard.WithProposals(w.Env) // status reports a file that cannot be read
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
