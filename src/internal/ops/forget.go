package ops

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"carryover/src/internal/distill"
	"carryover/src/internal/store"
	"carryover/src/internal/worker"
)

// unscrubbed is set from a deletion until its bytes are gone too, so that
// upkeep finishes what a crash or a lock interrupted.
const unscrubbed = "unscrubbed"

// Forget removes memories for good. If any id is unknown, none is removed.
func (w *Workspace) Forget(ids []string) (int, error) {
	byScope := map[bool][]store.Row{}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		row, _, err := w.find(id)
		if err != nil {
			return 0, err
		}
		byScope[row.Global] = append(byScope[row.Global], row)
	}
	for global, rows := range byScope {
		d := w.database(global)
		if err := w.erase(d, func() error { return w.forgetRows(d.store, rows) }); err != nil {
			return 0, err
		}
	}
	rows := slices.Concat(byScope[true], byScope[false])
	w.nameCopies(rows)
	return len(rows), nil
}

// nameCopies names the user's own files that may still hold what was forgotten.
func (w *Workspace) nameCopies(rows []store.Row, sessions ...string) {
	for _, file := range w.sharedFiles(rows...) {
		w.warn("%s is still in the repository, for your teammates; delete it there too if it is wrong", file)
	}
	for _, row := range rows {
		sessions = append(sessions, row.SessionID)
	}
	if v, err := w.Vault(); err == nil {
		for _, file := range v.Accounts(sessions) {
			w.warn("%s still tells of a session that this came from; the journal is never rewritten, so edit it yourself", file)
		}
	}
}

func (w *Workspace) database(global bool) *database {
	if global {
		return &w.personal
	}
	return &w.own
}

// ForgetSession removes all that a session taught, and learns no more from it.
func (w *Workspace) ForgetSession(session string) (forgotten int, err error) {
	unknown := fmt.Errorf("%w: project %s knows no session %q; `carryover list --json` shows session ids", store.ErrNotFound, w.Project.Name, session)
	st, err := w.Store()
	if st == nil {
		return 0, cmp.Or(err, unknown)
	}
	rows, err := st.List(store.Filter{Session: session}, 0, 0)
	if err != nil {
		return 0, err
	}
	if known, err := st.LoadSession(session, new(distill.Session)); err != nil || !known && len(rows) == 0 {
		return 0, cmp.Or(err, unknown)
	}
	worker.Cancel(w.Env, func(job worker.Job) bool { return job.Session == session && JobKind(job.Kind) == JobStep })
	err = w.erase(&w.own, func() error {
		if err := st.ForgetSession(session); err != nil {
			return err
		}
		return w.forgetRows(st, rows)
	})
	if err == nil {
		w.nameCopies(rows, session)
	}
	return len(rows), err
}

// ForgetAll empties the project's memory, or with global the personal one.
func (w *Workspace) ForgetAll(global bool) (forgotten int, err error) {
	d := w.database(global)
	st, err := w.open(d, false)
	if st == nil {
		return 0, err
	}
	var rows []store.Row
	err = w.erase(d, func() (err error) {
		rows, err = st.List(store.Filter{}, 0, 0)
		return errors.Join(err, st.Forget(rows), st.ForgetSessions())
	})
	if err == nil {
		w.nameCopies(rows)
	}
	return len(rows), err
}

// erase runs a deletion and leaves no trace of what it deleted. The backup
// goes first and is made anew last, so no crash can leave one that still has it.
func (w *Workspace) erase(d *database, deletion func() error) error {
	w.queueUpkeep()
	err := store.WithoutBackup(d.backup, w.pace.wait(), func() error {
		return d.store.Write(func() error { return errors.Join(deletion(), d.store.SetFact(unscrubbed, "1")) })
	})
	if err != nil {
		return err
	}
	if err := w.finishForgetting(d); err != nil {
		return fmt.Errorf("it is forgotten, but its bytes may still be in %s (%w); `carryover compress` tries again", d.path, err)
	}
	for _, aside := range d.damagedFiles() {
		w.warn("%s, a damaged database that was set aside, may still hold it; delete that file if you no longer need it", aside)
	}
	if err := d.store.BackUp(d.backup); err != nil {
		w.warn("the backup could not be made anew: %s", Explain(err))
	}
	return nil
}

func (w *Workspace) finishForgetting(d *database) error {
	if pending, err := d.store.Fact(unscrubbed); err != nil || pending == "" {
		return err
	}
	if err := d.store.Scrub(); err != nil {
		return err
	}
	return d.store.SetFact(unscrubbed, "")
}

func (w *Workspace) forgetRows(st *store.Store, rows []store.Row) error {
	if err := st.Forget(rows); err != nil {
		return err
	}
	ids := map[string]bool{}
	for _, row := range rows {
		ids[row.ID] = true
		if err := w.forgetEchoes(st, row.Memory); err != nil {
			return err
		}
	}
	return st.ForgetInjections(ids)
}
