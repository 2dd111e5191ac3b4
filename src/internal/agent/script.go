package agent

import (
	"path"
	"strconv"
	"strings"

	"carryover/src/internal/memory"
)

// MaxPending bounds the calls that wait for a result which never comes.
const MaxPending = 1024

// Script gathers the events of a session as an adapter finds them.
type Script struct {
	// Now has the session, time, folder and offset of the events to come.
	Now    Event
	Events []Event
	// Subagent says that the session's prompts and replies pass between two models, so only its calls count.
	Subagent bool

	called bool
	// undone waits for the next prompt.
	undone []Event
}

// Take returns the events that have gathered, which are valid until the next is added.
func (s *Script) Take() []Event {
	events := s.Events
	s.Events = events[:0]
	return events
}

func (s *Script) event(kind Kind, id string) Event {
	e := s.Now
	e.Kind = kind
	e.ID = id
	return e
}

// ID makes a client's id for a message unique among sessions.
func (s *Script) ID(local string) string { return memory.NewID(s.Now.Session, local) }

// Say adds a text of the agent's or the client's, unless it is empty.
func (s *Script) Say(kind Kind, id, text string) {
	e := s.event(kind, id)
	e.Text = strings.TrimSpace(WithoutTags(text, InjectedTag))
	e.Aside = kind == Title || kind == Interruption
	if !s.Subagent && (e.Text != "" || kind == Interruption) {
		s.Events = append(s.Events, e)
	}
}

// Shown adds a file or a command's output that the user had the client put before the agent.
func (s *Script) Shown(id string, call *Call) {
	e := s.event(Notice, id)
	e.Aside = true
	e.Call = call
	s.Events = append(s.Events, e)
}

// Prompt adds what the user said, which is in the Kind, ID, Text, Pasted, Queued and Headless of said.
func (s *Script) Prompt(said Event) {
	e := s.event(said.Kind, said.ID)
	e.Text = strings.TrimSpace(WithoutTags(said.Text, InjectedTag))
	e.Pasted = strings.TrimSpace(said.Pasted)
	e.Queued = said.Queued
	e.Headless = said.Headless
	// Before a subagent's first call its prompts are asides: nothing is learned from them, but their secrets are hidden.
	e.Aside = s.Subagent
	if e.Text == "" && e.Pasted == "" || s.Subagent && s.called {
		return
	}
	s.EndRewind(e.ID)
	s.Events = append(s.Events, e)
}

// Called adds a call that has its result. dir is where it ran, if that is not the session's folder.
func (s *Script) Called(id, dir string, call *Call) {
	kind := call.Asked
	if call.Failed && kind != Command {
		kind = Tool
	}
	e := s.event(kind, id)
	e.Call = call
	if path.IsAbs(dir) || strings.Contains(dir, ":") { // the transcript may come from another system
		e.Dir = dir
	} else if dir != "" {
		e.Dir = path.Join(e.Dir, dir)
	}
	call.Output = WithoutTags(call.Output, InjectedTag)
	call.DropDenial()
	switch kind {
	case Report:
		e.Text = strings.TrimSpace(call.Output)
		call.Output = ""
	case FileRead, FileEdit, Todos, Question:
		call.Output = ""
	}
	s.called = true
	if !s.Subagent || kind != Todos { // a subagent's todo list is not the session's
		s.Events = append(s.Events, e)
	}
}

// Patched adds the calls that one patch stands for. failure is the error, if it was not applied.
func (s *Script) Patched(id string, edits []*Call, failure string) {
	for i, edit := range edits {
		edit.Failed = failure != ""
		edit.Output = failure
		s.Called(id+"/"+strconv.Itoa(i), "", edit)
	}
}

// Rejected adds a call that the user turned down, with what they said.
func (s *Script) Rejected(id string, call *Call, said string) {
	e := s.event(Rejection, id)
	e.Call = call
	e.Text = strings.TrimSpace(said)
	call.Failed = true
	s.called = true
	s.Events = append(s.Events, e)
}

// Undo notes that the user took events out of the conversation. The Rewind comes with the next prompt.
func (s *Script) Undo(events []Event) { s.undone = append(s.undone, events...) }

// EndRewind adds the Rewind that is waiting, if one is.
func (s *Script) EndRewind(nextPrompt string) {
	if len(s.undone) == 0 {
		return
	}
	e := s.event(Rewind, nextPrompt)
	e.Aside = true
	e.Undone = s.undone
	s.undone = nil
	s.Events = append(s.Events, e)
}
