package curate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"carryover/src/internal/learn/rules"
	"carryover/src/internal/notes"
	"carryover/src/internal/queue"
	"carryover/src/internal/store"
	"carryover/src/internal/workspace"
)

// unscrubbed is set from a deletion until its bytes are gone too, so that
// upkeep finishes what a crash or a lock interrupted.
const unscrubbed = "unscrubbed"

// Forget removes memories for good. If any id is unknown, none is removed.
func Forget(w *workspace.Workspace, ids []string) (int, error) {
	byScope := map[bool][]store.Row{}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		row, _, err := find(w, id)
		if err != nil {
			return 0, err
		}
		byScope[row.Global] = append(byScope[row.Global], row)
	}
	for global, rows := range byScope {
		d := w.Database(global)
		if err := erase(w, d, func(tx *store.Tx) error { return forgetRows(w, tx, rows) }); err != nil {
			return 0, err
		}
	}
	rows := slices.Concat(byScope[true], byScope[false])
	nameCopies(w, rows)
	return len(rows), nil
}

// nameCopies names the user's own files that may still hold what was forgotten.
func nameCopies(w *workspace.Workspace, rows []store.Row, sessions ...string) {
	for _, file := range sharedFiles(w, rows...) {
		w.Warnf("%s is still in the repository, for your teammates; delete it there too if it is wrong", file)
	}
	for _, row := range rows {
		sessions = append(sessions, row.SessionID)
	}
	if v, err := notes.FindVault(w); err == nil {
		for _, file := range v.Accounts(sessions) {
			w.Warnf("%s still tells of a session that this came from; the journal is never rewritten, so edit it yourself", file)
		}
	}
}

// ForgetSession removes all that a session taught, and learns no more from it.
func ForgetSession(w *workspace.Workspace, session string) (forgotten int, err error) {
	unknown := fmt.Errorf("%w: project %s knows no session %q; `carryover list --json` shows session ids", store.ErrNotFound, w.Project.Name, session)
	st, err := w.Store()
	if st == nil {
		return 0, cmp.Or(err, unknown)
	}
	rows, err := st.List(store.Filter{Session: session}, 0, 0)
	if err != nil {
		return 0, err
	}
	if known, err := st.LoadSession(session, new(rules.Session)); err != nil || !known && len(rows) == 0 {
		return 0, cmp.Or(err, unknown)
	}
	queue.Cancel(w.Env, func(job queue.Job) bool { return job.Session == session && queue.Kind(job.Kind) == queue.JobStep })
	err = erase(w, &w.Own, func(tx *store.Tx) error {
		if err := tx.ForgetSession(session); err != nil {
			return err
		}
		return forgetRows(w, tx, rows)
	})
	if err == nil {
		nameCopies(w, rows, session)
	}
	return len(rows), err
}

// ForgetAll empties the project's memory, or with global the personal one.
func ForgetAll(w *workspace.Workspace, global bool) (forgotten int, err error) {
	d := w.Database(global)
	st, err := w.Open(d, false)
	if st == nil {
		return 0, err
	}
	var rows []store.Row
	err = erase(w, d, func(tx *store.Tx) (err error) {
		rows, err = st.List(store.Filter{}, 0, 0)
		if err == nil {
			_, err = tx.ForgetAll()
		}
		return err
	})
	if err == nil {
		nameCopies(w, rows)
	}
	return len(rows), err
}

// erase runs a deletion and leaves no trace of what it deleted. The backup
// goes first and is made anew last, so no crash can leave one that still has it.
func erase(w *workspace.Workspace, d *workspace.Files, deletion func(*store.Tx) error) error {
	w.QueueUpkeep()
	err := store.WithoutBackup(d.Backup, w.Pace.Wait(), func() error {
		return d.Store.Write(func(tx *store.Tx) error { return errors.Join(deletion(tx), d.Store.SetFact(unscrubbed, "1")) })
	})
	if err != nil {
		return err
	}
	if err := FinishForgetting(w, d); err != nil {
		return fmt.Errorf("it is forgotten, but its bytes may still be in %s (%w); `carryover compress` tries again", d.Path, err)
	}
	for _, aside := range d.DamagedFiles() {
		w.Warnf("%s, a damaged database that was set aside, may still hold it; delete that file if you no longer need it", aside)
	}
	if err := d.Store.BackUp(d.Backup); err != nil {
		w.Warnf("the backup could not be made anew: %s", workspace.Explain(err))
	}
	return nil
}

func FinishForgetting(w *workspace.Workspace, d *workspace.Files) error {
	if pending, err := d.Store.Fact(unscrubbed); err != nil || pending == "" {
		return err
	}
	if err := d.Store.Scrub(); err != nil {
		return err
	}
	return d.Store.SetFact(unscrubbed, "")
}

func forgetRows(w *workspace.Workspace, st *store.Tx, rows []store.Row) error {
	if err := st.Forget(rows); err != nil {
		return err
	}
	ids := map[string]bool{}
	for _, row := range rows {
		ids[row.ID] = true
		if err := forgetEchoes(w, st, row.Memory); err != nil {
			return err
		}
	}
	return st.ForgetInjections(ids)
}
