package codex

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"carryover/src/internal/agent"
)

const patchTool = "apply_patch"

// calls are the current turn's. The client may tell of a call's end twice: as an event, and as the output that the model reads.
type calls struct {
	pending map[string]*toolUse
	// running are the commands that outlasted their call, by the id of their process.
	running map[string]*toolUse
	// commandEvents says that commands' ends come as events, those inside scripts too.
	commandEvents bool
}

func newCalls() calls { return calls{pending: map[string]*toolUse{}, running: map[string]*toolUse{}} }

// toolUse is a call that waits for its result.
type toolUse struct {
	agent.Call
	id    string
	input input
	// source is the text of a patch or a script.
	source string
	ended  bool
}

func (p *parser) tool(it *item) {
	switch it.Type {
	case "function_call", "custom_tool_call", "local_shell_call":
		if len(p.pending) < agent.MaxPending {
			p.pending[it.CallID] = readToolUse(it)
		}
	case "function_call_output", "custom_tool_call_output":
		use := p.pending[it.CallID]
		if use != nil && !use.ended {
			p.result(use, agent.TextOf(it.Output))
		}
		if use != nil && !use.Unfinished {
			delete(p.pending, it.CallID)
		}
	case "exec_command_end", "CommandExecution":
		p.commandEnded(it)
	case "patch_apply_end", "FileChange":
		p.patchEnded(it)
	}
}

// input holds the arguments that matter, of whichever tool has them.
type input struct {
	commandInput
	Patch     string                          `json:"input"`
	Plan      []agent.ListedTodo              `json:"plan"`
	Questions []struct{ ID, Question string } `json:"questions"`
}

func readToolUse(it *item) *toolUse {
	use := &toolUse{id: it.CallID, Call: agent.Call{Tool: it.Namespace + cmp.Or(it.Name, "shell"), Asked: agent.Tool}}
	arguments := []byte(cmp.Or(agent.TextOf(it.Arguments), string(it.Action)))
	agent.Decode(arguments, &use.input)
	use.source = cmp.Or(it.Input, use.input.Patch)
	switch cmp.Or(it.Name, "shell") {
	case "exec_command", "shell_command", "shell":
		use.input.describe(&use.Call)
	case "update_plan":
		use.SetTodos(use.input.Plan)
	case "request_user_input":
		use.Asked = agent.Question
	default:
		use.SetArguments(arguments, false)
	}
	return use
}

// result reads the output that the model was given.
func (p *parser) result(use *toolUse, output string) {
	switch {
	case agent.HasPrefix(output, "exec command rejected by user", "patch rejected by user", "rejected by user"):
		p.Rejected(use.id, &use.Call, "")
	case use.Asked == agent.Command:
		p.progress(use, readOutcome(output))
	case use.Tool == "write_stdin":
		p.polled(use.input.process(), readOutcome(output))
	case use.Tool == "exec":
		p.script(use, output)
	case use.Tool == patchTool:
		failure := output
		if readOutcome(output).passed() || strings.HasPrefix(output, "Success.") {
			failure = ""
		}
		p.Patched(use.id, agent.Edits(patchTool, use.source), failure)
	default:
		use.Output = output
		use.Failed = agent.HasPrefix(output, "unsupported call", "failed to parse function arguments", "tool call error")
		use.readAnswers()
		p.Called(use.id, "", &use.Call)
	}
}

func (use *toolUse) readAnswers() {
	if use.Asked != agent.Question {
		return
	}
	type choices struct{ Answers []string }
	var given struct{ Answers map[string]choices }
	agent.Decode([]byte(use.Output), &given)
	for _, q := range use.input.Questions {
		choice := strings.Join(given.Answers[q.ID].Answers, ", ")
		if choice != "" {
			use.Answers = append(use.Answers, agent.Answer{Question: q.Question, Choice: choice})
		}
	}
}

// patchEnded reads the event of a patch that a script or a shell applied. A call of the tool itself has the patch's text, and an output.
func (p *parser) patchEnded(it *item) {
	id := cmp.Or(it.CallID, it.ID)
	use := p.pending[id]
	if use != nil && use.Tool == patchTool || !it.Success && it.Status != "completed" {
		return
	}
	var edits []*agent.Call
	for _, file := range slices.Sorted(maps.Keys(it.Changes)) {
		edits = append(edits, &agent.Call{Tool: patchTool, Asked: agent.FileEdit, File: file, Paths: []string{file}})
	}
	p.Patched(id, edits, "")
}
