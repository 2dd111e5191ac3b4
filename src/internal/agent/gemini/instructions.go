package gemini

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/goccy/go-json"
	"github.com/tailscale/hujson"

	"carryover/src/internal/agent"
	"carryover/src/internal/project/config"
)

// maxImportHops is the client's limit.
const maxImportHops = 5

// Instructions reads the user's and the project's instructions, and the index of the client's own memory.
func (CLI) Instructions(env config.Env, checkout, _ string) []agent.InstructionFile {
	var set agent.InstructionSet
	names := contextNames(env, checkout)
	for _, folder := range []string{home(env), checkout} {
		for _, name := range names {
			load(&set, folder, filepath.Join(folder, name), 0)
		}
	}
	var registry struct {
		Slugs map[string]string `json:"projects"`
	}
	if readJSON(filepath.Join(home(env), "projects.json"), &registry) && registry.Slugs[checkout] != "" {
		folder := filepath.Join(home(env), "tmp", registry.Slugs[checkout], "memory")
		load(&set, folder, filepath.Join(folder, "MEMORY.md"), 0)
	}
	return set.Files
}

// load adds a file, and what it imports from within root.
func load(set *agent.InstructionSet, root, path string, hops int) {
	text := set.Read(path)
	if !set.Add(path, text) || hops == maxImportHops {
		return
	}
	for _, imported := range agent.Imports(text) {
		if strings.ContainsAny(imported[:1], "0123456789_-~") {
			continue // the client wants a letter, a dot or a slash
		}
		if !filepath.IsAbs(imported) {
			imported = filepath.Join(filepath.Dir(path), imported)
		}
		if agent.Holds(root, imported) {
			load(set, root, imported, hops+1)
		}
	}
}

// contextNames are the names in the setting context.fileName, which is one name or a list, and GEMINI.md.
func contextNames(env config.Env, checkout string) []string {
	for _, folder := range []string{filepath.Join(checkout, ".gemini"), home(env)} {
		var settings struct {
			Context struct {
				FileName json.RawMessage `json:"fileName"`
			} `json:"context"`
		}
		if !readJSON(filepath.Join(folder, "settings.json"), &settings) || settings.Context.FileName == nil {
			continue
		}
		names := []string{""}
		if json.Unmarshal(settings.Context.FileName, &names[0]) != nil && json.Unmarshal(settings.Context.FileName, &names) != nil {
			continue
		}
		// A repository's settings must not lead to a file outside it.
		names = slices.DeleteFunc(names, func(name string) bool { return !filepath.IsLocal(name) })
		return append(names, "GEMINI.md")
	}
	return []string{"GEMINI.md"}
}

// readJSON reads one of the client's files, which may have comments, and reports whether it could.
func readJSON(path string, value any) bool {
	plain, err := hujson.Standardize(append(agent.ReadSettings(path), '\n')) // a last comment must end its line
	return err == nil && json.Unmarshal(plain, value) == nil
}
