package organize

import (
	"errors"
	"fmt"

	"carryover/src/internal/project"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/record"
	"carryover/src/internal/store"
	"carryover/src/internal/worker/queue"
)

// Remove deletes a project with its memory and backup. Its folders are not touched, and what it had forgotten stays forgotten.
func Remove(w *workspace.Workspace) Plan {
	remove := func() error {
		queue.Cancel(w.Env, func(job queue.Job) bool { return job.Project == w.Project.ID })
		forgets, err := forgetsOf(w)
		if err != nil {
			w.Warnf("what project %s had forgotten cannot be read, so its transcripts can teach that again: %v", w.Project.Name, err)
		}
		if err := deleteFiles(w); err != nil {
			return err
		}
		if err := w.Registry.Remove(w.Project); err != nil {
			return err
		}
		return bequeath(w, forgets)
	}
	return Plan{
		What:  fmt.Sprintf("delete project %s and its backup", describe(w)),
		Apply: func() error { return withoutWorkers(w, remove) },
	}
}

func forgetsOf(w *workspace.Workspace) ([]record.Record, error) {
	st, err := w.Open(&w.Own, false)
	if st == nil {
		return nil, err
	}
	tombstones, err := st.Tombstones()
	forgets, _ := record.OfTombstones(tombstones)
	return forgets, err
}

// bequeath leaves the forgets as the backup of each project that may take a removed one's place, which so begins with them.
func bequeath(removed *workspace.Workspace, forgets []record.Record) error {
	if len(forgets) == 0 {
		return nil
	}
	left := project.Load(removed.Env)
	heirs := []project.Project{removed.Project}
	for _, dir := range removed.Registry.Folders(removed.Project) {
		heirs = append(heirs, left.At(project.Locate(dir)))
	}
	for _, heir := range heirs {
		if left.Known(heir) {
			continue
		}
		st, err := store.Open(heir.Backup(removed.Env), store.Options{Create: true, Wait: removed.Pace.Wait()})
		if err == nil {
			err = errors.Join(st.Write(func(tx *store.Tx) error {
				_, err := tx.Union(forgets)
				return err
			}), st.Close())
		}
		if err != nil {
			return fmt.Errorf("keep what project %s had forgotten: %w", removed.Project.Name, err)
		}
	}
	return nil
}
