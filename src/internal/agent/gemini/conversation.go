package gemini

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"carryover/src/internal/agent"
)

// snapshotTag encloses the summary that a compaction leaves in place of the conversation.
const snapshotTag = "state_snapshot"

// conversation is a whole session: the older format as it is, and the newer once its lines are added up.
type conversation struct {
	header
	Messages []*message `json:"messages"`

	byID map[string]*message
	// compacting says that the lines repeat what a compaction kept.
	compacting bool
	// justRewound says that the last line was a mark with RewindTo.
	justRewound bool
}

type header struct {
	Session string `json:"sessionId"`
	Project string `json:"projectHash"`
	Kind    string `json:"kind"`
	Summary string `json:"summary"`
}

type message struct {
	ID        string          `json:"id"`
	Timestamp agent.Stamp     `json:"timestamp"`
	Type      string          `json:"type"`
	Content   json.RawMessage `json:"content"`
	// Display is a prompt before the client put files or a command's text in its place.
	Display json.RawMessage `json:"displayContent"`
	Model   string          `json:"model"`
	Calls   []toolCall      `json:"toolCalls"`
	// RewindTo makes this a mark: the message that it names and all later ones were taken back.
	RewindTo string `json:"$rewindTo"`

	offset int64
}

// record is one line of the newer format: the header, a message, or a change to what came before.
type record struct {
	header
	message
	Set *struct {
		Summary  string    `json:"summary"`
		Updated  string    `json:"lastUpdated"`
		Messages []message `json:"messages"`
	} `json:"$set"`
	Patch *struct{} `json:"$patch"`
}

func readConversation(t *agent.Transcript) *conversation {
	c := &conversation{byID: map[string]*message{}}
	if !agent.OpeningOf(t.Path).Has("messages") {
		for line, rec := range agent.Records[record](t) {
			c.addLine(rec, line.Offset)
		}
		return c
	}
	t.Document(c)
	c.Messages = slices.DeleteFunc(c.Messages, func(m *message) bool { return m == nil })
	for i, m := range c.Messages {
		m.offset = int64(i)
	}
	return c
}

func (c *conversation) addLine(line *record, offset int64) {
	// When a request fails or is cancelled, the client rolls it back with the same mark as the user's rewind.
	// Only then does it note the time on the very next line. The user has taken nothing back.
	if c.justRewound && line.Set != nil && line.Set.Updated != "" && line.Set.Messages == nil {
		c.Messages[len(c.Messages)-1].RewindTo = ""
	}
	c.justRewound = false
	switch {
	case line.Session != "":
		c.header = line.header
	case line.Patch != nil: // it trims what the model is sent, and changes nothing that happened
		c.compacting = false
	case line.Set != nil:
		c.compacting = false
		c.Summary = cmp.Or(line.Set.Summary, c.Summary)
		for _, m := range line.Set.Messages {
			if c.byID[m.ID] == nil {
				c.add(m, offset)
			}
		}
		c.compacting = false
	default:
		c.add(line.message, offset)
	}
}

// add keeps a message at the place of its first line, with the content of its last.
func (c *conversation) add(m message, offset int64) {
	earlier := c.byID[m.ID]
	if earlier != nil {
		m.offset = earlier.offset
		*earlier = m
		return
	}
	if c.compacting && m.Model == "" {
		return
	}
	c.compacting = m.Type == "user" && isSnapshot(agent.TextOf(m.Content))
	c.justRewound = m.RewindTo != ""
	m.offset = offset
	c.Messages = append(c.Messages, &m)
	if m.ID != "" {
		c.byID[m.ID] = &m
	}
}

func isSnapshot(text string) bool {
	return agent.HasPrefix(strings.TrimSpace(text), "<"+snapshotTag+">", "<scratchpad>") && strings.Contains(text, "</"+snapshotTag+">")
}

func eventsOf(t *agent.Transcript) []agent.Event {
	c := readConversation(t)
	path := t.Path
	s := &agent.Script{Subagent: c.Kind == "subagent"}
	session := cmp.Or(c.Session, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	if s.Subagent && filepath.Base(filepath.Dir(filepath.Dir(path))) == "chats" {
		session = filepath.Base(filepath.Dir(path)) // the folder is named after the parent
	}
	s.Now = agent.Event{Session: session, Dir: rootOf(path, c.Project), At: t.Written}
	firstEvent := map[string]int{}
	for _, m := range c.Messages {
		s.Now.At = t.TimeOf(m.Timestamp, s.Now.At)
		s.Now.Offset = m.offset
		firstEvent[m.ID] = len(s.Events)
		first, rewinds := firstEvent[m.RewindTo]
		if m.RewindTo != "" && rewinds {
			s.Undo(slices.DeleteFunc(slices.Clone(s.Events[first:]), func(e agent.Event) bool { return e.Kind == agent.Rewind }))
		}
		m.addTo(s)
	}
	s.EndRewind("")
	s.Say(agent.Title, s.ID("title"), c.Summary)
	return s.Events
}

func (m *message) addTo(s *agent.Script) {
	id := s.ID(cmp.Or(m.ID, string(m.Timestamp)))
	text := agent.TextOf(m.Content)
	switch {
	case m.Type == "gemini" && text == "[The previous response was interrupted before it completed.]": // the client's words
	case m.Type == "gemini":
		s.Say(agent.Reply, id, text)
		for _, call := range m.Calls {
			call.addTo(s)
		}
	case m.Type == "user" && isSnapshot(text):
		s.Say(agent.Compaction, id, agent.Inside(text, "overall_goal")+"\n"+agent.Inside(text, "task_state"))
	case m.Type == "user" && strings.HasPrefix(text, "I ran the following shell command:"):
		_, rest, _ := strings.Cut(text, "```sh\n")
		command, output, _ := strings.Cut(rest, "\n```")
		s.Shown(id, &agent.Call{Asked: agent.Command, Command: command, Output: output})
	case m.Type == "user":
		s.Prompt(agent.Event{Kind: agent.Prompt, ID: id, Text: typed(cmp.Or(agent.TextOf(m.Display), text))})
	case m.Type == "info" && text == "Request cancelled.":
		s.Say(agent.Interruption, id, "")
	}
}

// typed drops what the client added to a user's message.
func typed(message string) string {
	message, _, _ = strings.Cut(message, "--- Content from referenced files ---")
	message = strings.TrimSpace(agent.WithoutTags(message, "hook_context", "session_context", "loaded_context"))
	if agent.HasPrefix(message, "System: ", "This is the Gemini CLI. We are setting up",
		"Here is the user's editor context", "Here is a summary of changes in the user's editor context") {
		return ""
	}
	return message
}
