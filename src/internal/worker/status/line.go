package status

import (
	"fmt"
	"slices"

	"carryover/src/internal/brief"
	"carryover/src/internal/project/config"
	"carryover/src/internal/project/logs"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/words"
)

// Line is a few words on a session, for the client's status line. It reads little, since the client asks often.
func Line(w *workspace.Workspace, session string) string {
	stopped := slices.ContainsFunc(w.Log.Troubles(w.Project.ID), func(t logs.Trouble) bool {
		return workspace.Stops(t.Area) && t.Area != workspace.AreaSettings
	})
	switch {
	case w.Settings.Mode == config.Off:
		return "carryover: off"
	case stopped || w.Settings.Broken != nil:
		return "carryover: not working, see `carryover status`"
	}
	counts, err := sessionCounts(w, session)
	if err != nil {
		w.Log.Debug("the status line has no figures", "error", err)
		return "carryover"
	}
	if w.Excluded() {
		return "carryover (excluded): " + counts
	}
	if !w.Learns() {
		return fmt.Sprintf("carryover (%s): %s", w.Settings.Mode, counts)
	}
	return "carryover: " + counts
}

func sessionCounts(w *workspace.Workspace, session string) (string, error) {
	stores, err := w.Stores()
	if err != nil {
		return "", err
	}
	recalled := map[string]bool{}
	var learned, chars int
	for _, st := range stores {
		if session == "" {
			break
		}
		entries, err := st.Entries(brief.LedgerProject(w, st.Store), session)
		if err != nil {
			return "", err
		}
		for _, entry := range entries {
			chars += entry.Chars
			for _, item := range entry.Items() {
				if brief.Recalled(item) {
					recalled[item.ID] = true
				}
			}
		}
		receipts, err := st.Receipts(session)
		if err != nil {
			return "", err
		}
		learned += len(receipts)
	}
	return fmt.Sprintf("%d recalled · %d learned · %s", len(recalled), learned, words.Count(brief.Tokens(chars), "token")), nil
}
