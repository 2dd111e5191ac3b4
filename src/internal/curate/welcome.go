package curate

import (
	"cmp"
	"fmt"
	"strings"

	"carryover/src/internal/brief"
	"carryover/src/internal/memory"
	"carryover/src/internal/playbook"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search"
	"carryover/src/internal/search/words"
	"carryover/src/internal/store"
)

// welcomedFact is set once the user has seen what the first learning came to.
const welcomedFact = "welcomed"

// How many of each a welcome names.
const welcomeHabits, welcomeOpen = 5, 3

// Welcome says, once for a project, what its first learning has gained. Trouble only leaves it for another time.
func Welcome(w *workspace.Workspace) string {
	st := w.Own.Store
	if st == nil || welcomed(st) || playbook.AtWork(w.Env) {
		return ""
	}
	read, readErr := st.CountDigested()
	page, pageErr := search.ReadPlaybook(w)
	if cmp.Or(readErr, pageErr) != nil || read == 0 || page.Entries == 0 {
		return ""
	}
	if cmp.Or(st.SetFact(welcomedFact, "1"), st.DropOwedReceipts()) != nil {
		return ""
	}
	lines := []string{fmt.Sprintf("Read %s, and your playbook has %s.", words.Count(read, "session"), words.Count(page.Entries, "entry"))}
	if page.Repeats > 0 {
		lines[0] += fmt.Sprintf(" You had to repeat yourself %s.", words.Count(page.Repeats, "time"))
	}
	first := page.Subjects[0] // the user's habits, if any are known
	lines = append(lines, first.Title+":")
	for _, habit := range first.Entries[:min(len(first.Entries), welcomeHabits)] {
		line := "  • " + brief.LimitsOf(habit.Memory) + memory.Clip(memory.OneLine(habit.Text), 160)
		if habit.Sessions > 1 {
			line += " (" + words.Count(habit.Sessions, "session") + ")"
		}
		lines = append(lines, line+" · "+memory.OneLine(habit.ID)+personalOffer(habit.Memory))
	}
	if len(page.Open) > 0 {
		lines = append(lines, "Still open:")
	}
	for _, work := range page.Open[:min(len(page.Open), welcomeOpen)] {
		lines = append(lines, "  • "+memory.Clip(memory.OneLine(work.Text), 160))
	}
	return strings.Join(append(lines, "Read it all with `carryover playbook`, or /carryover:playbook in Claude Code."), "\n")
}

func welcomed(st *store.Store) bool {
	fact, err := st.Fact(welcomedFact)
	return err != nil || fact != ""
}
