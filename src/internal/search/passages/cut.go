package passages

import (
	"slices"
	"strings"
	"unicode/utf8"

	"carryover/src/internal/memory"
	"carryover/src/internal/session"
)

// Sizes in bytes. A passage ends at the first paragraph's end past enough, and never goes past most.
const (
	enough = 400
	most   = 900
	// maxMessage is how much of one message is indexed.
	maxMessage = 200_000
)

// roleOf is the role in which a message is indexed, or "". A request to remember is a memory of its own.
func roleOf(voice session.Voice) memory.Role {
	switch voice {
	case session.Typed, session.Chose:
		return memory.UserRole
	case session.Sent:
		return memory.ProgramRole
	case session.Replied:
		return memory.AgentRole
	case session.Reported:
		return memory.SubagentRole
	case session.Planned:
		return memory.PlanRole
	case session.Committed:
		return memory.CommitRole
	case session.Opened:
		return memory.PullRequestRole
	}
	return ""
}

// passagesOf cuts up all that was said in some turns. last is the offset of the last message that has a passage.
func passagesOf(turns []*session.Turn) (passages []memory.Passage, last int64) {
	for _, t := range turns {
		for _, m := range joinChoices(t.Messages) {
			role := roleOf(m.Voice)
			if role == "" {
				continue
			}
			parts := cut(m.ID, role, strings.TrimSpace(memory.Printable(m.Text)))
			if len(parts) > 0 && (!m.Aside || !slices.Contains(passages, parts[0])) {
				passages = append(passages, parts...)
				last = max(last, m.Offset)
			}
		}
	}
	return passages, last
}

// joinChoices makes one message of the answers that the user gave at once.
func joinChoices(messages []session.Message) (joined []session.Message) {
	for i, m := range messages {
		if i > 0 && m.Voice == session.Chose && messages[i-1].ID == m.ID {
			joined[len(joined)-1].Text += "\n" + m.Text
		} else {
			joined = append(joined, m)
		}
	}
	return joined
}

// cut parts a message into passages. Joined again, they are the message.
func cut(messageID string, role memory.Role, text string) (passages []memory.Passage) {
	text = memory.Clip(text, maxMessage)
	for text != "" {
		size := firstPassage(text)
		part := text[:size]
		passages = append(passages, memory.Passage{ID: memory.NewID(messageID, part), MessageID: messageID, Role: role, Text: part})
		text = text[size:]
	}
	return passages
}

// firstPassage is the size of a text's first passage.
func firstPassage(text string) int {
	if len(text) <= most {
		return len(text)
	}
	room := text[enough:most]
	at := strings.Index(room, "\n\n")
	if at >= 0 {
		return enough + at + len("\n\n")
	}
	for _, boundary := range []string{"\n", ". ", "。", " "} {
		at := strings.LastIndex(room, boundary)
		if at >= 0 {
			return enough + at + len(boundary)
		}
	}
	size := most
	for !utf8.RuneStart(text[size]) {
		size--
	}
	return size
}
