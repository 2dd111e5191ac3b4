package workspace

import (
	"errors"

	"carryover/src/internal/store"
	"carryover/src/internal/store/sqlite"
	"carryover/src/internal/worker/queue"
)

// maxHookBytes is the largest database that a hook restores, copies, checks or migrates itself.
const maxHookBytes = 16 << 20

// ErrDeferred says that a hook left something to the worker and cannot go on without it.
var ErrDeferred = errors.New("left to the worker")

// Mending runs an operation, and once more after mending if it met damage.
func (w *Workspace) Mending(operation func() error) error {
	err := operation()
	if sqlite.Damaged(err) && w.Mend() == nil {
		return operation()
	}
	return err
}

// Mend checks both stores from end to end, and mends those that are damaged,
// missing or of an older schema.
func (w *Workspace) Mend() error {
	_ = w.Close() // closing a damaged store can fail too
	if err := errors.Join(w.mend(&w.Own), w.mend(&w.Personal)); err != nil {
		return err
	}
	_, err := w.Stores()
	return err
}

// shareWithWorker queues the mending in a hook, which may run out of time on a slow disk. It fails if the hook should not even try.
func (w *Workspace) shareWithWorker(bytes int64) error {
	if w.Pace != InHook {
		return nil
	}
	err := w.Later(w.Job(queue.JobMend))
	if bytes > maxHookBytes {
		return errors.Join(ErrDeferred, err)
	}
	return nil
}

// mend sets a damaged database aside, and restores a missing one from its backup.
func (w *Workspace) mend(d *Files) error {
	const (
		backupInUse = "Its last backup is in use"
		noBackup    = "There was no backup to use, so memory starts anew"
	)
	bytes := max(FileSize(d.Path), FileSize(d.Backup))
	if bytes < 0 {
		return nil
	}
	if err := w.shareWithWorker(bytes); err != nil {
		return err
	}
	aside, err := store.SetAside(d.Path, w.Pace.Wait(), w.Env.Now())
	if err != nil {
		return err
	}
	if aside != "" {
		outcome := backupInUse
		if FileSize(d.Backup) < 0 {
			outcome = noBackup
		}
		w.reportDamage("a damaged database was set aside as " + aside + ". " + outcome)
	}
	// If another process has only just set it aside, an empty one must not take the backup's place.
	if FileSize(d.Path) >= 0 {
		return nil
	}
	aside, err = store.SetAside(d.Backup, w.Pace.Wait(), w.Env.Now())
	if err != nil {
		return err
	}
	if aside != "" {
		w.reportDamage("the database was lost, and its damaged backup was set aside as " + aside + ". " + noBackup)
	}
	restored, err := store.Restore(d.Path, d.Backup, w.Pace.Wait())
	if restored {
		w.Log.Info("restored from the backup", "database", d.Path)
	}
	return err
}

// reportDamage tells the user each time, even if they have heard of earlier damage.
func (w *Workspace) reportDamage(what string) {
	w.Log.Resolve(AreaDamage, w.Project.ID)
	w.Notify(AreaDamage, what+"; `carryover import` learns again from the transcripts that are left.")
}

// DamagedFiles lists the files of a database and its backup that were set aside.
func (d *Files) DamagedFiles() []string {
	return append(sqlite.SetAsideFiles(d.Path), sqlite.SetAsideFiles(d.Backup)...)
}
