package recall

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/store"
	"carryover/src/internal/workspace"
)

// Moment is what every kind of recall knows about where it is.
type Moment struct {
	Shelves []workspace.Store
	Now     time.Time
	Session string
	Branch  string
	// Window is what the context already holds; none of it is offered again.
	Window store.Window
	// Holds is asked about a memory that names files, just before it is
	// offered, and says whether it is still true. It may be nil.
	Holds func(Hit) bool
}

// lines renders the hits that may be offered, each once, up to a count.
func (m Moment) lines(hits []Hit, most int, render func(Hit) string) []Line {
	var lines []Line
	for i, h := range hits {
		if len(lines) == most {
			break
		}
		repeated := slices.ContainsFunc(hits[:i], func(earlier Hit) bool { return earlier.ID == h.ID || earlier.Text == h.Text })
		if !repeated && !m.Window.Held[h.ID] && (m.Holds == nil || len(h.Files) == 0 || h.Kind.History() || m.Holds(h)) {
			lines = append(lines, Line{Text: render(h), Key: h.ID, Hit: &h})
		}
	}
	return lines
}

// bullet renders a memory under a heading that gives its kind.
func (m Moment) bullet(limit int) func(Hit) string {
	return func(h Hit) string { return "- " + body(h, limit) + " " + m.tag(h) }
}

// labelled renders a memory among others of other kinds.
func (m Moment) labelled(limit int) func(Hit) string {
	return func(h Hit) string { return "- " + label(h) + ": " + body(h, limit) + " " + m.tag(h) }
}

func label(h Hit) string {
	switch {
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
	switch h.Kind {
	case memory.Command: // half a command is worse than none
		return "`" + Quote(h.Text, max(limit, 1000)) + "`"
	case memory.Note:
		return Quote(h.Text, limit) + " in " + Quote(strings.Join(h.Files, ", "), 300)
	case memory.Episode:
		if prompt, outcome, ok := strings.Cut(h.Text, memory.OutcomeMark); ok {
			prompt = Quote(prompt, limit*2/5)
			return prompt + " → " + Quote(outcome, limit-chars(prompt))
		}
	}
	return Quote(h.Text, limit)
}

// tag gives a line its age and id, and says where it is from if not from here.
func (m Moment) tag(h Hit) string {
	var notes string
	switch {
	case h.Kind == memory.Note:
	case h.Global:
		notes = "personal, "
	case h.Project != "":
		notes = "project " + Quote(h.Project, 80) + ", "
	case h.SharedFile != "":
		notes = "from the repository, "
	case h.Verified && h.Count > 1:
		notes = fmt.Sprintf("passed %d times, ", h.Count)
	}
	return fmt.Sprintf("(%s%s, id %s)", notes, Age(cmp.Or(h.LastSeen, h.CreatedAt), m.Now), Quote(h.ID, memory.MaxIDLength))
}

// Brief is a memory on one line, for a list of results.
func Brief(h Hit, now time.Time, limit int) string {
	return Moment{Now: now}.labelled(limit)(h)
}

func because(why string, hits []Hit) []Hit {
	for i := range hits {
		hits[i].Why = why
	}
	return hits
}

// Marks are the words that set a memory apart in a list.
func Marks(m memory.Memory) (marks []string) {
	for _, mark := range []struct {
		applies bool
		word    string
	}{
		{m.Project != "", m.Project}, {m.Status != memory.Active, string(m.Status)}, {m.Pinned, "pinned"},
		{m.Global && m.Kind != memory.Note, "personal"}, {m.SharedFile != "", "from the repository"}, {m.Verified, "verified"},
	} {
		if mark.applies {
			marks = append(marks, mark.word)
		}
	}
	return marks
}
