package recall

import (
	"slices"
	"strings"

	"carryover/src/internal/distill"
	"carryover/src/internal/memory"
	"carryover/src/internal/workspace"
)

// afterCompaction puts what this session was doing in place of other sessions' accounts.
func afterCompaction(w *workspace.Workspace, m Moment, pack []Section) ([]Section, error) {
	var s distill.Session
	if w.Own.Store == nil {
		return pack, nil
	}
	if known, err := w.Own.Store.LoadSession(m.Session, &s); err != nil || !known {
		return pack, err
	}
	own := Section{Title: "This session, before the compaction", Share: 0.55, First: true}
	add := func(label, text string, limit int) {
		if text != "" {
			own.Lines = append(own.Lines, Line{Text: "- " + label + ": " + Quote(text, limit)})
		}
	}
	add("The user asked to keep in view", s.Focus, 400)
	add(memory.GoalLabel, s.Goal(), 300)
	add("Last failing command", s.LastFailure(), 400)
	add(memory.TodosLabel, distill.Listed(s.Open(), "; ", 8), 500)
	slices.Reverse(s.Files)
	add("Files in play", distill.Listed(s.Files, ", ", 10), 500)
	if n := len(s.Latest); n > 0 && !strings.HasSuffix(s.Goal(), s.Latest[n-1].Prompt) {
		add(memory.LastAskedLabel, s.Latest[n-1].Prompt, 250)
	}
	for _, said := range slices.Backward(s.Instructions) {
		if !strings.Contains(s.Goal(), said) {
			add("The user said", said, 200)
		}
	}
	if len(own.Lines) == 0 {
		return pack, nil
	}
	sections := []Section{own}
	if s.Focus != "" {
		m.Window.Since = m.Now // nothing is first-hand any more
		related, err := promptSections(m, readPrompt(w, s.Focus))
		if err != nil {
			return nil, err
		}
		for _, r := range related {
			r.Title, r.Share = "On what the user asked to keep", 0.2
			sections = append(sections, r)
		}
	}
	for _, section := range pack {
		section.Lines = slices.DeleteFunc(section.Lines, func(l Line) bool {
			return l.Hit != nil && !l.Hit.Pinned && (l.Hit.Kind == memory.Summary || l.Hit.Kind == memory.Todo && l.Hit.SessionID == m.Session)
		})
		sections = append(sections, section)
	}
	return sections, nil
}
