package status

import (
	"fmt"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"carryover/src/internal/brief"
	"carryover/src/internal/curate"
	"carryover/src/internal/curate/guard"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search"
	"carryover/src/internal/search/words"
	"carryover/src/internal/store"
)

const (
	// A rule is proven once it was asked for in provenSessions, and keeps being broken once it came back in brokenSessions.
	provenSessions = 3
	brokenSessions = 2
	mostOfAKind    = 3
)

// suggestPersonal offers the entries that the keeper thinks would hold in the user's other projects.
func (s *Status) suggestPersonal(w *workspace.Workspace) {
	preferences := store.Filter{Status: memory.Active, Kinds: memory.EntryKinds, Personal: true}
	offered, err := search.List(w, workspace.ProjectOnly, preferences, mostOfAKind, 0)
	if err != nil {
		s.problem("the playbook cannot be read: %s", workspace.Explain(err))
	}
	for _, m := range offered {
		s.suggest("%s may hold in your other projects too. If so: carryover personal %s", inBrief(m), forShell(m.ID))
	}
}

// suggestPromoting names the rules that were asked for most, and that no file of instructions has.
func (s *Status) suggestPromoting(w *workspace.Workspace, known []knownMemory) {
	var proven []memory.Memory
	for _, k := range known {
		if k.Status == memory.Active && k.Entry() && !k.Limited() && k.Sessions >= provenSessions {
			proven = append(proven, k.Memory)
		}
	}
	isSkill := func(m memory.Memory) bool { return m.Kind == memory.Procedure && curate.Promoted(w, m) }
	proven = slices.DeleteFunc(brief.Unwritten(w, proven), isSkill)
	for _, m := range proven[:min(len(proven), mostOfAKind)] {
		aim := "write it into the project's instructions"
		if m.Kind == memory.Procedure {
			aim = "make it a skill"
		}
		s.suggest("you asked for %s in %d sessions. To %s: carryover promote %s", inBrief(m), m.Sessions, aim, forShell(m.ID))
	}
}

// suggestGuards names the rules that keep being broken, though they are known.
func (s *Status) suggestGuards(known []knownMemory) {
	suggested := 0
	for _, k := range known {
		guarded := slices.ContainsFunc(s.Guards, func(g brief.Guarded) bool { return g.Memory == k.ID })
		watch := whatToWatch(k.Memory)
		if guarded || watch == "" || k.Status != memory.Active || len(k.cameBack) < brokenSessions || suggested == mostOfAKind {
			continue
		}
		s.suggest("%s came up again in %d sessions after it was known. To have Claude stop and think: carryover guard %s %s",
			inBrief(k.Memory), len(k.cameBack), forShell(k.ID), watch)
		suggested++
	}
}

// whatToWatch is the flag of a guard that fits a rule, or empty if it names no command or file.
func whatToWatch(m memory.Memory) string {
	for _, command := range append([]string{m.Cues.Command}, m.Cues.Commands...) {
		if (guard.Guard{Command: command}).Suggestible() {
			return "--command " + forShell(command)
		}
	}
	if len(m.Files) > 0 {
		return "--file " + forShell(m.Files[0])
	}
	return ""
}

func (s *Status) suggestReview(w *workspace.Workspace) {
	questions, err := curate.Review(w)
	if err != nil {
		s.problem("what is to be reviewed cannot be read: %s", workspace.Explain(err))
	}
	if len(questions) > 0 {
		s.suggest("%s to look over: carryover review", words.Count(len(questions), "memory"))
	}
}

func (s *Status) suggest(format string, args ...any) {
	s.Suggestions = append(s.Suggestions, fmt.Sprintf(format, args...))
}

func inBrief(m memory.Memory) string { return "“" + memory.Clip(memory.OneLine(m.Text), 80) + "”" }

// forShell quotes a text as one argument.
func forShell(text string) string {
	quoted, err := syntax.Quote(memory.OneLine(text), syntax.LangPOSIX)
	if err != nil { // it has a character that no shell could be given
		return "…"
	}
	return quoted
}
