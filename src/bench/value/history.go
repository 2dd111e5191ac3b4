package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"carryover/src/bench/drive"
)

// session is one transcript, and the state of its replay.
type session struct {
	id      string
	records []record
	// probe says that the session only listens: it leaves no transcript for later ones to learn from.
	probe bool

	started, inTurn bool
	calls           map[string]block
	// window is the text of each line that is in the session's context window.
	window []string
}

// record is a line of a transcript. The benchmark reads it by itself, so that
// the product's reader is measured and not trusted.
type record struct {
	Type      string    `json:"type"`
	UUID      string    `json:"uuid"`
	Time      time.Time `json:"timestamp"`
	Cwd       string    `json:"cwd"`
	Branch    string    `json:"gitBranch"`
	Sidechain bool      `json:"isSidechain"`
	Meta      bool      `json:"isMeta"`
	Compact   bool      `json:"isCompactSummary"`
	Message   struct {
		ID      string  `json:"id"`
		Content content `json:"content"`
		Usage   usage   `json:"usage"`
	} `json:"message"`
	Result     json.RawMessage `json:"toolUseResult"`
	Operation  string          `json:"operation"`
	Enqueued   content         `json:"content"`
	Attachment struct {
		Type   string  `json:"type"`
		Prompt content `json:"prompt"`
	} `json:"attachment"`

	line    []byte
	session *session
	// copied says that a resumed session only repeats it.
	copied bool
	// queued is a prompt that was typed while Claude worked, and that reaches it at this record.
	queued string
}

type usage struct {
	Input      int `json:"input_tokens"`
	Output     int `json:"output_tokens"`
	CacheWrite int `json:"cache_creation_input_tokens"`
	CacheRead  int `json:"cache_read_input_tokens"`
}

type block struct {
	Type    string          `json:"type"`
	Text    string          `json:"text"`
	ID      string          `json:"id"`
	Name    string          `json:"name"`
	Input   json.RawMessage `json:"input"`
	CallID  string          `json:"tool_use_id"`
	Content content         `json:"content"`
	IsError bool            `json:"is_error"`
}

// content is a list of blocks, which a transcript may also give as one string.
type content []block

func (c *content) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte(`"`)) {
		return json.Unmarshal(data, (*[]block)(c))
	}
	*c = content{{Type: "text"}}
	return json.Unmarshal(data, &(*c)[0].Text)
}

func (c content) text() string {
	var parts []string
	for _, b := range c {
		if b.Type == "text" {
			parts = append(parts, b.Text)
		}
	}
	return strings.TrimSpace(strings.Join(parts, "\n"))
}

func (r record) spoken() bool { return r.Type == "user" || r.Type == "assistant" }

// readSessions reads a history's sessions, in the order of their starts.
func readSessions(folder string) []*session {
	paths := drive.Must(filepath.Glob(filepath.Join(folder, "*.jsonl")))
	var sessions []*session
	for _, path := range paths {
		data := drive.Must(os.ReadFile(path))
		s := parseSession(strings.TrimSuffix(filepath.Base(path), ".jsonl"), data)
		if slices.ContainsFunc(s.records, record.spoken) {
			sessions = append(sessions, s)
		}
	}
	slices.SortFunc(sessions, func(a, b *session) int {
		return cmp.Or(a.first().Time.Compare(b.first().Time), cmp.Compare(a.id, b.id))
	})
	return sessions
}

func parseSession(id string, transcript []byte) *session {
	s := &session{id: id, calls: map[string]block{}}
	for line := range bytes.Lines(transcript) {
		r := record{line: line, session: s}
		drive.Check(json.Unmarshal(line, &r))
		s.records = append(s.records, r)
	}
	s.followQueue()
	return s
}

// followQueue finds the prompts that reached Claude in the middle of a turn. Older clients only note that
// one was removed from the queue; newer ones also attach it. A dequeued prompt has a user record of its own.
func (s *session) followQueue() {
	attaches := slices.ContainsFunc(s.records, func(r record) bool { return r.Attachment.Type == "queued_command" })
	var waiting []string
	for i, r := range s.records {
		switch {
		case r.Attachment.Type == "queued_command":
			s.records[i].queued = promptIn(r.Attachment.Prompt.text())
		case r.Operation == "enqueue":
			waiting = append(waiting, r.Enqueued.text())
		case r.Operation == "popAll":
			waiting = nil
		case r.Operation != "" && len(waiting) > 0:
			if r.Operation == "remove" && !attaches {
				s.records[i].queued = promptIn(waiting[0])
			}
			waiting = waiting[1:]
		}
	}
}

func (s *session) first() record { return s.records[slices.IndexFunc(s.records, record.spoken)] }

// interleave puts the records of all sessions in the order in which they were
// written, since sessions overlap.
func interleave(sessions []*session) []record {
	seen := map[string]bool{}
	var all []record
	for _, s := range sessions {
		var clock time.Time
		for i, r := range s.records {
			identity := cmp.Or(r.UUID, r.Time.String()+r.queued)
			s.records[i].copied = seen[identity]
			seen[identity] = true
			if clock.IsZero() && r.spoken() && !s.records[i].copied {
				clock = r.Time
			}
		}
		for _, r := range s.records {
			if r.spoken() && r.Time.After(clock) {
				clock = r.Time
			}
			r.Time = clock
			all = append(all, r)
		}
	}
	slices.SortStableFunc(all, func(a, b record) int { return a.Time.Compare(b.Time) })
	return all
}

// checkouts lists the folders in which sessions started, the longest first. All
// are checkouts of the one repository.
func checkouts(sessions []*session) []string {
	var dirs []string
	for _, s := range sessions {
		dir := s.first().Cwd
		if dir != "" && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	all := slices.Clone(dirs)
	dirs = slices.DeleteFunc(dirs, func(dir string) bool {
		return slices.ContainsFunc(all, func(above string) bool {
			below, inside := strings.CutPrefix(dir, above+"/")
			return inside && !strings.Contains(below, "worktrees/")
		})
	})
	slices.SortFunc(dirs, func(a, b string) int { return len(b) - len(a) })
	return dirs
}

// typed is the prompt that the client would hand to a hook for a user's record, or "".
func (r record) typed() string {
	if r.Type != "user" || r.Meta || r.Compact {
		return ""
	}
	return promptIn(r.Message.Content.text())
}

// promptIn is what a person typed of a message, or "" if the client wrote it.
func promptIn(text string) string {
	if strings.HasPrefix(text, "<command-message>") {
		return strings.TrimSpace(element(text, "command-name") + " " + element(text, "command-args"))
	}
	for _, clients := range []string{"[Request interrupted", "<command-name>", "<local-command", "<bash-", "<task-notification"} {
		if strings.HasPrefix(text, clients) {
			return ""
		}
	}
	return text
}

func element(text, tag string) string {
	_, after, _ := strings.Cut(text, "<"+tag+">")
	inner, _, _ := strings.Cut(after, "</"+tag+">")
	return inner
}

// shortID is how labels name a record.
func (r record) shortID() string { return r.UUID[:min(8, len(r.UUID))] }

// typedPrompts lists what the developer typed, for a model that labels or judges.
func typedPrompts(sessions []*session) string {
	interleave(sessions) // marks the copied records
	var out strings.Builder
	for i, s := range sessions {
		fmt.Fprintf(&out, "\n## session %d (%s)\n", i+1, s.first().Time.Format("2006-01-02T15:04"))
		for _, r := range s.records {
			prompt := cmp.Or(r.queued, r.typed())
			if prompt != "" && !r.copied && !r.Sidechain {
				fmt.Fprintf(&out, "[%s %s] %s\n", cmp.Or(r.shortID(), "queued"), r.Time.Format("01-02T15:04"), clip(prompt, promptChars))
			}
		}
	}
	return out.String()
}

// ownTokens sums what the sessions cost. A message is counted once, though each of its blocks has a record.
func ownTokens(sessions []*session) (fresh, cacheReads int) {
	messages := map[string]usage{}
	for _, s := range sessions {
		for _, r := range s.records {
			if r.Type == "assistant" && r.Message.Usage.Output >= messages[r.Message.ID].Output {
				messages[r.Message.ID] = r.Message.Usage
			}
		}
	}
	for _, u := range messages {
		fresh += u.Input + u.Output + u.CacheWrite
		cacheReads += u.CacheRead
	}
	return fresh, cacheReads
}
