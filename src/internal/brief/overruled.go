package brief

import (
	"slices"
	"strings"

	"carryover/src/internal/memory"
)

// withoutOverruled keeps history from telling again a rule that the user has dismissed, reworded or replaced.
// The turn that taught it is left out, and so are the prompts that its session's summary quotes.
func (r *request) withoutOverruled(history []Hit) ([]Hit, error) {
	var sessions []string
	for _, h := range history {
		sessions = append(sessions, h.SessionID)
	}
	for _, st := range r.stores {
		if len(history) == 0 {
			break
		}
		occasions, err := st.Overruled(sessions)
		if err != nil {
			return nil, err
		}
		for i, h := range history {
			taught := slices.ContainsFunc(occasions, func(v memory.Sighting) bool { return v.SessionID == h.SessionID })
			if h.Kind == memory.Summary && taught {
				account := h.Account()
				account.Set(memory.GoalLabel, "")
				account.Set(memory.LastAskedLabel, "")
				history[i].Text = account.String()
			}
		}
		history = slices.DeleteFunc(history, func(h Hit) bool {
			taught := slices.ContainsFunc(occasions, func(v memory.Sighting) bool { return v.MessageID == h.Evidence.MessageID })
			return h.Text == "" || taught && h.Kind != memory.Summary
		})
	}
	return history, nil
}

// settledLater reports whether one of the entries comes from later in a turn's session. The turn may hold what was then rejected.
func settledLater(turn Hit, entries []Hit) bool {
	return slices.ContainsFunc(entries, func(entry Hit) bool {
		return entry.SessionID == turn.SessionID && entry.LastSeen.After(turn.LastSeen)
	})
}

// withoutClosedWork takes out of summaries the open work whose todo the user has closed or reworded.
func (r *request) withoutClosedWork(summaries []Hit) ([]Hit, error) {
	for i, h := range summaries {
		account := h.Account()
		left := account.Get(memory.LeftLabel)
		if left == "" || r.w.Own.Store == nil {
			continue
		}
		open, err := r.w.Own.Store.StillOpen(h.SessionID, strings.Split(left, "; "))
		if err != nil {
			return nil, err
		}
		account.Set(memory.LeftLabel, strings.Join(open, "; "))
		summaries[i].Text = account.String()
	}
	return summaries, nil
}
