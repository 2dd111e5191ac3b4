package gemini

import (
	"fmt"
	"strings"

	"carryover/src/internal/agent"
)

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
