// Package codex is the adapter for OpenAI's Codex. No other package reads its
// transcripts or its hooks' payloads, or decides anything by its tools' names.
package codex

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"carryover/src/internal/agent"
	"carryover/src/internal/project/config"
)

// CLI is the adapter for Codex, in the terminal, the editor and the app.
type CLI struct{}

// Name is the client's name on the command line.
func (CLI) Name() string { return "codex" }

// Resume is the command that goes on with a session.
func (CLI) Resume(session string) string { return agent.WithSession("codex resume ", session) }

func home(env config.Env) string { return env.Folder("CODEX_HOME", ".codex") }

// History lists the transcripts of sessions that started in or below the folders.
func (c CLI) History(env config.Env, dirs []string) []string {
	paths := agent.JSONLIn(filepath.Join(home(env), "sessions"))
	paths = append(paths, agent.JSONLIn(filepath.Join(home(env), "archived_sessions"))...)
	return agent.StartedIn(dirs, paths, func(path string) string {
		head, err := c.Head(path)
		if _, refused := errors.AsType[*agent.UnreadableError](err); refused && len(dirs) > 0 {
			return dirs[0] // it may be theirs, so the import is to say why it was not read
		}
		return head.Dir
	})
}

// Writes reports whether a transcript is Codex's.
func (CLI) Writes(opening agent.Opening) bool {
	return slices.Contains([]string{"session_meta", "turn_context", "response_item", "event_msg"}, opening["type"])
}

// header is the payload of a transcript's first record.
type header struct {
	ID        string      `json:"id"`
	Timestamp agent.Stamp `json:"timestamp"`
	Cwd       string      `json:"cwd"`
	Git       struct {
		Branch string `json:"branch"`
	} `json:"git"`
	// Source is a word such as "cli" or "exec", or for a subagent an object.
	Source       json.RawMessage `json:"source"`
	ThreadSource string          `json:"thread_source"`
	// Root is the session that a subagent works for, and Parent the thread that started it.
	Root   string `json:"session_id"`
	Parent string `json:"parent_thread_id"`
	// Mode is "paginated" if a revert starts a new rollout, and Base is how much of the history before it that one keeps.
	Mode string `json:"history_mode"`
	Base struct {
		Rollout string `json:"thread_id"`
		End     int64  `json:"end_byte_offset"`
	} `json:"history_base"`
	// OwnFrom numbers the first record that is no copy of the parent's.
	OwnFrom int `json:"subagent_history_start_ordinal"`
}

func readHeader(path string) (header, error) {
	type record struct {
		Type      string      `json:"type"`
		Timestamp agent.Stamp `json:"timestamp"`
		Payload   header      `json:"payload"`
	}
	first, err := agent.First[record](path)
	h := first.Payload
	h.Timestamp = cmp.Or(h.Timestamp, first.Timestamp)
	if first.Type != "session_meta" || h.ID == "" {
		h.ID = nameOf(path)
	}
	return h, err
}

// headless reports whether a program sent a turn's prompt. trigger is what started the turn, if the client says.
// It outranks what started the thread, since a person can go on in a program's, and another agent can write to a person's.
func (h header) headless(trigger string) bool {
	switch {
	case trigger == "user", trigger == "edit_user_message", strings.HasPrefix(trigger, "composer"):
		return false
	case trigger == "exec", agent.HasPrefix(trigger, "automation", "app_tool_"):
		return true
	}
	return string(h.Source) == `"exec"` || string(h.Source) == `"mcp"` || h.ThreadSource == "automation"
}

func (h header) ofSubagent() bool {
	return h.Parent != "" || h.ThreadSource == "subagent" || strings.Contains(string(h.Source), `"subagent"`)
}

// session is the one that a transcript's events belong to, which for a subagent is its parent's.
func (h header) session() string {
	if !h.ofSubagent() {
		return h.ID
	}
	if h.Root != "" && h.Root != h.ID {
		return h.Root
	}
	var source struct {
		Subagent struct {
			Spawn struct {
				Parent string `json:"parent_thread_id"`
			} `json:"thread_spawn"`
		} `json:"subagent"`
	}
	agent.Decode(h.Source, &source)
	return cmp.Or(h.Parent, source.Subagent.Spawn.Parent, h.ID)
}

// Subagents looks among the later transcripts, since the names of sessions/Y/M/D/rollout-TIME sort by time.
func (CLI) Subagents(path string) []string {
	sessions := filepath.Join(path, "..", "..", "..", "..")
	parent, err := readHeader(path)
	if err != nil || filepath.Base(sessions) != "sessions" {
		return nil
	}
	return slices.DeleteFunc(agent.JSONLIn(sessions), func(other string) bool {
		if other <= path {
			return true
		}
		h, _ := readHeader(other) // what cannot be read worked for nobody
		return !h.ofSubagent() || h.session() != parent.ID
	})
}

// Head reads only the first record.
func (CLI) Head(path string) (agent.Head, error) {
	h, err := readHeader(path)
	return agent.Head{Dir: h.Cwd, At: agent.TimeOf(h.Timestamp, time.Time{})}, err
}

// Read yields the events of each record.
func (CLI) Read(t *agent.Transcript, yield func([]agent.Event) bool) error {
	h, err := readHeader(t.Path)
	if err != nil {
		return err
	}
	p := newParser(t, h)
	if h.Mode == "paginated" {
		p.end = revertedFrom(t.Path, h)
	}
	for line, rec := range agent.Records[record](t) {
		p.parse(rec, line.Offset)
		if !yield(p.Take()) {
			break
		}
	}
	return t.Err
}
