package agent

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/goccy/go-json"
)

// InjectedTag encloses what carryover hands to an agent, which must never be learned a second time.
const InjectedTag = "carryover"

// Decode reports whether data is JSON. A field whose type differs from ours
// is left empty, since fields change their shape between versions of the client.
func Decode(data []byte, v any) bool {
	err := json.Unmarshal(data, v)
	_, mismatch := errors.AsType[*json.UnmarshalTypeError](err)
	return err == nil || mismatch
}

// TextOf reads a message's content, which is a string, a block or a list of blocks, without the model's thoughts.
func TextOf(content json.RawMessage) (text string) {
	if bytes.HasPrefix(content, []byte("{")) {
		content = slices.Concat([]byte("["), content, []byte("]"))
	}
	if !bytes.HasPrefix(content, []byte("[")) {
		Decode(content, &text)
		return text
	}
	var blocks []struct {
		Text    string
		Thought bool
	}
	Decode(content, &blocks)
	var texts []string
	for _, block := range blocks {
		if !block.Thought && block.Text != "" {
			texts = append(texts, block.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// HasPrefix reports whether a text opens with any of the prefixes.
func HasPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// WithSession ends a command with a session's id. An id that a shell could take for more gets no command.
func WithSession(command, session string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
	if session == "" || session[0] == '-' || strings.Trim(session, plain) != "" {
		return ""
	}
	return command + session
}

// Inside is the text of the first element of the given name.
func Inside(text, tag string) string {
	_, after, _ := strings.Cut(text, "<"+tag+">")
	body, _, _ := strings.Cut(after, "</"+tag+">")
	return strings.TrimSpace(body)
}

// WithoutTags removes every element of the given names. One that is not closed
// is a person writing about the tag, unless it opens the text.
func WithoutTags(text string, tags ...string) string {
	for _, tag := range tags {
		if strings.Contains(text, "<"+tag) {
			text = withoutTag(text, tag)
		}
	}
	return text
}

func withoutTag(text, tag string) string {
	var kept strings.Builder
	for first := true; ; first = false {
		before, element, found := strings.Cut(text, "<"+tag)
		_, after, closed := strings.Cut(element, "</"+tag+">")
		opensText := found && first && strings.TrimSpace(before) == ""
		if !closed && !opensText {
			return kept.String() + text
		}
		kept.WriteString(before)
		text = after
	}
}
