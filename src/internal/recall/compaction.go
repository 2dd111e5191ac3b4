package recall

import (
	"fmt"
	"slices"
	"strings"

	"carryover/src/internal/learn/rules"
	"carryover/src/internal/memory"
)

// afterCompaction puts what this session was doing in place of other sessions' accounts.
func (r *request) afterCompaction(pack []Section) ([]Section, error) {
	if r.w.Own.Store == nil {
		return pack, nil
	}
	var s rules.Session
	if _, err := r.w.Own.Store.LoadSession(r.session, &s); err != nil {
		return pack, fmt.Errorf("load the session: %w", err)
	}
	own := Section{Title: "This session, before the compaction", Share: 0.55, First: true, Lines: stateLines(s)}
	if len(own.Lines) == 0 {
		return pack, nil
	}
	sections := []Section{own}
	if s.Focus != "" {
		r.window.Since = r.Now // nothing is first-hand any more
		related, err := r.promptSections(s.Focus, lowerBar)
		if err != nil {
			return nil, err
		}
		for _, section := range related {
			section.Title = "On what the user asked to keep"
			section.Share = 0.2
			sections = append(sections, section)
		}
	}
	for _, section := range pack {
		section.Lines = slices.DeleteFunc(section.Lines, r.replacedByOwnState)
		sections = append(sections, section)
	}
	return sections, nil
}

func (r *request) replacedByOwnState(line Line) bool {
	h := line.Hit
	return h != nil && !h.Pinned && (h.Kind == memory.Summary || h.Kind == memory.Todo && h.SessionID == r.session)
}

// stateLines tell a session what it was doing.
func stateLines(s rules.Session) (lines []Line) {
	add := func(label, text string, limit int) {
		if text != "" {
			lines = append(lines, Line{Text: "- " + label + ": " + Quote(text, limit)})
		}
	}
	add("The user asked to keep in view", s.Focus, 400)
	add(memory.GoalLabel, s.Goal(), 300)
	add("Last failing command", s.LastFailure(), 400)
	add(memory.TodosLabel, rules.Listed(s.Open(), "; ", 8), 500)
	slices.Reverse(s.Files)
	add("Files in play", rules.Listed(s.Files, ", ", 10), 500)
	var lastAsked string
	if len(s.Latest) > 0 {
		lastAsked = memory.Clip(s.Latest[len(s.Latest)-1].Prompt, 250)
	}
	if !strings.Contains(s.Goal(), strings.TrimSuffix(lastAsked, "…")) {
		add(memory.LastAskedLabel, lastAsked, 250)
	}
	for _, said := range slices.Backward(s.Instructions) {
		if !strings.Contains(s.Goal(), said) && !strings.Contains(lastAsked, said) {
			add("The user said", said, 200)
		}
	}
	return lines
}
