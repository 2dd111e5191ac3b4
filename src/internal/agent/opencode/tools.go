package opencode

import (
	"cmp"
	"strings"

	"github.com/goccy/go-json"

	"carryover/src/internal/agent"
)

// part is a piece of a message: text, a tool call with its result, or the client's bookkeeping.
type part struct {
	Type string `json:"type"`
	Text string `json:"text"`
	// Synthetic marks a text that the client wrote, and Ignored one that the model never saw.
	Synthetic bool   `json:"synthetic"`
	Ignored   bool   `json:"ignored"`
	Tool      string `json:"tool"`
	// Name and Content stand for Tool and Output in OpenCode 2.
	Name  string `json:"name"`
	State struct {
		Status   string          `json:"status"`
		Input    json.RawMessage `json:"input"`
		Output   string          `json:"output"`
		Content  json.RawMessage `json:"content"`
		Error    failure         `json:"error"`
		Metadata struct {
			Exit      *int       `json:"exit"`
			Truncated bool       `json:"truncated"`
			Answers   [][]string `json:"answers"`
		} `json:"metadata"`
	} `json:"state"`
}

// input holds the arguments that matter, of whichever tool has them.
type input struct {
	Command   string                      `json:"command"`
	Workdir   string                      `json:"workdir"`
	FilePath  string                      `json:"filePath"`
	Path      string                      `json:"path"`
	NewString string                      `json:"newString"`
	Patch     string                      `json:"patchText"`
	Prompt    string                      `json:"prompt"`
	Todos     []agent.ListedTodo          `json:"todos"`
	Questions []struct{ Question string } `json:"questions"`
}

func (p part) addCall(s *agent.Script, id string) {
	if p.State.Status != "completed" && p.State.Status != "error" {
		return
	}
	p.Tool = cmp.Or(p.Tool, p.Name)
	p.State.Output += agent.TextOf(p.State.Content)
	var in input
	agent.Decode(p.State.Input, &in)
	switch {
	case p.State.Error.Type == "permission.rejected":
		// Its message is the user's or a rule's, and nothing says which.
		s.Rejected(id, p.call(in), "")
	case strings.HasPrefix(p.State.Error.Message, "The user rejected permission"):
		_, said, _ := strings.Cut(p.State.Error.Message, "with the following feedback:")
		s.Rejected(id, p.call(in), said)
	case in.Patch != "":
		s.Patched(id, agent.Edits(p.Tool, in.Patch), p.State.Error.Message)
	default:
		s.Called(id, in.Workdir, p.call(in))
	}
}

func (p part) call(in input) *agent.Call {
	result := p.State.Metadata
	output := cmp.Or(p.State.Output, p.State.Error.Message)
	call := &agent.Call{Tool: p.Tool, Asked: agent.Tool, Output: output, Failed: p.State.Status == "error"}
	switch p.Tool {
	case "bash", "shell":
		call.SetCommand(in.Command)
		call.Cut = result.Truncated
		call.Unfinished = result.Exit == nil
		call.Failed = call.Failed || result.Exit != nil && *result.Exit != 0
	case "read":
		call.SetFile(agent.FileRead, cmp.Or(in.FilePath, in.Path), "")
	case "edit", "write", "multiedit":
		call.SetFile(agent.FileEdit, cmp.Or(in.FilePath, in.Path), in.NewString)
	case "task", "subagent":
		call.Asked = agent.Report
		call.Arguments = []string{in.Prompt}
	case "todowrite":
		call.SetTodos(in.Todos)
	case "question":
		call.Asked = agent.Question
		for i, choices := range result.Answers[:min(len(result.Answers), len(in.Questions))] {
			call.Answers = append(call.Answers, agent.Answer{Question: in.Questions[i].Question, Choice: strings.Join(choices, ", ")})
		}
	default:
		call.SetArguments(p.State.Input, p.Tool == "glob")
	}
	return call
}
