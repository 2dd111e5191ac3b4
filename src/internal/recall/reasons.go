package recall

import (
	"slices"

	"carryover/src/internal/learn/rules"
	"carryover/src/internal/rank"
	"carryover/src/internal/store"
	"carryover/src/internal/workspace"
)

const (
	// reasonsPerFile is the most reasons that opening a file brings, from among its latestChanges.
	reasonsPerFile = 2
	latestChanges  = 8
)

// reasons words why a file was changed, as its latest commits and plans say.
func (r *request) reasons(file string, most int) ([]Line, error) {
	changes, err := r.gather(func(st workspace.Store, found *rank.Numbers) {
		if !st.Global && st.Project == "" {
			found.Add(st.Cued(store.ReasonCue(file), latestChanges))
		}
	})
	// A plan and the commit that follows it tend to give the same reason.
	sessions := map[string]bool{}
	changes = slices.DeleteFunc(changes, func(h Hit) bool {
		_, reason := rules.Reason(h.Memory, file)
		if reason == "" || r.heardFirstHand(h) || rules.IsPlan(h.Memory) && sessions[h.SessionID] {
			return true
		}
		sessions[h.SessionID] = true
		return false
	})
	// The cut comes before the ledger is asked, so that opening the file again brings no older ones.
	changes = because("it says why "+file+" was changed", changes[:min(len(changes), reasonsPerFile)])
	return r.lines(changes, most, func(h Hit) string {
		subject, reason := rules.Reason(h.Memory, file)
		return "- why (" + Quote(subject, 80) + "): " + Quote(reason, 400) + " " + tag(h, r.Now)
	}), err
}
