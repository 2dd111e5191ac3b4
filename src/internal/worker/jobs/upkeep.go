package jobs

import (
	"errors"
	"fmt"
	"os"
	"time"

	"carryover/src/internal/agent"
	"carryover/src/internal/curate"
	"carryover/src/internal/curate/guard"
	"carryover/src/internal/project/datadir"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/embed"
	"carryover/src/internal/search/passages"
	"carryover/src/internal/store"
)

const (
	// ledgerAge is how long the details of an injection are kept; totals stay.
	ledgerAge = 30 * 24 * time.Hour
	// Up to smallDatabase, every upkeep copies the whole database. Beyond it one an hour does, and the others add the new records.
	smallDatabase = 32 << 20
)

// Upkeep bounds what grows, indexes passages, marks what has gone stale and makes the backups.
func Upkeep(w *workspace.Workspace) error {
	datadir.Sweep(w.Env, ledgerAge)
	if err := errors.Join(curate.PassOn(w), guard.BackUp(w.Env)); err != nil { // the backup matters more
		w.Log.Warn("personal memories or guards could not be brought up to date", "error", err)
	}
	if err := keepUp(w, &w.Own); err != nil {
		return err
	}
	return keepUp(w, &w.Personal)
}

func keepUp(w *workspace.Workspace, d *workspace.Files) error {
	st, err := w.Open(d, false)
	if st == nil {
		return err
	}
	if d == &w.Own {
		if err := prune(w, st); err != nil {
			return fmt.Errorf("drop what is old or gone: %w", err)
		}
		if err := errors.Join(passages.Update(w), embed.Later(w)); err != nil { // the backup matters more
			w.Log.Warn("the latest passages could not be indexed", "error", err)
		}
	}
	if err := st.PruneLedger(w.Env.Now().Add(-ledgerAge)); err != nil {
		return fmt.Errorf("prune the ledger: %w", err)
	}
	last, err := os.Stat(d.Backup)
	recent := err == nil && last.Size() > smallDatabase && w.Env.Now().Sub(last.ModTime()) < time.Hour
	if err := curate.FinishForgetting(st, recent); err != nil {
		return fmt.Errorf("scrub what was forgotten: %w", err)
	}
	if recent && st.CatchUp(d.Backup, w.Pace.Wait()) == nil {
		return nil
	}
	if err := st.Tidy(); err != nil {
		return fmt.Errorf("merge the index: %w", err)
	}
	return st.BackUp(d.Backup)
}

func prune(w *workspace.Workspace, st *store.Store) error {
	days := w.Settings.EpisodeDays
	if days > 0 && w.Settings.Broken == nil {
		if _, err := st.DropEpisodes(w.Env.Now().AddDate(0, 0, -min(days, 36500))); err != nil {
			return err
		}
	}
	cursors, err := st.Unwatched()
	for _, c := range cursors {
		if err == nil && !agent.Exists(c.Path) { // the client deletes old transcripts
			err = st.DropCursor(c.Path)
		}
	}
	curate.CheckCode(w)
	return err
}
