package brief

import (
	"errors"
	"slices"
	"strconv"

	"carryover/src/internal/curate/guard"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
)

const guardFrame = "This call was stopped by a guard that the user set, because it may break the rule below. " +
	"If it does, take another way. If it does not, or the user has asked for it, make the same call again and it will go through."

// Guarded is a guard with its rule.
type Guarded struct {
	guard.Guard
	Text string `json:"text"`
	// Status is the rule's. Only an active rule's guard stops anything.
	Status memory.Status `json:"status"`
}

// Guards lists the guards that hold in the project.
func Guards(w *workspace.Workspace) ([]Guarded, error) {
	all, err := guard.Load(w.Env)
	if err != nil {
		return nil, err
	}
	var guarded []Guarded
	for _, g := range all {
		row, found, err := RuleOf(w, g)
		if err != nil {
			return nil, err
		}
		if found {
			g.Memory = row.ID // it may have become part of another
			guarded = append(guarded, Guarded{Guard: g, Text: row.Text, Status: row.Status})
		}
	}
	return guarded, nil
}

// RuleOf finds the memory that a guard stands for, if the guard holds in the project.
func RuleOf(w *workspace.Workspace, g guard.Guard) (row store.Row, found bool, err error) {
	if !g.HoldsIn(w.Project.ID) {
		return row, false, nil
	}
	row, _, err = w.Find(g.Memory)
	if errors.Is(err, store.ErrNotFound) {
		return row, false, nil
	}
	// A guard follows its rule to the one that superseded it, which another machine may have saved.
	for passed := []string{row.ID}; err == nil && row.SupersededBy != "" && row.Status == memory.Superseded; {
		next, _, missing := w.Find(row.SupersededBy)
		if missing != nil || slices.Contains(passed, next.ID) {
			break
		}
		row, passed = next, append(passed, next.ID)
	}
	// A project's memory does not come under a personal guard by having the same id.
	return row, err == nil && (row.Global || g.Project != ""), err
}

// ForGuards is the reason to deny a call that matches guards. It is empty once each has stopped a call in this window.
// Reading a file is counted apart, or the read that comes before every edit would use the guard up.
func ForGuards(w *workspace.Workspace, c Context, guards []guard.Guard, onlyReads bool) (Block, error) {
	return offer(w, c, guardFrame, Unlimited, func(r *request) ([]Section, error) {
		var lines []Line
		for _, g := range guards {
			row, found, err := RuleOf(w, g)
			if err != nil {
				return nil, err
			}
			key := "guard " + memory.NewID(row.ID, g.String(), strconv.FormatBool(onlyReads)) + " " + row.ID
			if found && inForce(w, row) && !r.window.Held[key] {
				tag := " (guard on " + Quote(g.String(), 200) + ", id " + Quote(row.ID, memory.MaxIDLength) + ")"
				text := "- " + Quote(row.Text, 1000) + tag
				lines = append(lines, Line{Text: text, Key: key})
			}
		}
		return []Section{{Lines: lines}}, nil
	})
}

// inForce reports whether a rule's guard stops anything. A name that the code has lost does not lift what the user set.
func inForce(w *workspace.Workspace, rule store.Row) bool {
	return (rule.Status == memory.Active || len(rule.Gone) > 0) && !w.SetAside(rule.Memory)
}
