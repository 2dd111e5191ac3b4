package copilot

import (
	"cmp"
	"strings"

	"carryover/src/internal/agent"
)

// input holds the arguments that matter, of whichever tool has them.
type input struct {
	Command  string `json:"command"`
	Path     string `json:"path"`
	NewText  string `json:"new_str"`
	Prompt   string `json:"prompt"`
	Question string `json:"question"`
}

func readCall(start, end data) *agent.Call {
	var in input
	agent.Decode(start.Arguments, &in)
	call := &agent.Call{Tool: start.Tool, Asked: agent.Tool, Output: cmp.Or(end.Result.Content, end.Error.Message), Failed: !end.Success}
	switch start.Tool {
	case "bash", "powershell":
		call.Asked = agent.Command
		call.SetCommand(in.Command)
		call.PowerShell = start.Tool == "powershell"
		readExit(call)
	case "view":
		call.Asked = agent.FileRead
		call.SetFile(in.Path)
	case "edit", "create":
		call.Asked = agent.FileEdit
		call.SetFile(in.Path)
		call.Written = in.NewText
	case "task":
		call.Asked = agent.Report
		call.Arguments = []string{in.Prompt}
	case "ask_user":
		call.Asked = agent.Question
		_, choice, answered := strings.Cut(call.Output, ": ")
		if answered {
			call.Answers = []agent.Answer{{Question: in.Question, Choice: choice}}
		}
	default:
		call.SetArguments(start.Arguments, start.Tool == "glob")
	}
	return call
}

// readExit reads the note that ends a command's output, such as "<exited with exit code 1>".
// The client calls every command that it could start a success.
func readExit(call *agent.Call) {
	text := strings.TrimSpace(call.Output)
	start := max(0, strings.LastIndexByte(text, '<'))
	_, code, exited := strings.Cut(text[start:], " with exit code ")
	call.Cut = strings.HasPrefix(text, "Output too large")
	call.Unfinished = !exited || !strings.HasSuffix(code, ">")
	if !call.Unfinished {
		call.Output = text[:start]
		call.Failed = call.Failed || code != "0>"
	}
}
