package gemini

import (
	"fmt"
	"path/filepath"

	"github.com/goccy/go-json"

	"carryover/src/internal/agent"
	"carryover/src/internal/project/config"
)

const manifest = `{
  "name": "carryover",
  "version": %s,
  "description": "Long-term memory: learns from each session and briefs the next",
  "mcpServers": {
    "carryover": {"command": %s, "args": ["mcp", "--hooked"]}
  }
}
`

// Setup makes carryover an extension, which leaves the user's own settings alone.
func (CLI) Setup(env config.Env) agent.Setup {
	folder := filepath.Join(home(env), "extensions", "carryover")
	return agent.Setup{
		Home:       home(env),
		HooksFile:  filepath.Join(folder, "hooks", "hooks.json"),
		Windows:    agent.InPowerShell,
		ServerFile: filepath.Join(folder, "gemini-extension.json"),
		Server: func(program string) string {
			version, _ := json.Marshal(env.Version) // a text always encodes
			command, _ := json.Marshal(program)
			return fmt.Sprintf(manifest, version, command)
		},
		NextStep:  "It takes effect in the next session.",
		Managed:   "extensions/carryover/.gemini-extension-install.json",
		Uninstall: "gemini extensions uninstall carryover",
	}
}
