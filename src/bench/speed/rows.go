//go:build unix

package main

import (
	"path/filepath"
	"strings"

	"carryover/src/bench/sample"
)

type fields = map[string]any

// row is one event, with the work that it must be seen to do.
type row struct {
	name, event     string
	injects, writes bool
	// payload makes a round's fields. The session is a new one unless it names its own.
	payload func(round int) fields
}

const (
	sessionStart = "session-start"
	stop         = "stop, one new turn in 100 MB"
)

func (b *bench) rows(w *work) []row {
	bash := func(command, output string) fields {
		return fields{"tool_name": "Bash", "tool_input": fields{"command": command},
			"tool_response": fields{"stdout": output, "stderr": "", "interrupted": false}}
	}
	return []row{
		{"nothing to do (post-tool-use of ls)", "PostToolUse", false, false,
			func(int) fields { return bash("ls -la internal", "cart\norder") }},
		{sessionStart, "SessionStart", true, true, func(int) fields { return fields{"source": "startup"} }},
		{"pre-tool-use", "PreToolUse", true, true, func(round int) fields {
			file := w.statements[round%len(w.statements)].Files[0]
			return fields{"tool_name": "Read", "tool_input": fields{"file_path": filepath.Join(b.project, file)}}
		}},
		{"post-tool-use", "PostToolUse", false, true,
			func(int) fields { return bash(sample.TestCommand+" 2>&1 | tail -20", sample.TestOutput) }},
		{"user-prompt-submit", "UserPromptSubmit", true, true, func(round int) fields {
			topic := strings.Fields(w.statements[round%len(w.statements)].Text)[:12]
			return fields{"prompt": "The test for the " + w.Phrase(3) + " fails. Can you look at " + strings.Join(topic, " ")}
		}},
		{stop, "Stop", false, true, func(int) fields { return fields{"session_id": w.session.ID} }},
	}
}
