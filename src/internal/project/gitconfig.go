package project

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/gcfg/v2"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/config"
	"carryover/src/internal/project/textfile"
)

// Limits on the settings of git and ssh. Files can include each other in a ring.
const (
	maxConfigBytes  = 8 << 20
	maxIncludeDepth = 5
)

// setting is one line of a git configuration, as in [section "name"] key = value.
type setting struct{ section, name, key, value string }

// readGitConfig returns a file's settings, as far as they can be read.
func readGitConfig(path string) []setting {
	text, err := textfile.Read(path, maxConfigBytes)
	if err != nil {
		return nil
	}
	var settings []setting
	_ = gcfg.ReadWithCallback(strings.NewReader(text), func(section, name, key, value string, _ bool) error {
		settings = append(settings, setting{strings.ToLower(section), name, strings.ToLower(key), strings.TrimSpace(value)})
		return nil
	})
	return settings
}

// gitSettings returns the user's settings and then the repository's.
func (c Checkout) gitSettings(env config.Env) []setting {
	xdg := filepath.Dir(filepath.Dir(env.SettingsFile()))
	files := []string{filepath.Join(xdg, "git", "config"), filepath.Join(env.Home, ".gitconfig")}
	chosen := env.Getenv("GIT_CONFIG_GLOBAL")
	if chosen != "" {
		files = []string{chosen}
	}
	var settings []setting
	for _, file := range append(files, filepath.Join(c.commonDir, "config")) {
		settings = append(settings, c.withIncludes(env, file, 0)...)
	}
	return settings
}

func (c Checkout) withIncludes(env config.Env, file string, depth int) []setting {
	env.Dir = filepath.Dir(file)
	var settings []setting
	for _, s := range readGitConfig(file) {
		includes := s.section == "include" || s.section == "includeif" && c.meets(env, s.name)
		if includes && s.key == "path" && depth < maxIncludeDepth {
			settings = append(settings, c.withIncludes(env, env.Abs(s.value), depth+1)...)
		} else {
			settings = append(settings, s)
		}
	}
	return settings
}

// meets reports whether the repository meets the condition of an includeIf.
// The usual one is understood: a folder that holds the repository.
func (c Checkout) meets(env config.Env, condition string) bool {
	test, folder, _ := strings.Cut(condition, ":")
	if test != "gitdir" && test != "gitdir/i" {
		return false
	}
	return holds(resolve(env.Abs(strings.TrimSuffix(folder, "**"))), c.commonDir)
}

// remotesStamp changes whenever the repository's remotes do. It spares a hook the parsing.
func (c Checkout) remotesStamp() string {
	if !c.InGit() {
		return ""
	}
	content, _ := os.ReadFile(filepath.Join(c.commonDir, "config"))
	var lines []string
	for line := range strings.Lines(strings.ToLower(string(content))) {
		if strings.Contains(line, "url") || strings.Contains(line, "[remote") {
			lines = append(lines, line)
		}
	}
	return memory.NewID(lines...)
}
