package claude

import (
	"strings"

	"github.com/goccy/go-json"

	"carryover/src/internal/agent"
)

// record is one line of a transcript. Fields that are not named here are skipped unread.
type record struct {
	Type      string      `json:"type"`
	Subtype   string      `json:"subtype"`
	UUID      string      `json:"uuid"`
	Timestamp agent.Stamp `json:"timestamp"`
	SessionID string      `json:"sessionId"`
	Cwd       string      `json:"cwd"`
	Branch    string      `json:"gitBranch"`
	// Parent is the record before this one in the conversation. A compaction's first record has only a LogicalParent.
	Parent        string `json:"parentUuid"`
	LogicalParent string `json:"logicalParentUuid"`
	Entrypoint    string `json:"entrypoint"`

	Sidechain bool   `json:"isSidechain"`
	Meta      bool   `json:"isMeta"`
	Compact   bool   `json:"isCompactSummary"`
	APIError  bool   `json:"isApiErrorMessage"`
	Origin    origin `json:"origin"`
	// TurnOrigin says who started a turn: "human", "sdk", "scheduled", "peer" and more. Older clients do not say.
	TurnOrigin string `json:"turnOrigin"`
	Message    struct {
		Role    string  `json:"role"`
		Model   string  `json:"model"`
		Content []block `json:"content"`
	} `json:"message"`
	Content    json.RawMessage `json:"content"`
	Result     result          `json:"toolUseResult"`
	Attachment attachment      `json:"attachment"`

	Operation   string `json:"operation"`
	Reason      string `json:"reason"`
	Title       string `json:"aiTitle"`
	CustomTitle string `json:"customTitle"`
	PullRequest string `json:"prUrl"`
}

type attachment struct {
	Type   string          `json:"type"`
	Mode   string          `json:"commandMode"`
	Meta   bool            `json:"isMeta"`
	Origin origin          `json:"origin"`
	Prompt json.RawMessage `json:"prompt"`
	File   string          `json:"filename"`
}

type origin struct {
	Kind string `json:"kind"`
}

const human = "human"

// other reports whether a message is known to come from something else than a person.
func (o origin) other() bool { return o.Kind != "" && o.Kind != human }

// headless reports whether a program sent a prompt, by the most exact field that the record has.
func (rec *record) headless() bool {
	if rec.TurnOrigin != "" {
		return rec.TurnOrigin != human
	}
	return rec.Origin.Kind != human && runByProgram(rec.Entrypoint)
}

// runByProgram reads the client's name for what started it: `claude -p`, an SDK, or its action for CI.
func runByProgram(entrypoint string) bool {
	return strings.HasPrefix(entrypoint, "sdk-") || entrypoint == "claude-code-github-action"
}

// block is a part of a message: text, a tool call or a tool's result.
type block struct {
	Type    string          `json:"type"`
	Text    string          `json:"text"`
	ID      string          `json:"id"`
	Name    string          `json:"name"`
	Input   json.RawMessage `json:"input"`
	CallID  string          `json:"tool_use_id"`
	Content json.RawMessage `json:"content"`
	IsError bool            `json:"is_error"`
}

// misread reports whether a block has a text, a call or a result under a type that is unknown.
// The tools that the API runs itself have types such as server_tool_use, and are left out on purpose.
func (b block) misread() bool {
	ofTool := strings.HasSuffix(b.Type, "tool_use") || strings.HasSuffix(b.Type, "tool_result")
	return b.Text != "" || !ofTool && (b.Input != nil || b.CallID != "")
}
