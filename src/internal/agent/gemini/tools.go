package gemini

import (
	"cmp"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"carryover/src/internal/agent"
)

// toolCall is a call as a transcript has it.
type toolCall struct {
	ID     string          `json:"id"`
	Name   string          `json:"name"`
	Args   json.RawMessage `json:"args"`
	Status string          `json:"status"`
	Result []struct {
		Function struct {
			Response struct{ Output, Error string }
		} `json:"functionResponse"`
	} `json:"result"`
}

// input holds the arguments that matter, of whichever tool has them.
type input struct {
	Command      string             `json:"command"`
	Background   bool               `json:"is_background"`
	Dir          string             `json:"dir_path"`
	Directory    string             `json:"directory"`
	FilePath     string             `json:"file_path"`
	AbsolutePath string             `json:"absolute_path"`
	NewString    string             `json:"new_string"`
	Todos        []agent.ListedTodo `json:"todos"`
}

// toolUse is a call, with the folder in which it is to run if that is not the session's.
type toolUse struct {
	agent.Call
	dir        string
	background bool
}

func readToolUse(tool string, arguments json.RawMessage) *toolUse {
	use := &toolUse{Call: agent.Call{Tool: tool}}
	var in input
	agent.Decode(arguments, &in)
	switch tool {
	case "run_shell_command":
		use.SetCommand(in.Command)
		use.dir = cmp.Or(in.Dir, in.Directory)
		use.background = in.Background
	case "read_file":
		use.SetFile(agent.FileRead, cmp.Or(in.FilePath, in.AbsolutePath), "")
	case "write_file", "replace":
		use.SetFile(agent.FileEdit, in.FilePath, in.NewString)
	case "write_todos":
		use.SetTodos(in.Todos)
	default:
		use.SetArguments(arguments, tool == "glob" || tool == "read_many_files")
	}
	return use
}

func (c toolCall) addTo(s *agent.Script) {
	if !slices.Contains([]string{"success", "error", "cancelled"}, c.Status) {
		return // it has no result yet
	}
	var output string
	for _, part := range c.Result {
		output += part.Function.Response.Output + part.Function.Response.Error
	}
	use := readToolUse(c.Name, c.Args)
	if c.Status == "cancelled" && strings.Contains(output, "User ") {
		s.Rejected(s.ID(c.ID), &use.Call, "")
		return
	}
	use.finish(output, c.Status != "success")
	use.Unfinished = use.Unfinished || c.Status == "cancelled"
	s.Called(s.ID(c.ID), use.dir, &use.Call)
}

// finish notes how a call went, whether a transcript or a hook tells of it.
func (use *toolUse) finish(output string, failed bool) {
	output = strings.TrimSpace(agent.WithoutTags(output, "hook_context"))
	output = strings.TrimSuffix(strings.TrimPrefix(output, "<untrusted_context>"), "</untrusted_context>")
	use.Output = strings.TrimSpace(output)
	use.Failed = failed
	if use.Asked == agent.Command {
		use.ran()
	}
}

// ran reads a command's result. The client calls every command that ended a success, and gives
// the truth in lines after the output. Of a result in any other form, such as a summary, nothing is known.
func (use *toolUse) ran() {
	text := use.Output
	use.Cut = strings.HasPrefix(text, "Output too large")
	_, output, found := strings.Cut("\n"+text, "\nOutput: ")
	whole := found && (use.Cut || agent.HasPrefix(text, "Output: ", "Command: "))
	use.Unfinished = !whole || use.background
	if !whole {
		return
	}
	lines := strings.Split(output, "\n")
	end := len(lines)
	for ; end > 1; end-- {
		label, value, _ := strings.Cut(lines[end-1], ": ")
		if !slices.Contains([]string{"Error", "Exit Code", "Signal", "Background PIDs", "Process Group PGID"}, label) {
			break
		}
		if value == "(none)" || value == "0" {
			continue
		}
		if label == "Error" { // the command's own last line may open so too
			break
		}
		use.Failed = use.Failed || label == "Exit Code"
		use.Unfinished = use.Unfinished || label == "Signal"
	}
	if end == len(lines) { // the client's lines are not at the end, where they belong
		use.Failed = use.Failed || strings.Contains(output, "\nExit Code: ") && !strings.Contains(output, "\nExit Code: 0")
		use.Unfinished = use.Unfinished || use.Cut
	}
	use.Output = strings.TrimPrefix(strings.Join(lines[:end], "\n"), "(empty)")
}
