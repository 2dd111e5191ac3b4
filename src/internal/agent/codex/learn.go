package codex

import (
	"fmt"

	"carryover/src/internal/agent"
)

const learnSkill = `---
%sname: "carryover:learn"
description: %s
---
%s`

// onlyWhenAsked keeps the skill out of the list that every session is given.
const onlyWhenAsked = "policy:\n  allow_implicit_invocation: false\n"

const spawn = "Use spawn_agent without this conversation's context, and close the agent when it is done; search for those tools if need be."

// LearnFiles are a skill. It goes through the MCP server, since the shell's sandbox cannot write to the data folder.
func (c CLI) LearnFiles(string) map[string]string {
	steps := agent.LearnSteps(c.LearnCommand(), spawn, agent.LearnByTool("learn of the MCP server carryover"))
	return map[string]string{
		"skills/carryover-learn/SKILL.md":           fmt.Sprintf(learnSkill, agent.InstalledMark, agent.LearnDescription, steps),
		"skills/carryover-learn/agents/openai.yaml": agent.InstalledMark + onlyWhenAsked,
	}
}
