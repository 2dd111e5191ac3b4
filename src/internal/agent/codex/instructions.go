package codex

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"carryover/src/internal/agent"
	"carryover/src/internal/project/config"
)

// settings are those of config.toml that decide which instructions load.
type settings struct {
	MaxBytes  int      `toml:"project_doc_max_bytes"`
	Fallbacks []string `toml:"project_doc_fallback_filenames"`
	Projects  map[string]struct {
		Trust string `toml:"trust_level"`
	} `toml:"projects"`
}

// Instructions reads the user's and the project's instructions: one file of each, with no imports.
func (CLI) Instructions(env config.Env, checkout, main string) []agent.InstructionFile {
	var set agent.InstructionSet
	names := []string{"AGENTS.override.md", "AGENTS.md"}
	for _, name := range names {
		path := filepath.Join(home(env), name)
		if set.Add(path, set.Read(path)) {
			break
		}
	}

	s := settings{MaxBytes: 32 << 10}
	_ = toml.Unmarshal(agent.ReadSettings(filepath.Join(home(env), "config.toml")), &s) // with broken settings the client does not start
	if s.Projects[checkout].Trust == "untrusted" || s.Projects[main].Trust == "untrusted" {
		return set.Files
	}
	// In a project the first file counts even if it is empty.
	for _, name := range slices.Concat(names, s.Fallbacks) {
		path := filepath.Join(checkout, name)
		info, err := os.Stat(path)
		if err == nil && info.Mode().IsRegular() {
			set.Add(path, agent.FirstBytes(set.Read(path), max(s.MaxBytes, 0)))
			break
		}
	}
	return set.Files
}
