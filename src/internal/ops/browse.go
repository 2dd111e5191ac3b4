package ops

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"carryover/src/internal/graph"
	"carryover/src/internal/store/sqlite"
)

// ErrNoGraph says that the vault's graph has to be built before it can be read.
var ErrNoGraph = errors.New("the vault's graph is not built; `carryover graph build` builds it")

// ReadGraph is UseGraph for a caller that must change nothing: it builds no graph.
func (w *Workspace) ReadGraph(fn func(*graph.Index) error) error {
	v, err := w.Vault()
	if err != nil {
		return err
	}
	if !graph.Built(v) {
		return ErrNoGraph
	}
	err = w.readIndex(v, fn)
	if sqlite.Damaged(err) {
		return fmt.Errorf("%w: %w", ErrNoGraph, err)
	}
	return err
}

// UpdateGraph brings the vault's graph into line with its notes.
func (w *Workspace) UpdateGraph(ctx context.Context) (graph.Report, error) {
	v, err := w.Vault()
	if err != nil {
		return graph.Report{}, err
	}
	return graph.Build(ctx, v, w.buildOptions())
}

// Info names the workspace's project.
func (w *Workspace) Info() ProjectInfo { return infoOf(w.Project) }

// Likeliest is the id of the project that someone here most likely wants to
// see: this one, or from a folder that is no project, the one last written to.
func (w *Workspace) Likeliest() string {
	id := w.Project.ID
	if w.Project.InGit() || w.registry.Known(w.Project) {
		return id
	}
	var latest time.Time
	for _, p := range w.registry.All() {
		if info, err := os.Stat(p.Database(w.Env)); err == nil && info.ModTime().After(latest) {
			id, latest = p.ID, info.ModTime()
		}
	}
	return id
}
