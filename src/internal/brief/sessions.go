package brief

import (
	"slices"
	"strings"
	"time"

	"carryover/src/internal/memory"
)

// clockSkew is how far ahead another machine's clock may be before its dates are not believed.
const clockSkew = time.Hour

// otherSessions orders summaries by when they stopped, with this branch's last
// session first, or one whose client names no branch. The current session's own is left out.
func (r *request) otherSessions(summaries []Hit) []Hit {
	summaries = slices.DeleteFunc(summaries, func(h Hit) bool { return r.session != "" && h.SessionID == r.session })
	stopped := func(h Hit) time.Time {
		if h.LastSeen.After(r.Now.Add(clockSkew)) {
			return time.Time{}
		}
		return h.LastSeen
	}
	slices.SortStableFunc(summaries, func(a, b Hit) int { return stopped(b).Compare(stopped(a)) })
	i := slices.IndexFunc(summaries, func(h Hit) bool { return !r.onOtherBranch(h) })
	if i > 0 && stopped(summaries[0]).Sub(stopped(summaries[i])) < 24*time.Hour {
		summaries[0], summaries[i] = summaries[i], summaries[0]
	}
	return summaries
}

// stillOpen reports whether a todo is worth telling. Agents often finish a task without ticking it off, so one that nobody
// asked to save is told only with its session, and only until the keeper has said what that left open.
func (r *request) stillOpen(todo Hit, lastSession []Line) bool {
	if todo.Source != memory.ByRule && todo.Source != memory.ByModel || todo.Adopted() {
		return true
	}
	return slices.ContainsFunc(lastSession, func(l Line) bool {
		return l.Hit.SessionID == todo.SessionID && l.Hit.Source != memory.ByModel && !r.onOtherBranch(todo)
	})
}

// onOtherBranch reports whether a memory is known to come from work on another branch.
func (r *request) onOtherBranch(h Hit) bool {
	return r.Branch != "" && h.Evidence.Branch != "" && h.Evidence.Branch != r.Branch
}

// account words a summary whole, but for the parts that have sections of their own.
// Work on another branch gets only its headline.
func (r *request) account(room int, full bool) func(Hit) string {
	return func(h Hit) string {
		if !full && r.onOtherBranch(h) {
			return "- On the branch " + Quote(h.Evidence.Branch, 100) + ": " + strings.TrimPrefix(r.headline(h), "- ")
		}
		var lines []string
		room := room
		byKeeper := h.Source == memory.ByModel
		account := h.Account()
		for _, part := range account {
			if byKeeper && !full && retold(part.Label, account) {
				continue
			}
			line := Quote(part.String(), accountLimit(part.Label, room, full))
			if line != "" {
				lines = append(lines, line)
				room -= chars(line)
			}
		}
		if h.Evidence.Branch != "" {
			lines = append(lines, "Branch: "+Quote(h.Evidence.Branch, 100))
		}
		if len(lines) == 0 {
			return "- " + tag(h, r.Now)
		}
		lines[0] += " " + tag(h, r.Now)
		return "- " + strings.Join(lines, "\n  ")
	}
}

// retold reports whether a line of a summary only says at length what the keeper's title and outcome do.
func retold(label memory.Label, account memory.Account) bool {
	titled := account.Get(memory.TitleLabel) != ""
	return label == memory.GoalLabel && titled ||
		slices.Contains([]memory.Label{memory.LastAskedLabel, memory.OutcomeLabel, memory.FilesLabel, memory.CommitsLabel}, label)
}

// accountLimit is how many characters a line of a summary gets, with so much room left.
func accountLimit(label memory.Label, room int, full bool) int {
	switch {
	case label == memory.VerifiedLabel, label == memory.TodosLabel:
		return 0
	case full:
		return memory.MaxText
	case room < 60, label == memory.MidwayLabel:
		return 0
	case label == memory.LeftLabel:
		return min(room, 450)
	case label == memory.OutcomeLabel, label == memory.RecapLabel:
		return min(max(room-200, 240), 600) // where the work stands matters most, but its files follow
	}
	return min(room, 260)
}

func (r *request) headline(h Hit) string {
	return "- " + Defuse(h.Account().Headline()) + " " + tag(h, r.Now)
}
