package claude

import (
	"slices"
	"strings"

	"carryover/src/internal/agent"
	"carryover/src/internal/project/textfile"
)

// sniffed is how much of a file is looked at to say what it is.
const sniffed = 256 << 10

// whyUnreadable explains a file that yielded nothing. It returns nil if there
// is no cause to name: a session in which nothing was said yields nothing too.
func whyUnreadable(path string) error {
	content, err := textfile.Start(path, sniffed)
	if err != nil {
		return err
	}
	why := describe(string(content))
	if why != "" {
		return &agent.UnreadableError{Path: path, Why: why}
	}
	return nil
}

func describe(start string) string {
	if agent.HasPrefix(start, "\xff\xfe", "\xfe\xff", "{\x00") {
		return "it is saved as UTF-16; save it as UTF-8 and try again"
	}
	firstLine, _, _ := strings.Cut(start, "\n")
	if strings.Contains(firstLine, "}\r{") {
		return "its lines end in CR alone; save it with LF or CRLF line ends and try again"
	}
	if isForeign(start) {
		return agent.UnknownFormat
	}
	return ""
}

// isForeign reports whether a file opens with JSON, but has nothing that the client's records have.
func isForeign(start string) bool {
	has := func(word string) bool { return strings.Contains(start, `"`+word+`"`) }
	spoken := has("type") && has("message") && (has("user") || has("assistant"))
	numbered := has("type") && slices.ContainsFunc([]string{"sessionId", "uuid", "leafUuid", "messageId"}, has)
	return !spoken && !numbered && len(agent.ReadOpening(strings.NewReader(start))) > 0
}

// Writes claims no transcript: the client's records have no one shape, so it gets those that no other adapter claims.
func (Code) Writes(agent.Opening) bool { return false }
