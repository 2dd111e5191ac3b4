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

func (s *Status) readVault(w *workspace.Workspace) {
	v, err := notes.FindVault(w)
	s.Vault = VaultStatus{Path: w.Settings.Vault.Path, Found: err == nil, Journal: notes.Journals(w)}
	s.Vault.Built = s.Vault.Found && graph.Built(v)
	if err != nil && s.Vault.Path != "" {
		s.problem("%v.", err)
	}
}
