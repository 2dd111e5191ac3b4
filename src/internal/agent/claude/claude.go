// Package claude is the adapter for Claude Code. No other package reads its
// transcripts or its hooks' payloads, or decides anything by its tools' names.
package claude

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"carryover/src/internal/agent"
	"carryover/src/internal/project/config"
)

// maxSlug is where the client cuts the name of a project's folder, before it adds a hash.
const maxSlug = 200

// Code is the agent.Adapter for Claude Code.
type Code struct{}

// Name is the client's name on the command line.
func (Code) Name() string { return "claude" }

// Resume is the command that goes on with a session.
func (Code) Resume(session string) string { return agent.WithSession("claude --resume ", session) }

// HistoryDir is where the client keeps its transcripts, in a folder for each project.
func HistoryDir(env config.Env) string { return filepath.Join(env.ClaudeDir(), "projects") }

// Slug is the client's name for a path: a dash stands for all but ASCII letters and digits.
func Slug(path string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '-'
	}, path)
}

// InstructionFiles lists the user's and the project's instructions, and the index of the client's own memory.
func (Code) InstructionFiles(env config.Env, checkout, main string) []string {
	files := []string{
		filepath.Join(env.ClaudeDir(), "CLAUDE.md"),
		readSettings(env, checkout).memoryIndex(env, main),
	}
	for _, name := range []string{"CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", "AGENTS.md"} {
		files = append(files, filepath.Join(checkout, name))
	}
	for _, folder := range []string{filepath.Join(env.ClaudeDir(), "rules"), filepath.Join(checkout, ".claude", "rules")} {
		entries, _ := os.ReadDir(folder) // most projects have none
		for _, entry := range entries {
			files = append(files, filepath.Join(folder, entry.Name()))
		}
	}
	return files
}

// History lists the transcripts of sessions that may have started in or below the folders.
func (Code) History(env config.Env, dirs []string) (paths []string) {
	if dirs == nil {
		return agent.JSONLIn(HistoryDir(env))
	}
	entries, _ := os.ReadDir(HistoryDir(env)) // a client that never ran has no history
	for _, entry := range entries {
		matches := func(dir string) bool {
			slug := Slug(dir)
			return strings.HasPrefix(entry.Name(), slug[:min(len(slug), maxSlug)])
		}
		if slices.ContainsFunc(dirs, matches) {
			paths = append(paths, agent.JSONLIn(filepath.Join(HistoryDir(env), entry.Name()))...)
		}
	}
	return paths
}

// LearnCommand is what the user types to have their own session keep the playbook.
func (Code) LearnCommand() string { return "/carryover:learn" }

const learnFile = `---
%sdescription: %s
argument-hint: "[--all]"
allowed-tools: [%s]
disable-model-invocation: true
---
%s
The brief ends here. The user gave: $ARGUMENTS
`

const spawn = "Use the Agent tool, with subagent_type general-purpose and not in the background."

// LearnFiles go through the shell, since `carryover install` gives this client no MCP server.
func (c Code) LearnFiles(program string) map[string]string {
	allowed, _ := json.Marshal("Bash(" + program + " learn *)") // a text always encodes
	steps := agent.LearnSteps(c.LearnCommand(), spawn, agent.LearnByShell(program))
	return map[string]string{
		"commands/carryover/learn.md": fmt.Sprintf(learnFile, agent.InstalledMark, agent.LearnDescription, allowed, steps),
	}
}
