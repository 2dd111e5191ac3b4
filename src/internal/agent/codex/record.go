package codex

import (
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"carryover/src/internal/agent"
)

// record is one line of a transcript. Fields that are not named here are skipped unread.
type record struct {
	Timestamp agent.Stamp `json:"timestamp"`
	Ordinal   int         `json:"ordinal"`
	Type      string      `json:"type"`
	Payload   struct {
		item
		// Item is what newer versions wrap in an "item_completed".
		Item item `json:"item"`
	} `json:"payload"`
}

// item is anything that happened. Its Type says which of the fields it has.
type item struct {
	Type        string `json:"type"`
	ID          string `json:"id"`
	CallID      string `json:"call_id"`
	Turn        string `json:"turn_id"`
	Cwd         string `json:"cwd"`
	Attribution struct {
		Trigger string `json:"turn_trigger"`
	} `json:"turn_attribution"`
	Metadata struct {
		// Kinds say what each block of a message is, such as "user.text".
		Kinds []string `json:"content_item_kinds"`
	} `json:"internal_chat_message_metadata_passthrough"`

	Role    string          `json:"role"`
	Message string          `json:"message"`
	Text    string          `json:"text"`
	Content json.RawMessage `json:"content"`
	Title   string          `json:"thread_name"`
	Undone  int             `json:"num_turns"`

	Name      string          `json:"name"`
	Namespace string          `json:"namespace"`
	Arguments json.RawMessage `json:"arguments"`
	Action    json.RawMessage `json:"action"`
	Input     string          `json:"input"`
	Output    json.RawMessage `json:"output"`

	Command  json.RawMessage     `json:"command"`
	Source   json.RawMessage     `json:"source"`
	Status   string              `json:"status"`
	Printed  string              `json:"aggregated_output"`
	ExitCode *int                `json:"exit_code"`
	Success  bool                `json:"success"`
	Changes  map[string]struct{} `json:"changes"`
}

// fromUser reports whether a message to the model is a prompt. The client sends its own in the user's role too,
// and a version that does not name their kinds wraps each in a tag.
func (it *item) fromUser() bool {
	if len(it.Metadata.Kinds) > 0 {
		return slices.Contains(it.Metadata.Kinds, "user.text")
	}
	text, _ := typed(agent.TextOf(it.Content))
	return text != "" && (text[0] != '<' || !strings.HasSuffix(text, ">"))
}

// wrappers are the tags in which the client puts its own words into a user's message.
var wrappers = []string{
	"environment_context", "user_instructions", "INSTRUCTIONS", "turn_aborted", "subagent_notification", "user_shell_command",
	"skill", "hook_prompt", "in-app-browser-context", "heartbeat", "system_instruction", "system-instruction", agent.InjectedTag,
}

// typed splits a user's message into their request and what they attached to it, and drops what the client added.
func typed(message string) (request, attached string) {
	if strings.HasPrefix(message, "# AGENTS.md instructions") {
		_, message, _ = strings.Cut(message, "\n")
	}
	for _, tag := range wrappers {
		if strings.Contains(message, "</"+tag+">") {
			message = agent.WithoutTags(message, tag)
		}
	}
	attached, request, found := strings.Cut(message, "## My request for Codex:")
	if !found && strings.HasPrefix(strings.TrimSpace(message), "# ") { // the heading of what is attached
		attached, request, found = strings.Cut(message, "\n## My request:")
	}
	if !found {
		return strings.TrimSpace(message), ""
	}
	if strings.Contains(attached, "# Context from my IDE setup") {
		attached = ""
	}
	return strings.TrimSpace(request), strings.TrimSpace(attached)
}
