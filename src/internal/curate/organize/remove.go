package organize

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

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
		left, err := legacyOf(w)
		if err != nil {
			w.Warnf("what project %s had forgotten cannot be read, so its transcripts can teach that again: %v", w.Project.Name, err)
		}
		if err := deleteFiles(w); err != nil {
			return err
		}
		if err := w.Registry.Remove(w.Project); err != nil {
			return err
		}
		return left.bequeath(w)
	}
	return Plan{
		What:  fmt.Sprintf("delete project %s and its backup", describe(w)),
		Apply: func() error { return withoutWorkers(w, remove) },
	}
}

// legacy is what outlasts a project. It has none of its text.
type legacy struct {
	forgets []record.Record
	// batches are the project's on the remote, off which a later forget still has to be taken.
	batches []store.Batch
}

func legacyOf(w *workspace.Workspace) (l legacy, err error) {
	st, err := w.Open(&w.Own, false)
	if st == nil {
		return l, err
	}
	tombstones, err := st.Tombstones()
	if err != nil {
		return l, err
	}
	l.forgets, _ = record.OfTombstones(tombstones)
	l.batches, err = st.AllBatches()
	return l, err
}

// bequeath leaves the legacy as the backup of each project that may take a removed one's place, which so begins with it.
func (l legacy) bequeath(removed *workspace.Workspace) error {
	registry := project.Load(removed.Env)
	heirs := []project.Project{removed.Project}
	for _, dir := range removed.Registry.Folders(removed.Project) {
		heirs = append(heirs, registry.At(project.Locate(dir)))
	}
	for _, heir := range heirs {
		share := l
		// An heir reads its own space anew.
		share.batches = slices.DeleteFunc(slices.Clone(l.batches), func(b store.Batch) bool { return b.Space == registry.Key(heir) })
		if registry.Known(heir) || len(share.forgets)+len(share.batches) == 0 {
			continue
		}
		st, err := store.Open(heir.Backup(removed.Env), store.Options{Create: true, Wait: removed.Pace.Wait()})
		if err == nil {
			err = errors.Join(st.Write(share.write), st.Close())
		}
		if err != nil {
			return fmt.Errorf("keep what project %s had forgotten: %w", removed.Project.Name, err)
		}
	}
	return nil
}

func (l legacy) write(tx *store.Tx) error {
	for _, b := range l.batches {
		unknown := []store.Copy{{Skipped: true}} // so it is looked into at the next forget, or read if its space is synced
		if err := cmp.Or(tx.SaveBatch(b.Space, b.Name, unknown), tx.KeepSpace(b.Space)); err != nil {
			return err
		}
	}
	_, err := tx.Union(l.forgets)
	return err
}
