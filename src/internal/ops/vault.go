package ops

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"carryover/src/internal/config"
	"carryover/src/internal/graph"
	"carryover/src/internal/vault"
)

// ErrNoVault says that the user has no vault, or that it is not there now.
var ErrNoVault = errors.New("there is no vault")

// Vault locates the user's vault.
func (w *Workspace) Vault() (vault.Vault, error) {
	v, err := vault.Find(w.Env, w.Settings.Vault.Path)
	if errors.Is(err, fs.ErrNotExist) {
		where := ""
		if w.Settings.Vault.Path != "" {
			where = " at " + w.Settings.Vault.Path
		}
		err = fmt.Errorf("%w%s; name yours with `carryover config set vault.path DIR`", ErrNoVault, where)
	}
	if err == nil {
		v.Exclude = w.vaultExclude(v)
	}
	return v, err
}

// vaultExclude is the part of the exclude setting that holds in every project,
// since they all read one graph.
func (w *Workspace) vaultExclude(v vault.Vault) []string {
	if len(w.Settings.Exclude) == 0 && w.Settings.Broken == nil {
		return nil
	}
	general := config.Load(w.Env, config.Place{})
	if general.Broken != nil { // what could not be read may be the setting itself
		if last := graph.Excluded(v); len(last) > 0 {
			return last
		}
	}
	return strings.FieldsFunc(strings.Join(general.Exclude, "\n"), func(r rune) bool { return r == '\n' })
}

func (w *Workspace) buildOptions() graph.BuildOptions {
	return graph.BuildOptions{Now: w.Env.Now(), StaleDays: w.Settings.Vault.StaleDays}
}

// UseGraph runs fn on the vault's graph, which is built first if need be.
func (w *Workspace) UseGraph(ctx context.Context, fn func(*graph.Index) error) error {
	v, err := w.Vault()
	if err != nil {
		return err
	}
	return graph.Use(ctx, v, w.buildOptions(), fn)
}

// VaultStatus describes the vault; Path is empty without one.
type VaultStatus struct {
	Path    string `json:"path"`
	Found   bool   `json:"found"`
	Built   bool   `json:"built"`
	Journal bool   `json:"journal"`
}

func (w *Workspace) vaultStatus(s *Status) VaultStatus {
	v, err := w.Vault()
	status := VaultStatus{Path: w.Settings.Vault.Path, Found: err == nil, Built: err == nil && graph.Built(v), Journal: w.journals()}
	if err != nil && status.Path != "" {
		s.problem("%v.", err)
	}
	return status
}
