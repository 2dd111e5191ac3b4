package claude

import (
	"fmt"

	"github.com/goccy/go-json"

	"carryover/src/internal/agent"
)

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
