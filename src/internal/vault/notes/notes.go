// Package notes connects a workspace to the vault: its index, graph and journal.
package notes

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
	"carryover/src/internal/store/sqlite"
	"carryover/src/internal/vault"
	"carryover/src/internal/vault/graph"
	"carryover/src/internal/worker/queue"
)

// GraphJob is one job for a vault, whichever project asks.
func GraphJob(w *workspace.Workspace) queue.Job {
	job := w.Job(queue.JobGraph)
	job.Key = w.Settings.Vault.Path
	return job
}

// IndexOptions say how to open the index at a pace.
func IndexOptions(pace workspace.Pace) sqlite.Options {
	return sqlite.Options{Wait: pace.Wait(), ShortLived: pace == workspace.InHook}
}

// readIndex runs fn on a vault's index as it stands.
func readIndex(pace workspace.Pace, v vault.Vault, fn func(*graph.Index) error) error {
	x, err := graph.Open(v, IndexOptions(pace))
	if err != nil {
		return err
	}
	return errors.Join(fn(x), x.Close())
}

// WithNotes runs fn on the vault's index as it stands, if there is one. The
// index is derived, so trouble with it never fails what asked.
func WithNotes(w *workspace.Workspace, fn func(*graph.Index) error) {
	v, err := FindVault(w)
	if err != nil {
		return
	}
	err = readIndex(w.Pace, v, fn)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		w.Warnf("the vault's notes are left out: %s; `carryover graph build` mends its index", workspace.Explain(err))
	}
}

// NoteByID finds a vault note by its id.
func NoteByID(w *workspace.Workspace, id string) (m memory.Memory, found bool) {
	if strings.HasPrefix(id, graph.NoteIDPrefix) {
		WithNotes(w, func(x *graph.Index) (err error) {
			m, err = x.Note(id)
			found = err == nil
			return err
		})
	}
	return m, found
}

// NotAMemory explains an id that no store has, if it is a note's.
func NotAMemory(w *workspace.Workspace, id string) error {
	note, found := NoteByID(w, id)
	if found {
		return fmt.Errorf("%w: %s is a note in the vault; edit or delete its file, %s", store.ErrRefused, id, note.Files[0])
	}
	return nil
}

// RefreshNotes brings the vault's index up to date before a search, if it is due.
func RefreshNotes(w *workspace.Workspace) {
	v, err := FindVault(w)
	if err != nil || !graph.Brief(v, w.Env.Now()).RefreshDue {
		return
	}
	if err := RefreshGraph(context.Background(), w); err != nil {
		w.Warnf("the vault's notes may be out of date: %s", workspace.Explain(err))
	}
}
