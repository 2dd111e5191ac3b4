package session

import (
	"slices"

	"carryover/src/internal/agent"
	"carryover/src/internal/secret"
)

// Secrets are the values that a user gave away in a session, in <private> or
// in a shape that gets redacted. The agent may repeat them where nothing
// announces them. They are never stored: only the Places are, so that a later
// process can collect them from the transcript again.
type Secrets struct {
	Places []Place

	values []string
	// prompt is the offset of the latest prompt, from which reading can start.
	prompt int64
}

// Place is a stretch of a transcript, by the offsets of its first and last events.
type Place struct {
	From, To int64
	// Exposes marks the event from which on the session is exposed.
	Exposes bool `json:",omitempty"`
}

// Collect notes the secrets in what the user says in an event.
func (s *Secrets) Collect(e agent.Event) {
	if e.Kind == agent.Prompt && !e.Aside && !e.Queued {
		s.prompt = e.Offset
	}
	known := len(s.values)
	switch e.Kind {
	case agent.Prompt, agent.Rejection:
		s.add(e.Text)
		s.add(e.Pasted)
	case agent.Question:
		for _, answer := range e.Call.Answers {
			s.add(answer.Choice)
		}
	}
	place := Place{From: s.prompt, To: e.Offset}
	if len(s.values) > known && !slices.Contains(s.Places, place) {
		s.Places = append(s.Places, place)
	}
}

func (s *Secrets) add(text string) {
	for _, value := range secret.Values(text) {
		if !slices.Contains(s.values, value) {
			s.values = append(s.values, value)
		}
	}
}

// Hide is text without the secrets.
func (s *Secrets) Hide(text string) string {
	if len(s.values) == 0 {
		return text
	}
	return secret.Hide(text, s.values)
}

// hideInCall hides the secrets before anything is cut out of a call: half a secret would not be recognised.
func (s *Secrets) hideInCall(call *agent.Call) *agent.Call {
	if len(s.values) == 0 {
		return call
	}
	hidden := *call
	hidden.File = s.Hide(call.File)
	hidden.Command = s.Hide(call.Command)
	hidden.Output = s.Hide(call.Output)
	return &hidden
}
