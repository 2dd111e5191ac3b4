package notes

import (
	"context"
	"errors"
	"fmt"

	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store/sqlite"
	"carryover/src/internal/vault/graph"
)

// ErrNoGraph says that the vault's graph has to be built before it can be read.
var ErrNoGraph = errors.New("the vault's graph is not built; `carryover graph build` builds it")

// ReadGraph runs fn on the vault's graph. It builds none, so it suits a caller that must change nothing.
func ReadGraph(w *workspace.Workspace, fn func(*graph.Graph) error) error {
	v, err := FindVault(w)
	if err != nil {
		return err
	}
	if !graph.Built(v) {
		return ErrNoGraph
	}
	err = readIndex(w.Pace, v, func(x *graph.Index) error { return x.WithGraph(fn) })
	if sqlite.Damaged(err) {
		return fmt.Errorf("%w: %w", ErrNoGraph, err)
	}
	return err
}

// UpdateGraph brings the vault's graph into line with its notes.
func UpdateGraph(ctx context.Context, w *workspace.Workspace) (graph.Report, error) {
	v, err := FindVault(w)
	if err != nil {
		return graph.Report{}, err
	}
	return graph.Build(ctx, v, BuildOptions(w, nil))
}
