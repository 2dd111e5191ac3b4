package codex

import (
	"strconv"
	"strings"

	"github.com/goccy/go-json"

	"carryover/src/internal/agent"
)

// script reads a call of the tool that runs the model's JavaScript, which calls the other tools. Only a
// script that makes one call and prints its whole result shows how a command went.
func (p *parser) script(use *toolUse, output string) {
	if p.commandEvents {
		return
	}
	_, printed, _ := strings.Cut(output, "\nOutput:\n")
	o := outcome{Output: strings.TrimSpace(printed)}
	calls := strings.Split(use.source, "tools.")[1:]
	if len(calls) == 1 && strings.Contains(use.source, "JSON.stringify(") && strings.HasPrefix(o.Output, `{"chunk_id"`) {
		o = readOutcome(o.Output)
	}
	for i, call := range calls {
		inner := &toolUse{id: use.id + "/" + strconv.Itoa(i), Call: agent.Call{Tool: use.Tool, Asked: agent.Command}}
		inner.SetCommand(textOf(property(call, "cmd")))
		inner.input.Workdir = textOf(property(call, "workdir"))
		switch {
		case strings.HasPrefix(call, "write_stdin("):
			p.polled(string(property(call, "session_id")), o)
		case strings.HasPrefix(call, "exec_command(") && inner.Command != "":
			p.progress(inner, o)
		case !strings.HasPrefix(call, patchTool):
			p.Called(inner.id, "", &agent.Call{Tool: use.Tool, Asked: agent.Tool, Arguments: []string{call}, Output: o.Output})
		}
	}
}

// property finds a value in the text of an object, if it is written as JSON and is no part of an expression.
func property(object, name string) json.RawMessage {
	for _, key := range []string{name + ":", `"` + name + `":`} {
		_, rest, found := strings.Cut(object, key)
		rest = strings.TrimSpace(rest)
		value, err := strconv.QuotedPrefix(rest)
		if err != nil {
			value = rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))]
		}
		if found && agent.HasPrefix(strings.TrimSpace(rest[len(value):]), ",", "}") {
			return json.RawMessage(value)
		}
	}
	return nil
}
