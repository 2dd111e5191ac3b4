// Package known lists the clients that carryover has an adapter for. A new
// client is one package under agent, and one entry here.
package known

import (
	"fmt"
	"strings"

	"carryover/src/internal/agent"
	"carryover/src/internal/agent/claude"
)

// All lists the adapters. The first is the default.
func All() []agent.Adapter { return []agent.Adapter{claude.Code{}} }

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
	adapters := All()
	for _, adapter := range adapters[1:] {
		if adapter.Writes(path) {
			return adapter
		}
	}
	return adapters[0]
}
