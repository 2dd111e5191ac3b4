package codex

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/goccy/go-json"
	"github.com/pelletier/go-toml/v2"

	"carryover/src/internal/agent"
	"carryover/src/internal/project/config"
)

// Setup says where Codex looks for hooks and MCP servers.
func (CLI) Setup(env config.Env) agent.Setup {
	return agent.Setup{
		Home:        home(env),
		HooksFile:   filepath.Join(home(env), "hooks.json"),
		Windows:     agent.ByOwnCommand,
		ServerFile:  filepath.Join(home(env), "config.toml"),
		ServerTable: []string{"mcp_servers", "carryover"},
		Server:      serverTable,
		NextStep:    "Start Codex and trust the hooks when it asks, or with /hooks. They do not run before that.",
		Managed:     "plugins/cache/*/carryover/*/bin/carryover",
		Uninstall:   "codex plugin remove carryover@carryover",
	}
}

// serverTable names carryover's variables, since Codex hands a server no others.
func serverTable(program string) string {
	// Texts and lists of them, which always encode, are written alike in JSON and TOML.
	command, _ := json.Marshal(program)
	variables, _ := json.Marshal(config.Variables())
	return fmt.Sprintf("[mcp_servers.carryover]\ncommand = %s\nargs = [\"mcp\", \"--hooked\"]\nenv_vars = %s\n", command, variables)
}

const learnSkill = `---
%sname: "carryover:learn"
description: %s
---
%s`

// onlyWhenAsked keeps the skill out of the list that every session is given.
const onlyWhenAsked = "policy:\n  allow_implicit_invocation: false\n"

const spawn = "Use spawn_agent without this conversation's context, and close the agent when it is done; search for those tools if need be."

// LearnFiles are a skill. It goes through the MCP server, since the shell's sandbox cannot write to the data folder.
func (c CLI) LearnFiles(string) map[string]string {
	steps := agent.LearnSteps(c.LearnCommand(), spawn, agent.LearnByTool("learn of the MCP server carryover"))
	return map[string]string{
		"skills/carryover-learn/SKILL.md":           fmt.Sprintf(learnSkill, agent.InstalledMark, agent.LearnDescription, steps),
		"skills/carryover-learn/agents/openai.yaml": agent.InstalledMark + onlyWhenAsked,
	}
}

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
