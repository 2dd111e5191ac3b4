package search

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/session"
	"carryover/src/internal/store"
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
	var done, open []string
	addOpen := func(project, text string) {
		line := "- " + project + memory.OneLine(text)
		if !slices.Contains(open, line) {
			open = append(open, line)
		}
	}
	prefix := func(project string) string {
		if !q.AllProjects {
			return ""
		}
		return "**" + memory.OneLine(project) + "**: "
	}
	for _, s := range slices.Backward(sessions) {
		if !s.minor || len(s.Commits) > 0 {
			done = append(done, "- "+prefix(s.Project)+s.done())
		}
		for _, text := range s.Open {
			addOpen(prefix(s.Project), text)
		}
	}
	// What was left open earlier still is, unless the question is about a part of the work.
	if reflect.DeepEqual(q.Filter, store.Filter{Since: q.Filter.Since, Status: q.Filter.Status}) {
		earlier, err := openWork(w)
		if err != nil {
			return "", err
		}
		for _, work := range earlier {
			addOpen(prefix(w.Project.Name), work.Text)
		}
	}
	since := q.Filter.Since.In(now.Location()).Format("Monday, 2 January 2006")
	text := fmt.Sprintf("## Done since %s\n\n%s\n", since, cmp.Or(strings.Join(done, "\n"), "- Nothing"))
	if len(sessions) == 0 {
		text = "No sessions since " + since + ".\n"
	}
	if len(open) > 0 {
		text += "\n## Open\n\n" + strings.Join(open, "\n") + "\n"
	}
	return text, nil
}

// done is a session's title with its commits' subjects below it, or without any how it ended.
func (s Session) done() string {
	text := memory.OneLine(s.Title)
	if len(s.PullRequests) > 0 {
		text += " (" + memory.OneLine(strings.Join(s.PullRequests, ", ")) + ")"
	}
	for _, commit := range atMost(s.parts, standupCommits) {
		text += "\n  - " + memory.OneLine(commit.Subject)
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
