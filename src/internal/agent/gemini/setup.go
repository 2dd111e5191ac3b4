package gemini

import (
	"fmt"
	"path/filepath"
	"strings"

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

// The prompt opens with the command as it was typed, since hooks and some transcripts get the prompt in its place.
const learnFile = `%sdescription = "%s"
prompt = """
%s {{args}}

%s"""
`

const spawn = "Use invoke_agent, with the agent generalist."

// LearnFiles go through the shell, since this client gives its model every MCP tool in every session.
func (c CLI) LearnFiles(program string) map[string]string {
	inTOML := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(program)
	steps := agent.LearnSteps(c.LearnCommand(), spawn, agent.LearnByShell(inTOML))
	text := fmt.Sprintf(learnFile, agent.InstalledMark, agent.LearnDescription, c.LearnCommand(), steps)
	return map[string]string{"extensions/carryover/commands/carryover/learn.toml": text}
}
