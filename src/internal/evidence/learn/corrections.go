package learn

import (
	"slices"

	"carryover/src/internal/memory"
	"carryover/src/internal/session"
	"carryover/src/internal/store"
)

// KeepCorrections makes a session's state agree with what the user has
// forgotten. A turn that grows is read again from its start, which would undo that.
func KeepCorrections(st *store.Store, s *session.Session) error {
	corrections, err := st.Corrections(s.ID)
	if err != nil || len(corrections) == 0 {
		return err
	}
	s.RewriteProse(func(_, text string) string { return corrections.Blank(text) })
	for _, exchange := range slices.Concat(s.First, s.Latest) {
		id := session.EpisodeID(exchange.Turn)
		forgotten, err := st.WasForgotten(id)
		if err != nil {
			return err
		}
		if forgotten {
			s.Forget(memory.Memory{Kind: memory.Episode, Text: exchange.Prompt, Evidence: memory.Evidence{MessageID: exchange.Turn}})
		}
	}
	return nil
}
