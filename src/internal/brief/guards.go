package brief

import (
	"errors"
	"slices"
	"strconv"

	"carryover/src/internal/agent"
	"carryover/src/internal/curate/guard"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
)

const guardFrame = "Nothing is broken: the user set this guard. If the call breaks no rule, or the user has asked for it as it is, " +
	"make it again and it will go through."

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

// Denial is why a call is stopped. Its Text is for the agent, and its Notices are for the user.
type Denial struct {
	Block
	Notices []string
}

// ForGuards is the reason to deny a call that matches guards. It is empty once each has stopped a call in this window,
// or, for one that needs a check, since the last of the session's edits.
// Reading a file is counted apart, or the read that comes before every edit would use the guard up.
func ForGuards(w *workspace.Workspace, c Context, guards []guard.Guard, onlyReads bool, edits int) (d Denial, err error) {
	var reason string
	d.Block, err = offer(w, c, guardFrame, Unlimited, func(r *request) ([]Section, error) {
		var lines []Line
		for _, g := range guards {
			row, found, err := RuleOf(w, g)
			if err != nil {
				return nil, err
			}
			occasion := strconv.FormatBool(onlyReads)
			if g.Needs != "" {
				occasion = strconv.Itoa(edits)
			}
			key := "guard " + memory.NewID(row.ID, g.String(), occasion) + " " + row.ID
			if found && inForce(w, row) && !r.window.Held[key] {
				text, notice := wordDenial(g, row.Memory)
				lines = append(lines, Line{Text: text, Key: key})
				reason += text + "\n"
				d.Notices = append(d.Notices, notice)
			}
		}
		return []Section{{Lines: lines}}, nil
	})
	if d.Text != "" { // the client shows a reason as it is, after "hook error:", so the rule comes first and has no tags
		d.Text = reason + guardFrame
		d.Chars = chars(d.Text)
	}
	return d, err
}

func wordDenial(g guard.Guard, rule memory.Memory) (toAgent, toUser string) {
	toAgent = agent.DenialLead + ": “" + LimitsOf(rule) + Quote(rule.Text, 1000) + "” (id " + Quote(rule.ID, memory.MaxIDLength) + ")."
	toUser = "your rule “" + Quote(rule.Text, 120) + "” stopped a call"
	if g.Needs == "" {
		return toAgent + " It guards the " + Quote(g.String(), 200) + ", so take another way if there is one.", toUser + "."
	}
	needs := "`" + Quote(g.Needs, 500) + "`"
	toAgent += " `" + Quote(g.Command, 200) + "` needs " + needs + " to have passed since the last edit. " +
		"Run that first, whole and without a pipe, and mend what it finds."
	return toAgent, toUser + ": " + needs + " has not passed since the last edit."
}

// inForce reports whether a rule's guard stops anything. A name that the code has lost does not lift what the user set.
func inForce(w *workspace.Workspace, rule store.Row) bool {
	if len(rule.Gone) > 0 {
		rule.Status = memory.Active
	}
	return rule.Holds(w.Env.Now(), w.Project.Branch()) && !w.SetAside(rule.Memory)
}
