package status

import (
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"carryover/src/internal/memory"
	"carryover/src/internal/recall"
	"carryover/src/internal/workspace"
)

// suggestPersonal offers to make personal the preferences that several projects have learned.
func (s *Status) suggestPersonal(w *workspace.Workspace) {
	habits, err := recall.Habits(w)
	if err != nil {
		s.problem("the preferences cannot be read: %s", workspace.Explain(err))
	}
	for _, habit := range habits {
		quoted, err := syntax.Quote(memory.OneLine(habit.Text), syntax.LangPOSIX)
		if err != nil {
			continue // no shell could be given it
		}
		s.Suggestions = append(s.Suggestions, fmt.Sprintf(
			"you ask for this in %s too. To have it in every project: carryover remember --global --supersedes %s %s",
			strings.Join(habit.Projects, ", "), habit.ID, quoted))
	}
}
