// Package known lists the clients that carryover has an adapter for. A new
// client is one package under agent, and one entry here.
package known

import (
	"fmt"
	"strings"

	"carryover/src/internal/agent"
	"carryover/src/internal/agent/claude"
	"carryover/src/internal/agent/codex"
	"carryover/src/internal/agent/copilot"
	"carryover/src/internal/agent/gemini"
	"carryover/src/internal/agent/opencode"
)

// Default is the client that is meant when none is named.
func Default() agent.Hooked { return claude.Code{} }

// All lists the adapters, the default first.
func All() []agent.Adapter {
	return []agent.Adapter{Default(), codex.CLI{}, gemini.CLI{}, opencode.Export{}, copilot.CLI{}}
}

// Hooked lists the adapters of the clients that call hooks.
func Hooked() (hooked []agent.Hooked) {
	for _, adapter := range All() {
		client, ok := adapter.(agent.Hooked)
		if ok {
			hooked = append(hooked, client)
		}
	}
	return hooked
}

// Names lists the adapters' names for a reader.
func Names() string {
	var names []string
	for _, adapter := range All() {
		names = append(names, adapter.Name())
	}
	return strings.Join(names, ", ")
}

// Parse finds an adapter by its name, in any letter case. An empty name means the default.
func Parse(name string) (agent.Adapter, error) {
	for _, adapter := range All() {
		if name == "" || strings.EqualFold(strings.TrimSpace(name), adapter.Name()) {
			return adapter, nil
		}
	}
	return nil, fmt.Errorf("unknown agent %.40q: use one of %s", name, Names())
}

// ParseHooked is Parse for a client that must be able to call hooks.
func ParseHooked(name string) (agent.Hooked, error) {
	adapter, err := Parse(name)
	if err != nil {
		return nil, err
	}
	client, ok := adapter.(agent.Hooked)
	if !ok {
		return nil, fmt.Errorf("carryover has no hooks for %s: import its sessions, and give it `carryover mcp` as an MCP server",
			adapter.Name())
	}
	return client, nil
}

// InName finds the agent in the name that an MCP client gives itself, such as "codex-mcp-client", or returns "".
func InName(client string) string {
	for _, adapter := range All() {
		if strings.HasPrefix(strings.ToLower(client), adapter.Name()) {
			return adapter.Name()
		}
	}
	return ""
}

// For finds the adapter of the client that wrote a transcript. The default
// gets what no other claims, and says why if it cannot read it.
func For(path string) agent.Adapter {
	opening := agent.OpeningOf(path)
	for _, adapter := range All() {
		if adapter.Writes(opening) {
			return adapter
		}
	}
	return Default()
}

// Claimed reports whether a file opens in a way that only one client's transcripts do.
func Claimed(path string) bool { return For(path) != Default() }

// Silent reports whether a file is read to its end without a message or a call being found.
// One that fails, or has only damaged lines, is left to learning, which names the cause.
func Silent(path string) bool {
	t, err := agent.Open(path, agent.Position{})
	if err != nil {
		return false
	}
	defer t.Close()
	for event := range t.Events(For(path)) {
		if event.Kind != agent.Title {
			return false
		}
	}
	return t.Err == nil && (t.Tally.Records > 0 || t.Tally.Damaged == 0)
}
