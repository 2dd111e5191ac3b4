package curate

import (
	"errors"
	"fmt"

	"carryover/src/internal/evidence/learn"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/record"
	"carryover/src/internal/session"
	"carryover/src/internal/store"
)

// Unite takes records from elsewhere into the project's store, or with global the personal one.
// A forget among them does here all that it did where it was made.
func Unite(w *workspace.Workspace, global bool, records []record.Record) (store.United, error) {
	united, err := unite(w, global, records)
	if err != nil || united.Records == 0 {
		return united, err
	}
	return united, PassOn(w)
}

func unite(w *workspace.Workspace, global bool, records []record.Record) (united store.United, err error) {
	if len(records) == 0 {
		return united, nil
	}
	st, err := w.Target(global)
	if err != nil {
		return united, err
	}
	union := func(tx *store.Tx) error {
		united, err = tx.Union(records)
		if err != nil {
			return err
		}
		corrected, err := correctSessions(tx, united.Blanked)
		united.Erased = united.Erased || corrected
		return err
	}
	// Most unions erase nothing, and leave the backup alone.
	erases := errors.New("it erases something")
	err = st.Write(func(tx *store.Tx) error {
		if err := union(tx); err != nil || !united.Erased {
			return err
		}
		return erases
	})
	if !errors.Is(err, erases) {
		return united, err
	}
	_, err = erase(w, global, func(tx *store.Tx) ([]store.Row, error) {
		err := union(tx)
		return united.Forgotten, err
	})
	if err != nil || !global {
		return united, err
	}
	return united, forgetInProjects(w, united.Forgotten)
}

// correctSessions takes what was forgotten elsewhere out of the state of sessions, and reports whether any was recorded here.
func correctSessions(tx *store.Tx, ids []string) (corrected bool, err error) {
	for _, id := range ids {
		var s session.Session
		known, err := tx.LoadSession(id, &s)
		if err != nil {
			return false, err
		}
		if !known {
			continue
		}
		corrected = true
		if err := learn.KeepCorrections(tx.Store, &s); err != nil {
			return false, err
		}
		if err := tx.SaveSession(id, &s); err != nil {
			return false, fmt.Errorf("correct session %s: %w", id, err)
		}
	}
	return corrected, nil
}

// CheckSummary takes the quotes that no turn bears out from a summary which still begins with a forgotten turn.
// The machine that wrote it did not know of the forget, and may never sync again.
func CheckSummary(w *workspace.Workspace, st *store.Store, sessionID string) error {
	summary, err := st.Get(session.SummaryID(sessionID))
	if errors.Is(err, store.ErrNotFound) || summary.Edited {
		return nil
	}
	if err != nil {
		return err
	}
	forgotten, err := st.WasForgotten(session.EpisodeID(summary.Evidence.MessageID))
	if err != nil || !forgotten {
		return err
	}
	turns, err := st.List(store.Filter{Session: sessionID, Kinds: []memory.Kind{memory.Episode}}, 0, 0)
	var episodes []string
	for _, turn := range turns {
		episodes = append(episodes, turn.Text)
	}
	left := summary.Account().WithOnlyTurns(episodes)
	if err != nil || left.String() == summary.Text {
		return err
	}
	_, err = erase(w, false, func(tx *store.Tx) ([]store.Row, error) { return nil, cutSummary(tx, summary, left) })
	return err
}
