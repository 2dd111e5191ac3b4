package curate

import (
	"errors"
	"fmt"
	"slices"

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

// CheckSummary takes what no turn bears out from a summary that has arrived, if something of its session was forgotten.
// The machine that wrote it may not have known of the forget, and may never sync again.
func CheckSummary(w *workspace.Workspace, st *store.Store, sessionID string) error {
	corrections, err := st.Corrections(sessionID)
	if err != nil || len(corrections) == 0 {
		return err
	}
	rows, err := st.HistoryWith(sessionID, nil)
	at := slices.IndexFunc(rows, func(r store.Row) bool { return r.ID == session.SummaryID(sessionID) && !r.Edited })
	if err != nil || at < 0 {
		return err
	}
	var episodes []string
	for _, row := range rows {
		if row.Kind == memory.Episode {
			episodes = append(episodes, row.Text)
		}
	}
	left := rows[at].Account().WithOnlyTurns(episodes)
	if left.String() == rows[at].Text {
		return nil
	}
	_, err = erase(w, false, func(tx *store.Tx) ([]store.Row, error) { return nil, cutSummary(tx, rows[at], left) })
	return err
}
