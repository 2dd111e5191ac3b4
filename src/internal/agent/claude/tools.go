package claude

import (
	"cmp"
	"maps"
	"slices"
	"strings"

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
		var all any
		decode(arguments, &all)
		use.addArgument("", all)
		use.Named = namedArguments(all)
		use.Ours = strings.HasPrefix(tool, "mcp__") && strings.Contains(tool, "carryover")
		return use
	}
	decode(arguments, &use.input)
	in := &use.input
	switch use.Asked {
	case agent.FileRead, agent.FileEdit:
		use.File = cmp.Or(in.FilePath, in.NotebookPath)
		use.Paths = []string{use.File}
		use.Written = in.NewString
	case agent.Command:
		use.Command = in.Command
		use.PowerShell = tool == "PowerShell"
		program, _, _ := strings.Cut(strings.TrimSpace(in.Command), " ")
		use.Ours = strings.HasSuffix("/"+strings.TrimSuffix(strings.Trim(program, `"'`), ".exe"), "/carryover")
	case agent.Report:
		use.Arguments = []string{in.Description, in.Prompt}
	case agent.Todos:
		use.readTodos()
	}
	return use
}

// addArgument sorts the texts given to a tool that has no kind of its own into paths and the rest.
func (use *toolUse) addArgument(name string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for _, inner := range slices.Sorted(maps.Keys(value)) {
			use.addArgument(inner, value[inner])
		}
	case []any:
		for _, item := range value {
			use.addArgument(name, item)
		}
	case string:
		if namesPath(name) || use.Tool == "Glob" {
			use.Paths = append(use.Paths, strings.TrimPrefix(value, "file://"))
		} else {
			use.Arguments = append(use.Arguments, value)
		}
	}
}

func namedArguments(all any) (named []agent.Argument) {
	byName, _ := all.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		value, isText := byName[name].(string)
		if !isText {
			encoded, _ := json.Marshal(byName[name]) // it was JSON a moment ago
			value = string(encoded)
		}
		named = append(named, agent.Argument{Name: name, Value: value})
	}
	return named
}

// namesPath goes by the end of an argument's name, since MCP servers choose their own.
func namesPath(argument string) bool {
	argument = strings.TrimSuffix(strings.ToLower(argument), "s")
	endings := []string{"path", "file", "filename", "dir", "directory", "folder", "glob", "cwd", "root", "uri", "source", "destination"}
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(argument, ending) })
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
