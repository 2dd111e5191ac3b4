// Package install adds carryover's hooks to a client's settings, removes
// them, and finds out how carryover is installed.
package install

import (
	"path/filepath"
	"strings"

	"carryover/src/internal/agent"
	"carryover/src/internal/agent/known"
	"carryover/src/internal/project/config"
)

// group is one entry in an event's list in the settings.
type group struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []handler `json:"hooks"`
}

type handler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	// OnWindows is what Codex runs there instead.
	OnWindows string `json:"commandWindows,omitempty"`
	Shell     string `json:"shell,omitempty"`
	Timeout   int    `json:"timeout"`
}

// inPlace makes the client's shell exec the hook, which saves a fork each time.
const inPlace = "exec "

// A project's hooks are shared through git, so they name no path and do nothing
// for a teammate without carryover. The payload is read even then, since the
// client reports a hook that leaves it unread.
const (
	ifInstalled = "command -v carryover >/dev/null && "
	ifThere     = " ] && "
	orElse      = "; cat >/dev/null"
)

// A hook that is added to an empty list or "hooks" object of the user's ends
// with a shell comment that says so, and removing the hook then leaves it.
const (
	listWasThere  = " # uninstall keeps this list"
	hooksWasThere = " # uninstall keeps the hooks key"
)

func withoutComment(command string) string {
	return strings.TrimSuffix(strings.TrimSuffix(command, hooksWasThere), listWasThere)
}

// program is what personal hooks run. The launcher is preferred to the binary
// that it started, which the next upgrades prune.
func program(env config.Env) string {
	launcher := env.Getenv("CARRYOVER_LAUNCHER")
	if launcher != "" {
		return filepath.ToSlash(launcher)
	}
	return filepath.ToSlash(env.Exe)
}

func hookArguments(client agent.Hooked, e agent.HookEvent, via Via) string {
	arguments := " hook " + string(e.Hook) + " --via " + string(via)
	if client != known.Default() {
		arguments += " --agent " + client.Name()
	}
	return arguments
}

func (s Settings) hookCommand(env config.Env, e agent.HookEvent) string {
	arguments := hookArguments(s.Client, e, s.Via)
	run := inPlace + quote(program(env)) + arguments
	switch {
	case s.Via == Project:
		return ifInstalled + inPlace + "carryover" + arguments + orElse
	case s.Client == known.Default():
		return run
	}
	// Some clients take a hook that cannot start for a veto.
	run = "[ -x " + quote(program(env)) + ifThere + run + orElse
	if s.Windows == agent.InPowerShell {
		return forBothShells(run, s.hookScript(env, e))
	}
	return run
}

func (s Settings) hookScript(env config.Env, e agent.HookEvent) string {
	return inPowerShell(powerShellText(startable(program(env))), hookArguments(s.Client, e, s.Via))
}

// quote and unquote are here because mvdan's unquoting package would add its
// start-up time to every hook.
func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// unquote returns "" for anything but one plain or single-quoted word.
func unquote(word string) string {
	if !strings.ContainsAny(word, " \t\n'\"\\$`;&|<>()") {
		return word
	}
	plain := strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(word, "'"), "'"), `'\''`, "'")
	if quote(plain) != word {
		return ""
	}
	return plain
}

func hookGroup(client agent.Hooked, e agent.HookEvent, command string) group {
	h := handler{Type: "command", Command: command, Timeout: e.Timeout}
	if client == known.Default() {
		h.Shell = "bash"
	}
	return group{e.Matcher, []handler{h}}
}

// programOf returns the program that a hook of ours runs, or "" for anyone
// else's hook. A line that calls carryover and does more is the user's own.
func (s Settings) programOf(env config.Env, command string) string {
	command = strings.TrimPrefix(bashPart(withoutComment(command)), ifInstalled)
	check, run, checked := strings.Cut(command, ifThere)
	if checked && unquote(strings.TrimPrefix(check, "[ -x ")) != "" {
		command = run
	}
	command = strings.TrimPrefix(command, inPlace)
	command = strings.TrimSuffix(command, orElse)
	for _, e := range s.Client.HookEvents() {
		for _, via := range []Via{User, Project, Local} {
			word, ok := strings.CutSuffix(command, hookArguments(s.Client, e, via))
			path := unquote(word)
			if ok && (path == program(env) || strings.HasPrefix(filepath.Base(path), "carryover")) {
				return path
			}
		}
	}
	return ""
}
