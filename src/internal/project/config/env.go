// Package config reads carryover's settings and says where its files live.
package config

import (
	"path/filepath"
	"strings"
	"time"
)

// Env is everything that a process takes from its surroundings. Only main
// fills it from the operating system.
type Env struct {
	Getenv  func(string) string
	Environ func() []string
	Now     func() time.Time
	Home    string // the user's home folder
	Dir     string // the working folder
	Exe     string // this program, for starting the worker
	Version string
}

// ClaudeDir is Claude Code's own configuration folder.
func (e Env) ClaudeDir() string {
	return e.Folder("CLAUDE_CONFIG_DIR", ".claude")
}

// DataDir holds the databases, the queue and the logs. CLAUDE_PLUGIN_DATA is
// not consulted because a terminal does not have it, and both must agree.
func (e Env) DataDir() string {
	dir := e.Getenv("CARRYOVER_HOME")
	if dir != "" {
		return e.Abs(dir)
	}
	return filepath.Join(e.ClaudeDir(), "plugins", "data", "carryover-carryover")
}

// BackupDir is outside the data folder, which the client deletes on uninstall.
func (e Env) BackupDir() string {
	if e.Getenv("CARRYOVER_HOME") != "" {
		return filepath.Join(e.DataDir(), "backup")
	}
	return filepath.Join(e.Folder("XDG_STATE_HOME", ".local/state"), "carryover", "backup")
}

// SettingsFile is the user's settings file, which need not exist.
func (e Env) SettingsFile() string {
	return filepath.Join(e.Folder("XDG_CONFIG_HOME", ".config"), "carryover", "config.yaml")
}

// Abs expands a leading ~ and resolves path against the working folder.
func (e Env) Abs(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`) {
		return filepath.Join(e.Home, path[1:])
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(e.Dir, path)
}

// Debug reports whether the log should take debug lines.
func (e Env) Debug() bool { return e.on("CARRYOVER_DEBUG", "CLAUDE_MEM_DEBUG") }

// Silent reports whether routine messages to the user are switched off.
func (e Env) Silent() bool { return e.on("CARRYOVER_SILENT", "CLAUDE_MEM_SILENT") }

// InAgent reports whether an agent's shell has started this program, by the variables that the clients set there.
func (e Env) InAgent() bool { return e.first("CLAUDECODE", "CODEX_THREAD_ID", "GEMINI_CLI") != "" }

// ProjectName is the project that the user named in place of the folder's own.
func (e Env) ProjectName() string {
	return e.first("CARRYOVER_PROJECT_NAME", "CLAUDE_MEM_PROJECT_NAME")
}

// InsideVariable is set for programs that carryover starts and that could
// fire its hooks in turn. Hooks do nothing under it.
const InsideVariable = "CARRYOVER_INSIDE"

// Folder is the folder that a variable names, or else the one under the home folder.
func (e Env) Folder(variable, underHome string) string {
	dir := e.Getenv(variable)
	if dir != "" {
		return e.Abs(dir)
	}
	return filepath.Join(e.Home, filepath.FromSlash(underHome))
}

func (e Env) first(names ...string) string {
	for _, name := range names {
		value := strings.TrimSpace(e.Getenv(name))
		if value != "" {
			return value
		}
	}
	return ""
}

func (e Env) on(names ...string) bool {
	v, _ := ParseSwitch(unquote(e.first(names...)))
	return v
}
