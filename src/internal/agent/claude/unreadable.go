package claude

import (
	"io"
	"os"
	"strings"

	"carryover/src/internal/agent"
)

// sniffed is how much of a file is looked at to say what it is.
const sniffed = 256 << 10

// otherClients are told apart by words that the first record of their transcripts has.
var otherClients = []struct{ name, key, otherKey string }{
	{"Codex", `"session_meta"`, `"payload"`},
	{"Codex", `"response_item"`, `"payload"`},
	{"Gemini CLI", `"projectHash"`, `"sessionId"`},
	{"Copilot CLI", `"session.start"`, `"data"`},
	{"OpenCode", `"projectID"`, `"info"`},
}

// Writes reports whether a transcript is Claude Code's.
func (c Code) Writes(path string) bool {
	head, err := c.Head(path)
	return err == nil && head.Dir != ""
}

// whyUnreadable explains a file that yielded nothing. It returns nil if there
// is no cause to name: a session in which nothing was said yields nothing too.
func whyUnreadable(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, sniffed))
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
	if hasPrefix(start, "\xff\xfe", "\xfe\xff", "{\x00") {
		return "it is saved as UTF-16; save it as UTF-8 and try again"
	}
	for _, client := range otherClients {
		if strings.Contains(start, client.key) && strings.Contains(start, client.otherKey) && !strings.Contains(start, `"parentUuid"`) {
			return "it is a transcript of " + client.name + ", and only Claude Code's can be read"
		}
	}
	firstLine, _, _ := strings.Cut(start, "\n")
	if strings.Contains(firstLine, "}\r{") {
		return "its lines end in CR alone; save it with LF or CRLF line ends and try again"
	}
	return ""
}
