// Package agent describes a coding agent's session in words that belong to no
// one client: the events of a transcript, and the request and answer of a hook.
// Each client has an Adapter in a package below this one.
package agent

import (
	"slices"
	"time"

	"carryover/src/internal/shell"
)

// Kind says what an event is. Queued jobs hold its number, so new kinds go at the end.
type Kind int

// The kinds of event.
const (
	Prompt       Kind = iota + 1 // Text is what a person typed, and Pasted what they pasted
	Reply                        // Text is what the agent wrote to them
	Tool                         // a call that failed, or that no other kind describes
	Recap                        // Text is the client's account of the session so far
	Compaction                   // Text is what the summary that replaced the conversation says of the work in hand
	FileRead                     // Call.File was read
	FileEdit                     // Call.File was changed
	Command                      // Call.Command ran; commits are found in these
	Question                     // the user gave Call.Answers
	Rejection                    // the user turned Call down, saying Text
	Todos                        // Call.Todos changed
	Plan                         // the user approved the plan in Text; without a Call it stands in for a prompt
	Report                       // Text is a subagent's final report; one that ran in the background has no Call
	Notice                       // the client showed the agent what is not learned: Text, or a file or the user's own command in Call
	Interruption                 // the user stopped the agent
	Title                        // Text is the session's title
	PullRequest                  // Text is the address of the session's pull request
	Rewind                       // the user went back and took Undone out of the conversation; ID is the next prompt's
)

// Works reports whether the kind is a call with which the agent gets on with its work, or tries to.
func (k Kind) Works() bool {
	return slices.Contains([]Kind{Tool, FileRead, FileEdit, Command, Question, Rejection, Plan, Report}, k)
}

// Event is one thing that happened in a session. Its text is not yet redacted.
type Event struct {
	Kind Kind
	// ID is the same in every file that a resumed or forked session copies the event to.
	ID      string
	At      time.Time
	Session string
	Dir     string
	Branch  string
	// Offset is where the event's line starts. Reading again from the offset of
	// a prompt that is not Aside gives the same messages as reading on.
	Offset int64
	// Aside marks what is none of the conversation's own messages, such as a
	// subagent's work or the client's bookkeeping. It may be yielded more than once.
	Aside bool

	Text   string
	Pasted string
	// Queued marks a prompt that was typed while the agent worked on an earlier one.
	Queued bool
	// Headless marks a prompt that a program sent, with nobody at the keyboard.
	Headless bool
	// PlannedIn is the transcript of the session that wrote a plan and then cleared its context.
	PlannedIn string
	// Chosen marks a title that the user gave.
	Chosen bool

	Call   *Call
	Undone []Event
}

// Call is a use of a tool, with its result once there is one.
type Call struct {
	// Tool is the client's name for the tool. It is for showing, not for deciding.
	Tool string
	// Asked is the kind of event that the call is if it succeeds.
	Asked Kind
	// Ours says that the call asks carryover itself.
	Ours bool

	// File is the one file that is read or changed.
	File string
	// Paths are all the files, folders and patterns that the call was pointed at, File among them.
	Paths []string
	// Arguments are the other texts given to a Tool, or a subagent's instructions.
	Arguments []string
	// Named are all the arguments of a Tool, in the order of their names.
	Named []Argument
	// Written is the text that a FileEdit put in place of another.
	Written string

	Command    string
	PowerShell bool

	// Output is kept for a Command and a Tool.
	Output string
	// Cut says that part of the output is lost, so it cannot prove a success.
	Cut    bool
	Failed bool
	// Unfinished says that the call was interrupted or sent to the background.
	Unfinished bool
	// Guarded says that one of the user's guards kept it from running.
	Guarded bool

	Answers []Answer
	// Todos are changes to the todo list, or with AllTodos the whole of it.
	Todos    []Todo
	AllTodos bool

	// line is parsed from the text in parsed.
	line   shell.Line
	parsed string
}

// Line is Command, parsed once however often it is asked for.
func (c *Call) Line() shell.Line {
	if c.parsed == c.Command && c.parsed != "" {
		return c.line
	}
	c.parsed = c.Command
	if c.PowerShell {
		c.line = shell.ParsePowerShell(c.Command)
	} else {
		c.line = shell.Parse(c.Command)
	}
	return c.line
}

// Argument is one argument of a tool, with its value as JSON, or without quotes if that is a text.
type Argument struct{ Name, Value string }

// Answer is the user's choice at one of the agent's questions.
type Answer struct{ Question, Choice string }

// Todo is one line of the agent's todo list. A line without a Key is known by
// its text, and a change to a known line may have no Text.
type Todo struct {
	Key, Text string
	Done      bool
}
