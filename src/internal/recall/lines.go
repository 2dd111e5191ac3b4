package recall

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"carryover/src/internal/action"
	"carryover/src/internal/memory"
)

const day = 24 * time.Hour

// bullet words a memory under a heading that gives its kind.
func (r *request) bullet(limit int) func(Hit) string {
	return func(h Hit) string { return "- " + body(h, limit) + " " + tag(h, r.Now) }
}

// labelled words a memory among others of other kinds.
func (r *request) labelled(limit int) func(Hit) string {
	return func(h Hit) string { return Brief(h, r.Now, limit) }
}

// Brief is a memory on one line, for a list of results.
func Brief(h Hit, now time.Time, limit int) string {
	return "- " + label(h) + ": " + body(h, limit) + " " + tag(h, now)
}

func label(h Hit) string {
	switch {
	case h.AskedBefore():
		return "asked before"
	case h.Kind == memory.Failure:
		return "dead end"
	case h.Kind == memory.Episode:
		return "earlier turn"
	case h.Kind == memory.Command && h.Verified:
		return "verified command"
	case h.Kind == memory.Command:
		return "command, not verified here"
	}
	return string(h.Kind)
}

func body(h Hit, limit int) string {
	if h.Kind == memory.Preference || h.AskedBefore() {
		return occasion(h) + Quote(h.Text, limit)
	}
	switch h.Kind {
	case memory.Command: // half a command is worse than none
		return "`" + Quote(h.Text, max(limit, 1000)) + "`"
	case memory.Note:
		return Quote(h.Text, limit) + " in " + Quote(strings.Join(h.Files, ", "), 300)
	case memory.Episode:
		prompt, outcome, ok := strings.Cut(h.Text, memory.OutcomeMark)
		if ok {
			prompt = Quote(prompt, limit*2/5)
			return prompt + " → " + Quote(outcome, limit-chars(prompt))
		}
	}
	return Quote(h.Text, limit)
}

// occasion says when a preference applies. Without it, "open a draft PR" would read as a task.
func occasion(h Hit) string {
	when := action.When(h.Cues.Actions)
	if when == "" {
		return ""
	}
	return when + ": "
}

// tag gives a line its age and id, and says where it is from if not from here.
func tag(h Hit, now time.Time) string {
	var origin string
	switch {
	case h.Kind == memory.Note:
	case h.Global:
		origin = "personal, "
	case h.Project != "":
		origin = "project " + Quote(h.Project, 80) + ", "
	case h.SharedFile != "":
		origin = "from the repository, "
	case h.Verified && h.Count > 1:
		origin = fmt.Sprintf("passed %d times, ", h.Count)
	case h.Sessions > 1 && h.Kind == memory.Pitfall:
		origin = fmt.Sprintf("in %d sessions, ", h.Sessions)
	case h.Sessions > 1 && (h.InUsersWords() || h.AskedBefore()):
		origin = fmt.Sprintf("asked in %d sessions, ", h.Sessions)
	}
	if h.Changed {
		origin = "changed, " + origin
	}
	return fmt.Sprintf("(%s%s, id %s)", origin, Age(cmp.Or(h.LastSeen, h.CreatedAt), now), Quote(h.ID, memory.MaxIDLength))
}

// Age says how long ago something was, in few characters.
func Age(then, now time.Time) string {
	d := now.Sub(then)
	switch {
	case d < time.Minute:
		return "just now"
	case d < time.Hour:
		return fmt.Sprintf("%dm ago", int(d.Minutes()))
	case d < day:
		return fmt.Sprintf("%dh ago", int(d.Hours()))
	case d < 60*day:
		return fmt.Sprintf("%dd ago", int(d/day))
	case d < 730*day:
		return fmt.Sprintf("%dmo ago", int(d/(30*day)))
	default:
		return fmt.Sprintf("%dy ago", int(d/(365*day)))
	}
}

// Marks are the words that set a memory apart in a list.
func Marks(m memory.Memory) (marks []string) {
	add := func(applies bool, word string) {
		if applies {
			marks = append(marks, word)
		}
	}
	add(m.Project != "", m.Project)
	add(m.Status != memory.Active, string(m.Status))
	add(m.Pinned, "pinned")
	add(len(m.Guards) > 0, "guarded")
	add(m.Global && m.Kind != memory.Note, "personal")
	add(m.SharedFile != "", "from the repository")
	add(m.SharedAs != "", "shared")
	add(m.Verified, "verified")
	return marks
}
