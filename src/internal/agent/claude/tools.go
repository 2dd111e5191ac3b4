package claude

import (
	"cmp"

	"github.com/goccy/go-json"

	"carryover/src/internal/agent"
)

// kindOf is the kind of event that a successful call of a tool is.
func kindOf(tool string) agent.Kind {
	switch tool {
	case "Bash", "PowerShell":
		return agent.Command
	case "Read", "NotebookRead":
		return agent.FileRead
	case "Edit", "Write", "MultiEdit", "NotebookEdit":
		return agent.FileEdit
	case "AskUserQuestion":
		return agent.Question
	case "TodoWrite", "TaskCreate", "TaskUpdate":
		return agent.Todos
	case "ExitPlanMode", "exit_plan_mode":
		return agent.Plan
	case "Task", "Agent":
		return agent.Report
	}
	return agent.Tool
}

// input holds the arguments that matter, of whichever tool has them.
type input struct {
	Command      string `json:"command"`
	Background   bool   `json:"run_in_background"`
	FilePath     string `json:"file_path"`
	NotebookPath string `json:"notebook_path"`
	NewString    string `json:"new_string"`
	Prompt       string `json:"prompt"`
	Description  string `json:"description"`
	Plan         string `json:"plan"`
	Subject      string `json:"subject"`
	TaskID       string `json:"taskId"`
	Status       string `json:"status"`
	Todos        []struct {
		Content string `json:"content"`
		Status  string `json:"status"`
	} `json:"todos"`
	Questions []struct {
		Question string `json:"question"`
	} `json:"questions"`
}

// toolUse is a call that waits for its result.
type toolUse struct {
	agent.Call
	input input
	// dir is where the call started; its result's record names where it ended.
	dir string
}

func readToolUse(tool string, arguments json.RawMessage) *toolUse {
	use := &toolUse{Call: agent.Call{Tool: tool, Asked: kindOf(tool)}}
	if use.Asked == agent.Tool {
		use.SetArguments(arguments, tool == "Glob")
		return use
	}
	agent.Decode(arguments, &use.input)
	in := &use.input
	switch use.Asked {
	case agent.FileRead, agent.FileEdit:
		use.SetFile(cmp.Or(in.FilePath, in.NotebookPath))
		use.Written = in.NewString
	case agent.Command:
		use.SetCommand(in.Command)
		use.PowerShell = tool == "PowerShell"
	case agent.Report:
		use.Arguments = []string{in.Description, in.Prompt}
	case agent.Todos:
		use.readTodos()
	}
	return use
}

func (use *toolUse) readTodos() {
	in := &use.input
	switch {
	case use.Tool == "TodoWrite":
		use.AllTodos = true
		for _, todo := range in.Todos {
			use.Todos = append(use.Todos, agent.Todo{Text: todo.Content, Done: todo.Status == "completed"})
		}
	case use.Tool == "TaskCreate":
		use.Todos = []agent.Todo{{Text: in.Subject}}
	case in.Status != "":
		use.Todos = []agent.Todo{{Key: in.TaskID, Done: in.Status == "completed" || in.Status == "deleted"}}
	}
}
