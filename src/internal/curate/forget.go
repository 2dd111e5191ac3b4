package curate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/passages"
	"carryover/src/internal/store"
	"carryover/src/internal/worker/queue"
)

// unscrubbed is set from a deletion until its bytes are gone too, so that
// upkeep finishes what a crash or a lock interrupted.
const unscrubbed = "unscrubbed"

// Forget removes memories for good. If any id is unknown, none is removed.
func Forget(w *workspace.Workspace, ids []string) (int, error) {
	found, err := Find(w, ids)
	if err != nil {
		return 0, err
	}
	gone := map[bool][]store.Row{} // by scope, in each of their wordings
	for global, rows := range rowsByScope(found) {
		gone[global], err = erase(w, global, func(tx *store.Tx) ([]store.Row, error) { return tx.Forget(rows) })
		if err != nil {
			return 0, err
		}
	}
	nameCopies(w, slices.Concat(gone[false], gone[true]))
	return len(found), forgetInProjects(w, gone[true])
}

// forgetInProjects removes the echoes of personal memories from every project, with one open at a time.
func forgetInProjects(w *workspace.Workspace, personal []store.Row) error {
	if len(personal) == 0 {
		return nil
	}
	var failures []error
	for _, p := range w.Registry.All() {
		other := w.Other(p)
		err := errors.Join(eraseEchoes(other, personal), other.Close())
		if err != nil {
			failures = append(failures, fmt.Errorf("it is forgotten, but project %s may still repeat its words: %w", p.Name, err))
		}
	}
	return errors.Join(failures...)
}

func eraseEchoes(w *workspace.Workspace, rows []store.Row) error {
	st, err := w.Open(&w.Own, false)
	if st == nil {
		return err
	}
	passages.CatchUp(w)
	echoed, err := st.WouldChange(func(tx *store.Tx) error { return errors.Join(tx.ForgetMoved(rows), ForgetEchoes(tx, rows)) })
	if err != nil || !echoed {
		return err
	}
	_, err = erase(w, false, func(tx *store.Tx) ([]store.Row, error) { return rows, tx.ForgetMoved(rows) })
	return err
}

// ForgetSession removes all that only one session taught, also where that has become personal, and learns no more from it.
func ForgetSession(w *workspace.Workspace, sessionID string) (int, error) {
	inProject, projectErr := knowsSession(w, &w.Own, sessionID)
	inPersonal, personalErr := knowsSession(w, &w.Personal, sessionID)
	if err := cmp.Or(projectErr, personalErr); err != nil {
		return 0, err
	}
	if !inProject && !inPersonal {
		return 0, fmt.Errorf("%w: project %s knows no session %q; `carryover list --json` shows session ids",
			store.ErrNotFound, w.Project.Name, sessionID)
	}
	queue.Cancel(w.Env, func(job queue.Job) bool { return job.Session == sessionID && job.Kind == queue.JobStep })
	forget := func(tx *store.Tx) ([]store.Row, error) { return tx.ForgetSession(sessionID) }
	gone, err := erase(w, false, forget) // even if the project has yet to hear of it from another machine
	if err == nil && inPersonal {
		var personal []store.Row
		personal, err = erase(w, true, forget)
		gone = append(gone, personal...)
		err = errors.Join(err, forgetInProjects(w, personal))
	}
	nameCopies(w, gone, sessionID)
	return len(slices.CompactFunc(gone, func(a, b store.Row) bool { return a.ID == b.ID })), err
}

func knowsSession(w *workspace.Workspace, d *workspace.Files, sessionID string) (bool, error) {
	st, err := w.Open(d, false)
	if st == nil {
		return false, err
	}
	return st.KnowsSession(sessionID)
}

// ForgetAll empties the project's memory, or with global the personal one.
func ForgetAll(w *workspace.Workspace, global bool) (int, error) {
	st, err := w.Open(w.Database(global), false)
	if st == nil {
		return 0, err
	}
	shared := sharedFiles(w, func(id string) bool {
		_, err := st.Get(id)
		return err == nil
	})
	entries, err := st.List(store.Filter{Kinds: memory.EntryKinds}, 0, 0)
	if err != nil {
		return 0, fmt.Errorf("list the entries: %w", err)
	}
	instructions := instructionsWith(w, entries)
	sessions, err := st.SessionIDs()
	if err != nil {
		return 0, fmt.Errorf("list the sessions: %w", err)
	}
	if global {
		// First, since afterwards there are no words left to look for.
		err := st.EachPage(func(rows []store.Row) error { return forgetInProjects(w, rows) })
		if err != nil {
			w.Warnf("%v", err)
		}
	}
	forgotten := 0
	_, err = erase(w, global, func(tx *store.Tx) ([]store.Row, error) {
		forgotten, err = tx.ForgetAll()
		return nil, err
	})
	if err != nil {
		return 0, err
	}
	nameInstructions(w, instructions)
	nameFiles(w, shared, sessions)
	return forgotten, nil
}

// erase runs a deletion in the project's store, or with global the personal one. It returns the memories that
// the deletion forgot, and leaves no trace of those or of their echoes.
// The backup is out of reach meanwhile, so no crash can leave one that still has them.
func erase(w *workspace.Workspace, global bool, deletion func(*store.Tx) ([]store.Row, error)) (gone []store.Row, err error) {
	if _, err := w.Target(global); err != nil {
		return nil, err
	}
	w.QueueUpkeep()
	w.QueueSync()
	if !global {
		passages.CatchUp(w) // the passages that repeat a memory are found by the index
	}
	d := w.Database(global)
	echoes := func(tx *store.Tx) error { return ForgetEchoes(tx, gone) }
	amended := false
	err = store.WithoutBackup(d.Backup, w.Pace.Wait(), func(hidden string) (keep bool, err error) {
		err = d.Store.Write(func(tx *store.Tx) error {
			gone, err = deletion(tx)
			if err == nil {
				err = echoes(tx)
			}
			if err != nil {
				return err
			}
			return tx.SetFact(unscrubbed, "1")
		})
		if err == nil && len(gone) > 0 && d.Large() {
			amended = d.Store.AmendBackup(hidden, echoes) == nil // or else it is made anew
		}
		return amended || err != nil, err
	})
	if err != nil {
		return gone, err
	}
	dropIdleGuards(w)
	if err := FinishForgetting(d.Store, amended); err != nil {
		return gone, fmt.Errorf("it is forgotten, but its bytes may still be in %s (%w); `carryover compress` tries again", d.Path, err)
	}
	for _, aside := range d.DamagedFiles() {
		w.Warnf("%s, a damaged database that was set aside, may still hold it; delete that file if you no longer need it", aside)
	}
	if amended {
		return gone, nil
	}
	if err := d.Store.BackUp(d.Backup); err != nil {
		w.Warnf("the backup could not be made anew: %s", workspace.Explain(err))
	}
	return gone, nil
}

// FinishForgetting scrubs the bytes of what was forgotten out of a store, unless that has been done.
// With inPlace it leaves writing the file anew to a later call, which does that for any number of forgets at once.
func FinishForgetting(st *store.Store, inPlace bool) error {
	scrub, done := st.Scrub, ""
	if inPlace {
		scrub, done = st.ScrubInPlace, "scrubbed in place"
	}
	state, err := st.Fact(unscrubbed)
	if err != nil || state == "" || state == done {
		return err
	}
	if err := scrub(); err != nil {
		return err
	}
	return st.SetFact(unscrubbed, done)
}
