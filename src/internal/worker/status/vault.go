package status

import (
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/vault/graph"
	"carryover/src/internal/vault/notes"
)

// VaultStatus describes the vault; Path is empty without one.
type VaultStatus struct {
	Path    string `json:"path"`
	Found   bool   `json:"found"`
	Built   bool   `json:"built"`
	Journal bool   `json:"journal"`
}

func vaultStatus(w *workspace.Workspace, s *Status) VaultStatus {
	v, err := notes.FindVault(w)
	status := VaultStatus{Path: w.Settings.Vault.Path, Found: err == nil, Journal: notes.Journals(w)}
	status.Built = status.Found && graph.Built(v)
	if err != nil && status.Path != "" {
		s.problem("%v.", err)
	}
	return status
}
