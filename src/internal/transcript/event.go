// Package transcript reads Claude Code's JSONL as typed events, and tells what
// a person typed from everything else.
package transcript

import (
	"strings"
	"time"
)

// Kind says what an event is.
type Kind int

// The kinds of event.
const (
	Prompt     Kind = iota + 1 // text that a person typed
	Reply                      // text that Claude wrote to them
	Tool                       // a tool call, once its result is in
	Recap                      // the client's account of the session so far
	Compaction                 // the summary that replaced the conversation
)

// Event is one thing that happened in a session. Its text is not yet redacted.
type Event struct {
	Kind Kind
	// ID is the record's uuid or the tool call's id. It is the same in every
	// file that a resumed or forked session copies it to.
	ID      string
	At      time.Time
	Session string
	Dir     string
	Branch  string
	// Offset is where the event's line starts. Reading again from a prompt's
	// offset gives the same events as reading on.
	Offset int64
	Text   string
	Call   *Call
}

// Call is a tool call with its result.
type Call struct {
	Name  string
	Input Input
	// Output is kept only for Bash.
	Output     string
	Failed     bool
	Unfinished bool // interrupted or sent to the background
	Rejected   bool
	// Feedback is what the user said when rejecting the call.
	Feedback string
	Answers  []Answer
	// TaskID is the number that TaskCreate gave its task.
	TaskID string
}

// Input holds the arguments that matter, of whichever tool has them.
type Input struct {
	Command      string `json:"command"`
	Background   bool   `json:"run_in_background"`
	FilePath     string `json:"file_path"`
	NotebookPath string `json:"notebook_path"`
	Todos        []Todo `json:"todos"`
	Subject      string `json:"subject"`
	TaskID       string `json:"taskId"`
	Status       string `json:"status"`
	Questions    []struct {
		Question string `json:"question"`
	} `json:"questions"`
}

// Todo is one line of the TodoWrite list.
type Todo struct {
	Content string `json:"content"`
	Status  string `json:"status"`
}

// Answer is the user's choice at an AskUserQuestion.
type Answer struct{ Question, Choice string }

// File is the file that the call reads or changes, if any.
func (in Input) File() string {
	if in.FilePath != "" {
		return in.FilePath
	}
	return in.NotebookPath
}

// Edits reports whether the named tool changes the file that it is given.
func Edits(tool string) bool {
	return tool == "Edit" || tool == "Write" || tool == "MultiEdit" || tool == "NotebookEdit"
}

// Ours reports whether the call asks carryover itself.
func (c *Call) Ours() bool {
	if c.Name != "Bash" {
		return strings.HasPrefix(c.Name, "mcp__") && strings.Contains(c.Name, "carryover")
	}
	program, _, _ := strings.Cut(strings.TrimSpace(c.Input.Command), " ")
	return strings.HasSuffix("/"+strings.Trim(program, `"'`), "/carryover")
}
