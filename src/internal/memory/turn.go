package memory

import "strings"

// outcomeMark parts a prompt from its outcome in an episode's text, which is a public format.
const outcomeMark = "\n→ "

// Turn is what an episode tells. The Outcome is empty if there was no reply.
type Turn struct{ Prompt, Outcome string }

// Turn reads an episode. The text of any other memory is all Prompt.
func (m Memory) Turn() Turn {
	prompt, outcome, _ := strings.Cut(m.Text, outcomeMark)
	return Turn{Prompt: prompt, Outcome: outcome}
}

// String is the text of the turn's episode.
func (t Turn) String() string {
	if t.Outcome == "" {
		return t.Prompt
	}
	return t.Prompt + outcomeMark + t.Outcome
}
