package brief

import (
	"fmt"
	"strings"

	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/rank"
)

// Shortfall says why the next session will not get a pinned memory.
type Shortfall struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	Why  string `json:"why"`
}

// PinShortfalls lists the pinned memories that the pack has no room for.
func PinShortfalls(w *workspace.Workspace) ([]Shortfall, error) {
	const mostPins = 500
	shortfalls := []Shortfall{}
	pack, err := Pack(w, Context{}, PackOptions{})
	if err != nil || !w.Settings.Mode.Recalls() {
		return shortfalls, err
	}
	stores, err := w.Stores()
	if err != nil {
		return shortfalls, err
	}
	r := &request{w: w, stores: stores, Situation: rank.SituationOf(w)}
	marked, err := r.gather(func(st workspace.Store, found *rank.Numbers) { found.Add(st.Marked(mostPins)) })
	for _, h := range marked {
		why := shortfallOf(h, pack)
		if h.Pinned && why != "" {
			shortfalls = append(shortfalls, Shortfall{ID: h.ID, Text: h.Text, Why: why})
		}
	}
	return shortfalls, err
}

func shortfallOf(h Hit, pack Block) string {
	if strings.Contains(pack.Text, idTag(h.ID)+")") {
		return ""
	}
	return fmt.Sprintf("there is no room for it in the %d characters that a session starts with; "+
		"unpin another, or raise context.session_chars", pack.Budget)
}
