package claude

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/goccy/go-json"

	"carryover/src/internal/agent"
	"carryover/src/internal/project/config"
)

// agentsPlugin is the part of the client that loads AGENTS.md.
const agentsPlugin = "cc-plugin-agents-md@builtin"

// fileChoice is that plugin's option instructionFiles. Any other value loads CLAUDE.md alone.
type fileChoice string

const (
	claudeOrAgents  fileChoice = "claude-md-or-agents-md"
	claudeAndAgents fileChoice = "claude-md-and-agents-md"
	managedOnly     fileChoice = "managed-only"
)

// settings are those of the client that decide which instructions load.
type settings struct {
	memoryOff bool
	memoryDir string
	excludes  []string
	choice    fileChoice
}

type settingsFile struct {
	MemoryOn  *bool    `json:"autoMemoryEnabled"`
	MemoryDir string   `json:"autoMemoryDirectory"`
	Excludes  []string `json:"claudeMdExcludes"`
	Plugins   map[string]struct {
		Options struct {
			Choice fileChoice `json:"instructionFiles"`
		} `json:"options"`
	} `json:"pluginConfigs"`
}

func readSettings(env config.Env, checkout string) settings {
	user := readSettingsFile(filepath.Join(env.ClaudeDir(), "settings.json"))
	project := readSettingsFile(filepath.Join(checkout, ".claude", "settings.json"))
	local := readSettingsFile(filepath.Join(checkout, ".claude", "settings.local.json"))

	s := settings{choice: cmp.Or(user.Plugins[agentsPlugin].Options.Choice, claudeOrAgents)}
	for _, file := range []settingsFile{user, project, local} {
		if file.MemoryOn != nil {
			s.memoryOff = !*file.MemoryOn
		}
		s.memoryDir = cmp.Or(file.MemoryDir, s.memoryDir)
		s.excludes = append(s.excludes, file.Excludes...)
	}
	off, said := config.ParseSwitch(env.Getenv("CLAUDE_CODE_DISABLE_AUTO_MEMORY"))
	if said {
		s.memoryOff = off
	}
	return s
}

// readSettingsFile takes a file that is missing or broken as empty, as the client does.
func readSettingsFile(path string) (file settingsFile) {
	if json.Unmarshal(agent.ReadSettings(path), &file) != nil {
		return settingsFile{}
	}
	return file
}

func (s settings) excluded(path string) bool {
	return slices.ContainsFunc(s.excludes, func(pattern string) bool {
		return doublestar.MatchUnvalidated(filepath.ToSlash(pattern), filepath.ToSlash(path))
	})
}
