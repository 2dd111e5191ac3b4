package brief

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/search/dates"
)

// bullet words a memory under a heading that gives its kind.
func (r *request) bullet(limit int) func(Hit) string {
	return func(h Hit) string { return "- " + body(h, limit) + " " + tag(h, r.Now) }
}

// labelled words a memory among others of other kinds. An entry is given whole.
func (r *request) labelled(limit int) func(Hit) string {
	return func(h Hit) string {
		if h.Entry() {
			return r.entryLine(h)
		}
		return Labelled(h, r.Now, limit)
	}
}

// longestEntry is the most of an entry that a client would take.
const longestEntry = clientLimit - 700

// entryLine words an entry whole, with its limits. A wish needs no label or age; what may be reopened or outdated has both.
func (r *request) entryLine(h Hit) string {
	switch {
	case !h.Entry():
		return Labelled(h, r.Now, memory.MaxOutcome)
	case h.Always, h.Kind == memory.Preference, h.Kind == memory.Constraint, h.Kind == memory.Fact && h.Saved():
		return "- " + body(h, longestEntry) + " (" + marksOf(h) + idTag(h.ID) + ")"
	}
	return Labelled(h, r.Now, longestEntry)
}

// Labelled is a memory on one line, for a list of results.
func Labelled(h Hit, now time.Time, limit int) string {
	return "- " + label(h) + ": " + body(h, limit) + " " + tag(h, now)
}

func label(h Hit) string {
	switch {
	case h.Guess():
		return "unconfirmed " + string(h.Kind)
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
		if turn := h.Turn(); turn.Outcome != "" {
			prompt := Quote(turn.Prompt, limit*2/5)
			return prompt + " → " + Quote(turn.Outcome, limit-chars(prompt))
		}
	}
	return LimitsOf(h.Memory) + Quote(h.Text, limit)
}

// LimitsOf says, ahead of an entry, how long and where it holds.
func LimitsOf(m memory.Memory) (limits string) {
	if m.Until != "" {
		limits += "Only until " + m.Until + ": "
	}
	if m.Branch != "" {
		limits += "Only on the branch " + Quote(m.Branch, 100) + ": "
	}
	return limits
}

// tag gives a line its marks, its age and its id.
func tag(h Hit, now time.Time) string {
	return "(" + marksOf(h) + dates.Age(cmp.Or(h.LastSeen, h.CreatedAt), now) + ", " + idTag(h.ID) + ")"
}

func idTag(id string) string { return "id " + Quote(id, memory.MaxIDLength) }

// marksOf says where a memory is from if not from here. Each mark ends in a comma.
func marksOf(h Hit) (marks string) {
	add := func(applies bool, mark string) {
		if applies {
			marks += mark + ", "
		}
	}
	add(h.Changed, "changed")
	add(len(h.Gone) > 0, Quote(h.GoneMark(), memory.MaxQuote))
	add(h.Global && h.Kind != memory.Note, "personal")
	add(h.Project != "" && !h.Global && h.Kind != memory.Note, "project "+Quote(h.Project, 80))
	add(h.SharedFile != "", "from the repository")
	add(h.Verified && h.Count > 1, fmt.Sprintf("passed %d times", h.Count))
	add(h.Sessions > 1 && h.Kind == memory.Pitfall, fmt.Sprintf("in %d sessions", h.Sessions))
	return marks
}
