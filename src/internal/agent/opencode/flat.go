package opencode

import (
	"cmp"
	"strconv"

	"github.com/goccy/go-json"

	"carryover/src/internal/agent"
)

// flatMessage is a message of OpenCode 2, which has no info and parts.
type flatMessage struct {
	ID      string  `json:"id"`
	Type    string  `json:"type"`
	Time    moment  `json:"time"`
	Text    string  `json:"text"`
	Content []part  `json:"content"`
	Error   failure `json:"error"`
	// Status and Summary are a compaction's.
	Status  string `json:"status"`
	Summary string `json:"summary"`
	// Location is where the session has moved to.
	Location location `json:"location"`
}

type location struct {
	Directory string `json:"directory"`
}

// failure is an object in OpenCode 2, and before that only its message.
type failure struct {
	Type    string `json:"type"`
	Message string `json:"message"`
}

func (f *failure) UnmarshalJSON(value []byte) error {
	type object failure
	agent.Decode(value, (*object)(f))
	_ = json.Unmarshal(value, &f.Message) // it is one or the other
	return nil
}

// addTo leaves out the types that the client writes itself, such as synthetic, system and skill.
func (m flatMessage) addTo(s *agent.Script, id string) {
	s.Now.Dir = cmp.Or(m.Location.Directory, s.Now.Dir)
	switch {
	case m.Type == "user":
		s.Prompt(agent.Event{Kind: agent.Prompt, ID: id, Text: agent.WithoutTags(m.Text, "system-reminder")})
	case m.Type == "compaction" && m.Status == "completed":
		s.Say(agent.Compaction, id, m.Summary)
	case m.Type == "assistant":
		for i, p := range m.Content {
			partID := id + "/" + strconv.Itoa(i)
			switch p.Type {
			case "tool":
				p.addCall(s, partID)
			case "text":
				s.Say(agent.Reply, partID, p.Text)
			}
		}
	}
	if m.Error.Type == "aborted" {
		s.Say(agent.Interruption, id, "")
	}
}
