package claude

import (
	"cmp"
	"os"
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
	Command      string                      `json:"command"`
	Background   bool                        `json:"run_in_background"`
	FilePath     string                      `json:"file_path"`
	NotebookPath string                      `json:"notebook_path"`
	NewString    string                      `json:"new_string"`
	Prompt       string                      `json:"prompt"`
	Description  string                      `json:"description"`
	Plan         string                      `json:"plan"`
	Subject      string                      `json:"subject"`
	TaskID       string                      `json:"taskId"`
	Status       string                      `json:"status"`
	Todos        []agent.ListedTodo          `json:"todos"`
	Questions    []struct{ Question string } `json:"questions"`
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
	in := &use.input
	agent.Decode(arguments, in)
	switch {
	case use.Asked == agent.FileRead, use.Asked == agent.FileEdit:
		use.SetFile(use.Asked, cmp.Or(in.FilePath, in.NotebookPath), in.NewString)
	case use.Asked == agent.Command:
		use.SetCommand(in.Command)
		use.PowerShell = tool == "PowerShell"
	case use.Asked == agent.Report:
		use.Arguments = []string{in.Description, in.Prompt}
	case tool == "TodoWrite":
		use.SetTodos(in.Todos)
	case tool == "TaskCreate":
		use.Todos = []agent.Todo{{Text: in.Subject}}
	case tool == "TaskUpdate" && in.Status != "":
		use.Todos = []agent.Todo{{Key: in.TaskID, Done: in.Status == "completed" || in.Status == "deleted"}}
	}
	return use
}

// maxSavedOutput bounds how much is read of an output that the client saved to a file.
const maxSavedOutput = 4 << 20

// result is the client's structured copy of a tool's result.
type result struct {
	Interrupted  bool   `json:"interrupted"`
	BackgroundID string `json:"backgroundTaskId"`
	// Excuse is set for a non-zero exit that the client does not report as a failure, such as grep's.
	Excuse    string            `json:"returnCodeInterpretation"`
	SavedPath string            `json:"persistedOutputPath"`
	SavedSize int64             `json:"persistedOutputSize"`
	Answers   map[string]string `json:"answers"`
	Plan      string            `json:"plan"`
	Subagent  string            `json:"agentId"`
	Status    string            `json:"status"`
	Task      struct {
		ID string `json:"id"`
	} `json:"task"`
}

// finish adds a result to its call, and returns the kind and text of the event that they make.
func (use *toolUse) finish(b block, r result) (agent.Kind, string) {
	use.Failed = b.IsError
	if !b.IsError && (use.Asked == agent.FileRead || use.Asked == agent.FileEdit) {
		return use.Asked, "" // most of a transcript is such results, so they are left undecoded
	}
	text := agent.TextOf(b.Content)
	// Only the client's own error can open with these words: a command's failure opens with its exit code.
	if b.IsError && agent.HasPrefix(text, "The user doesn't want to proceed", "The user doesn't want to take this action") {
		return agent.Rejection, feedbackIn(text)
	}
	text = withoutClientTags(text)
	defer use.DropDenial()
	switch {
	case use.Asked == agent.Command:
		use.ran(text, r)
	case b.IsError, use.Asked == agent.Tool:
		use.Output = text
		return agent.Tool, ""
	case use.Asked == agent.Question:
		use.answered(text, r)
	case use.Asked == agent.Plan:
		return agent.Plan, cmp.Or(r.Plan, use.input.Plan)
	case use.Asked == agent.Report && (use.input.Background || r.Status == "async_launched"):
		use.Unfinished = true
		return agent.Tool, ""
	case use.Asked == agent.Report:
		report, _, _ := strings.Cut(agent.WithoutTags(text, "usage"), "\nagentId: ")
		return agent.Report, strings.TrimSpace(report)
	case use.Tool == "TaskCreate":
		number, _, _ := strings.Cut(strings.TrimPrefix(text, "Task #"), " ")
		use.Todos[0].Key = cmp.Or(r.Task.ID, number)
	}
	return use.Asked, ""
}

// feedbackIn finds what the user said in rejecting a call.
func feedbackIn(rejection string) string {
	for _, lead := range []string{"the user said:", "reason for the rejection:"} {
		_, said, ok := strings.Cut(rejection, lead)
		if ok {
			said, _, _ = strings.Cut(said, "\n\nNote: The user's next message")
			typed, _ := Typed(said)
			return typed
		}
	}
	return ""
}

// ran notes how a command went, whether a transcript or a hook tells of it.
func (use *toolUse) ran(output string, r result) {
	use.Output = output
	use.Failed = use.Failed || r.Excuse != ""
	use.Unfinished = r.Interrupted || r.BackgroundID != "" || use.input.Background ||
		agent.HasPrefix(output, "[Request interrupted", "Command running in background", "<tool_use_error>", "Permission to use")
	path := r.SavedPath
	if path == "" && strings.HasPrefix(output, "<persisted-output>") {
		_, after, _ := strings.Cut(output, " saved to: ")
		path, _, _ = strings.Cut(after, "\n")
	} else if path == "" {
		return
	}
	whole, ok := savedOutput(path, r.SavedSize)
	use.Cut = !ok || strings.Contains(output, "persist limit; only the first")
	if ok {
		use.Output = whole
	}
}

// savedOutput reads the file to which the client moved an output that was too
// long, and reports whether all of the output is there.
func savedOutput(path string, size int64) (string, bool) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxSavedOutput || info.Size() < max(size, 1) {
		return "", false
	}
	content, err := os.ReadFile(path)
	return string(content), err == nil
}

func (use *toolUse) answered(text string, r result) {
	for _, q := range use.input.Questions {
		choice := r.Answers[q.Question]
		_, after, ok := strings.Cut(text, `"`+q.Question+`"="`)
		if ok && choice == "" {
			choice, _, _ = strings.Cut(after, `"`)
		}
		if choice != "" {
			use.Answers = append(use.Answers, agent.Answer{Question: q.Question, Choice: choice})
		}
	}
}
