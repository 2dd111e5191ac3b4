// Package opencode is the adapter for what `opencode export` writes.
package opencode

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"carryover/src/internal/agent"
	"carryover/src/internal/project/config"
)

// Export is the adapter for OpenCode.
type Export struct{}

// Name is the client's name on the command line.
func (Export) Name() string { return "opencode" }

// Resume is the command that goes on with a session.
func (Export) Resume(session string) string { return agent.WithSession("opencode --session ", session) }

// History is empty: the client keeps its sessions in a database of its own, and only exports are read.
func (Export) History(config.Env, []string) []string { return nil }

// Writes reports whether a file is an export of OpenCode's.
func (Export) Writes(opening agent.Opening) bool { return opening.Has("info", "messages") }

type export struct {
	Info struct {
		ID        string   `json:"id"`
		Parent    string   `json:"parentID"`
		Directory string   `json:"directory"`
		Location  location `json:"location"`
		Title     string   `json:"title"`
		Time      moment   `json:"time"`
		// Revert names the first of the messages that the user has undone.
		Revert struct {
			Message string `json:"messageID"`
		} `json:"revert"`
	} `json:"info"`
	Messages []message `json:"messages"`
}

func (e *export) dir() string { return cmp.Or(e.Info.Directory, e.Info.Location.Directory) }

type moment struct {
	Created agent.Stamp `json:"created"`
}

type message struct {
	flatMessage
	Info struct {
		ID    string `json:"id"`
		Role  string `json:"role"`
		Mode  string `json:"mode"`
		Time  moment `json:"time"`
		Error struct {
			Name string `json:"name"`
		} `json:"error"`
	} `json:"info"`
	Parts []part `json:"parts"`
}

// Head says where and when a session began.
func (Export) Head(path string) (agent.Head, error) {
	t, err := agent.Open(path, agent.Position{})
	if err != nil {
		return agent.Head{}, err
	}
	defer t.Close()
	var e export
	t.Document(&e)
	return agent.Head{Dir: strings.Clone(e.dir()), At: agent.TimeOf(e.Info.Time.Created, time.Time{})}, t.Err
}

// Read decodes the whole export.
func (Export) Read(t *agent.Transcript, yield func([]agent.Event) bool) error {
	return t.ReadWhole(eventsOf, yield)
}

func eventsOf(t *agent.Transcript) []agent.Event {
	var e export
	t.Document(&e)
	s := &agent.Script{Subagent: e.Info.Parent != ""}
	s.Now = agent.Event{Session: cmp.Or(e.Info.Parent, e.Info.ID), Dir: e.dir(), At: t.TimeOf(e.Info.Time.Created, t.Written)}
	for i, m := range e.Messages {
		id := cmp.Or(m.Info.ID, m.ID, strconv.Itoa(i))
		if id == e.Info.Revert.Message {
			break
		}
		s.Now.At = t.TimeOf(cmp.Or(m.Info.Time, m.Time).Created, s.Now.At)
		s.Now.Offset = int64(i)
		m.addTo(s, s.ID(id))
	}
	if !strings.HasPrefix(e.Info.Title, "New session - ") {
		s.Say(agent.Title, s.ID("title"), e.Info.Title)
	}
	return s.Events
}

func (m message) addTo(s *agent.Script, id string) {
	if m.Type != "" {
		m.flatMessage.addTo(s, id)
		return
	}
	var typed []string
	for i, p := range m.Parts {
		partID := id + "/" + strconv.Itoa(i)
		switch {
		case p.Type == "tool":
			p.addCall(s, partID)
		case p.Type != "text" || p.Synthetic || p.Ignored:
		case m.Info.Role == "user":
			typed = append(typed, agent.WithoutTags(p.Text, "system-reminder"))
		case m.Info.Mode == "compaction":
			s.Say(agent.Compaction, partID, agent.WithoutTags(p.Text, "system-reminder"))
		default:
			s.Say(agent.Reply, partID, p.Text)
		}
	}
	s.Prompt(agent.Event{Kind: agent.Prompt, ID: id, Text: strings.Join(typed, "\n")})
	if m.Info.Error.Name == "MessageAbortedError" {
		s.Say(agent.Interruption, id, "")
	}
}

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
