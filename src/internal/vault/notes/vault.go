package notes

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"carryover/src/internal/project/config"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store/sqlite"
	"carryover/src/internal/vault"
	"carryover/src/internal/vault/graph"
)

// ErrNoVault says that the user has no vault, or that it is not there now.
var ErrNoVault = errors.New("there is no vault")

// FindVault locates the user's vault.
func FindVault(w *workspace.Workspace) (vault.Vault, error) {
	v, err := vault.Find(w.Env, w.Settings.Vault.Path)
	if errors.Is(err, fs.ErrNotExist) {
		where := ""
		if w.Settings.Vault.Path != "" {
			where = " at " + w.Settings.Vault.Path
		}
		err = fmt.Errorf("%w%s; name yours with `carryover config set vault.path DIR`", ErrNoVault, where)
	}
	if err == nil {
		v.Exclude = vaultExclude(w.Env, w.Settings, v)
	}
	return v, err
}

// vaultExclude is the part of the exclude setting that holds in every project,
// since they all read one graph.
func vaultExclude(env config.Env, s config.Settings, v vault.Vault) []string {
	if len(s.Exclude) == 0 && s.Broken == nil {
		return nil
	}
	general := config.Load(env, config.Place{})
	if general.Broken != nil { // what could not be read may be the setting itself
		last := graph.Excluded(v)
		if len(last) > 0 {
			return last
		}
	}
	return strings.FieldsFunc(strings.Join(general.Exclude, "\n"), func(r rune) bool { return r == '\n' })
}

// withSettings completes the options of a build.
func withSettings(w *workspace.Workspace, opts graph.BuildOptions) graph.BuildOptions {
	opts.Now = w.Env.Now()
	opts.StaleDays = w.Settings.Vault.StaleDays
	return opts
}

// BuildGraph brings the vault's graph into line with its notes.
func BuildGraph(ctx context.Context, w *workspace.Workspace, opts graph.BuildOptions) (graph.Report, error) {
	v, err := FindVault(w)
	if err != nil {
		return graph.Report{}, err
	}
	return graph.Build(ctx, v, withSettings(w, opts))
}

// RefreshGraph is BuildGraph, unless there is no vault or another process is at it.
func RefreshGraph(ctx context.Context, w *workspace.Workspace) error {
	_, err := BuildGraph(ctx, w, graph.BuildOptions{Leave: true})
	if errors.Is(err, ErrNoVault) || errors.Is(err, graph.ErrBuilding) {
		return nil
	}
	return err
}

// UseIndex runs fn on the vault's whole index, which is built first if need be. progress may be nil.
func UseIndex(w *workspace.Workspace, progress func(done, total int), fn func(*graph.Index) error) error {
	v, err := FindVault(w)
	if err != nil {
		return err
	}
	return graph.Use(context.Background(), v, withSettings(w, graph.BuildOptions{Progress: progress}), fn)
}

// AskGraph asks the Graphify graph in file or, without one, the vault's.
func AskGraph(w *workspace.Workspace, file string, q graph.Question, progress func(done, total int)) (result any, text string, err error) {
	if file != "" {
		g, err := graph.Load(w.Env.Abs(file))
		if err != nil {
			return nil, "", err
		}
		return g.Ask(q)
	}
	err = UseIndex(w, progress, func(x *graph.Index) error {
		return x.WithGraph(func(g *graph.Graph) (err error) {
			result, text, err = g.Ask(q)
			return err
		})
	})
	return result, text, err
}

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
