package jobs

import (
	"errors"
	"os"
	"time"

	"carryover/src/internal/curate"
	"carryover/src/internal/datadir"
	"carryover/src/internal/stale"
	"carryover/src/internal/store"
	"carryover/src/internal/workspace"
)

const (
	// ledgerAge is how long the details of an injection are kept; totals stay.
	ledgerAge = 30 * 24 * time.Hour
	// Up to smallDatabase, every upkeep makes a backup; beyond it, one an hour does.
	smallDatabase = 32 << 20
)

// Upkeep bounds what grows, marks what has gone stale and makes the backups.
func Upkeep(w *workspace.Workspace) error {
	datadir.Sweep(w.Env, ledgerAge)
	for _, d := range []*workspace.Files{&w.Own, &w.Personal} {
		st, err := w.Open(d, false)
		if st == nil && err == nil {
			continue
		}
		if err == nil && d == &w.Own {
			err = prune(w, st)
		}
		if err == nil {
			err = errors.Join(st.PruneLedger(w.Env.Now().Add(-ledgerAge)), curate.FinishForgetting(st))
		}
		if err != nil {
			return err
		}
		if last, err := os.Stat(d.Backup); err == nil && last.Size() > smallDatabase && w.Env.Now().Sub(last.ModTime()) < time.Hour {
			continue
		}
		if err := st.Tidy(); err != nil {
			return err
		}
		if err := st.BackUp(d.Backup); err != nil {
			return err
		}
	}
	return nil
}

func prune(w *workspace.Workspace, st *store.Store) error {
	if days := w.Settings.EpisodeDays; days > 0 && w.Settings.Broken == nil {
		if _, err := st.DropEpisodes(w.Env.Now().AddDate(0, 0, -min(days, 36500))); err != nil {
			return err
		}
	}
	cursors, err := st.Unwatched()
	for _, c := range cursors {
		if err == nil && workspace.FileSize(c.Path) < 0 { // the client deletes old transcripts
			err = st.DropCursor(c.Path)
		}
	}
	return errors.Join(err, stale.CheckFiles(w))
}
