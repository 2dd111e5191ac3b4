package ops

import (
	"errors"
	"os"
	"time"

	"carryover/src/internal/store"
	"carryover/src/internal/worker"
)

const (
	// ledgerAge is how long the details of an injection are kept; totals stay.
	ledgerAge = 30 * 24 * time.Hour
	// Up to smallDatabase, every upkeep makes a backup; beyond it, one an hour does.
	smallDatabase = 32 << 20
	// Up to promptBackup, a backup is quick enough for a command to wait for it.
	promptBackup = 4 << 20
)

// changed backs up what somebody has just saved or corrected, which no
// transcript could bring back. A hook leaves that to the session's end.
func (w *Workspace) changed() {
	w.queueUpkeep()
	for _, d := range []*database{&w.own, &w.personal} {
		var err error
		switch {
		case d.store == nil || w.pace == Hurried:
		case size(d.path)+size(d.path+"-wal") > promptBackup:
			err = worker.Start(w.Env, JobUpkeep.lane())
		default:
			err = d.store.BackUp(d.backup)
		}
		if err != nil { // upkeep tries again, and reports it
			w.Log.Warn("the backup waits for the worker", "error", err)
		}
	}
}

// queueUpkeep asks for a backup and embeddings, for when the worker next runs.
func (w *Workspace) queueUpkeep() {
	if err := worker.Enqueue(w.Env, w.Job(JobUpkeep)); err != nil {
		w.Log.Warn("the backup could not be queued", "error", err)
	}
	w.QueueEmbedding()
}

// Upkeep bounds what grows, marks what has gone stale and makes the backups.
func (w *Workspace) Upkeep() error {
	w.sweep()
	for _, d := range []*database{&w.own, &w.personal} {
		st, err := w.open(d, false)
		if st == nil && err == nil {
			continue
		}
		if err == nil && d == &w.own {
			err = w.prune(st)
		}
		if err == nil {
			err = errors.Join(st.PruneLedger(w.Env.Now().Add(-ledgerAge)), w.finishForgetting(d))
		}
		if err != nil {
			return err
		}
		if last, err := os.Stat(d.backup); err == nil && last.Size() > smallDatabase && w.Env.Now().Sub(last.ModTime()) < time.Hour {
			continue
		}
		if err := st.Tidy(); err != nil {
			return err
		}
		if err := st.BackUp(d.backup); err != nil {
			return err
		}
	}
	return nil
}

func (w *Workspace) prune(st *store.Store) error {
	if days := w.Settings.EpisodeDays; days > 0 && w.Settings.Broken == nil {
		if _, err := st.DropEpisodes(w.Env.Now().AddDate(0, 0, -min(days, 36500))); err != nil {
			return err
		}
	}
	cursors, err := st.Unwatched()
	for _, c := range cursors {
		if err == nil && size(c.Path) < 0 { // the client deletes old transcripts
			err = st.DropCursor(c.Path)
		}
	}
	return errors.Join(err, w.CheckFiles())
}
