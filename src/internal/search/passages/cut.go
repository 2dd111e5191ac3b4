package passages

import (
	"strings"
	"unicode/utf8"

	"carryover/src/internal/memory"
)

// Sizes in bytes. A passage ends at the first paragraph's end past enough, and never goes past most.
const (
	enough = 400
	most   = 900
	// maxMessage is how much of one message is indexed.
	maxMessage = 200_000
)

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
