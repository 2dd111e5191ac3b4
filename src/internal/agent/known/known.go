// Package known lists the clients that carryover has an adapter for. A new
// client is one package under agent, and one entry here.
package known

import (
	"carryover/src/internal/agent"
	"carryover/src/internal/agent/claude"
)

// All lists the adapters. The first is the default.
func All() []agent.Adapter { return []agent.Adapter{claude.Code{}} }

// Named finds an adapter by its name. An empty name means the default.
func Named(name string) (agent.Adapter, bool) {
	for _, adapter := range All() {
		if name == "" || name == adapter.Name() {
			return adapter, true
		}
	}
	return nil, false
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
