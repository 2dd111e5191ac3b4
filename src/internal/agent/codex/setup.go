package codex

import (
	"fmt"
	"path/filepath"

	"github.com/goccy/go-json"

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
