package search

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/passages"
	"carryover/src/internal/store"
)

// neighbourChars is how much of a turn beside the one asked for is written out.
const neighbourChars = 1200

// Turn is a prompt and all that was said until the next.
type Turn struct {
	// ID is that of its episode.
	ID       string    `json:"id"`
	At       time.Time `json:"at"`
	Messages []Message `json:"messages"`
}

// Message is one thing that was said in a turn.
type Message struct {
	ID   string      `json:"id"`
	Role memory.Role `json:"role"`
	Text string      `json:"text"`
	// Excerpts says that the transcript is gone, and only the start of each passage is left.
	Excerpts bool `json:"excerpts,omitempty"`
}

// turnsAround reads an episode's turn, between the one before it and the one after it.
func turnsAround(w *workspace.Workspace, st *store.Store, episode store.Row) ([]Turn, error) {
	before, after, err := st.Around(store.Outline{N: episode.N, Session: episode.SessionID, Created: episode.CreatedAt}, 1)
	if err != nil {
		return nil, err
	}
	var turns []Turn
	for _, number := range slices.Concat(before, []int64{episode.N}, after) {
		rows, err := st.Load([]int64{number})
		if err != nil || len(rows) == 0 {
			return nil, err
		}
		said, err := passages.Of(w, st, number)
		if err != nil {
			return nil, err
		}
		if len(said) > 0 {
			turns = append(turns, Turn{ID: rows[0].ID, At: rows[0].CreatedAt, Messages: messagesOf(said)})
		}
	}
	return turns, nil
}

func messagesOf(said []store.PassageRow) (messages []Message) {
	for i, p := range said {
		if i == 0 || p.MessageID != said[i-1].MessageID || p.Role != said[i-1].Role {
			messages = append(messages, Message{ID: p.MessageID, Role: p.Role})
		}
		m := &messages[len(messages)-1]
		m.Text += p.Text
		if p.Cut {
			m.Text += "\n"
			m.Excerpts = true
		}
	}
	return messages
}

// describeTurns writes the turn of the episode with the given id out in full, and of the others the prompt and the last word.
func describeTurns(turns []Turn, id string) string {
	var out strings.Builder
	heading := "The turn before"
	for _, turn := range turns {
		messages, limit := turn.Messages, math.MaxInt
		if turn.ID == id {
			heading = "This turn"
		} else {
			limit = neighbourChars
			messages = slices.Compact([]Message{messages[0], messages[len(messages)-1]})
		}
		fmt.Fprintf(&out, "\n%s (id %s)\n", heading, turn.ID)
		for _, m := range messages {
			// Indented, so that no text can pose as another message.
			text := memory.Clip(strings.TrimSpace(memory.Printable(m.Text)), limit)
			fmt.Fprintf(&out, "  %s: %s\n", m.Role, strings.ReplaceAll(text, "\n", "\n    "))
		}
		if turn.ID == id {
			heading = "The turn after"
		}
		if turn.ID == id && slices.ContainsFunc(messages, func(m Message) bool { return m.Excerpts }) {
			out.WriteString("  (Only excerpts are left, since the transcript is gone. The setting keep_replies stores all of it.)\n")
		}
	}
	return out.String()
}

// ShortenTurns brings each turn within about so many characters. It keeps the prompt, and gives the room to what was said last.
func (d *Detail) ShortenTurns(limit int) {
	for _, turn := range d.Turns {
		room := limit
		turn.Messages[0].Text = memory.Clip(turn.Messages[0].Text, max(room/2, 1))
		room -= utf8.RuneCountInString(turn.Messages[0].Text)
		for i := len(turn.Messages) - 1; i > 0; i-- {
			turn.Messages[i].Text = memory.Clip(turn.Messages[i].Text, max(room, 1))
			room -= utf8.RuneCountInString(turn.Messages[i].Text)
		}
	}
}
