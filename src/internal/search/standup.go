package search

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/session"
)

// standupCommits is how many of a session's commits a standup names.
const standupCommits = 5

// Standup is what was done and what is open, as Markdown. Without a time in the query it starts at the last working day.
func Standup(w *workspace.Workspace, q SessionQuery) (string, error) {
	now := w.Env.Now()
	end := now
	if !q.Filter.Until.IsZero() {
		end = q.Filter.Until.In(now.Location())
	}
	if q.Filter.Since.IsZero() {
		q.Filter.Since = lastWorkingDay(end)
	}
	sessions, err := Sessions(w, q)
	if err != nil {
		return "", err
	}
	since := q.Filter.Since.In(now.Location()).Format("Monday, 2 January 2006")
	if len(sessions) == 0 {
		return "No sessions since " + since + ".\n", nil
	}
	var done, open []string
	for _, s := range slices.Backward(sessions) {
		project := ""
		if q.AllProjects {
			project = "**" + memory.OneLine(s.Project) + "**: "
		}
		done = append(done, "- "+project+s.done())
		for _, item := range s.Open {
			line := "- " + project + memory.OneLine(item)
			if !slices.Contains(open, line) {
				open = append(open, line)
			}
		}
	}
	text := fmt.Sprintf("## Done since %s\n\n%s\n", since, strings.Join(done, "\n"))
	if len(open) > 0 {
		text += "\n## Open\n\n" + strings.Join(open, "\n") + "\n"
	}
	return text, nil
}

// done is a session's title with its commits below it, or without any how it ended.
func (s Session) done() string {
	text := memory.OneLine(s.Title)
	if len(s.PullRequests) > 0 {
		text += " (" + memory.OneLine(strings.Join(s.PullRequests, ", ")) + ")"
	}
	for _, commit := range atMost(s.Commits, standupCommits) {
		text += "\n  - " + memory.OneLine(commit)
	}
	more := len(s.Commits) - standupCommits
	if more > 0 {
		text += fmt.Sprintf("\n  - and %d more", more)
	}
	if len(s.Commits) == 0 && s.Outcome != "" {
		text += "\n  - " + memory.Clip(memory.OneLine(s.Outcome), session.MaxLine)
	}
	return text
}

// lastWorkingDay is the start of the weekday before a time's own day.
func lastWorkingDay(t time.Time) time.Time {
	start := time.Date(t.Year(), t.Month(), t.Day()-1, 0, 0, 0, 0, t.Location())
	for start.Weekday() == time.Saturday || start.Weekday() == time.Sunday {
		start = start.AddDate(0, 0, -1)
	}
	return start
}
