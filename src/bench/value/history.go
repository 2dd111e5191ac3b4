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
)

// session is one transcript, and the state of its replay.
type session struct {
	id      string
	number  int
	records []record

	started, inTurn bool
	calls           map[string]block
	// window is what carryover has put into the session's context window.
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
		Content content `json:"content"`
	} `json:"message"`
	Result json.RawMessage `json:"toolUseResult"`

	line    []byte
	session *session
	// copied says that a resumed session only repeats it.
	copied bool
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
func readSessions(folder string) ([]*session, error) {
	paths, err := filepath.Glob(filepath.Join(folder, "*.jsonl"))
	if err != nil {
		return nil, fmt.Errorf("list %s: %w", folder, err)
	}
	var sessions []*session
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		s := &session{id: strings.TrimSuffix(filepath.Base(path), ".jsonl"), calls: map[string]block{}}
		for line := range bytes.Lines(data) {
			r := record{line: line, session: s}
			if err := json.Unmarshal(line, &r); err != nil {
				return nil, fmt.Errorf("read %s, line %d: %w", path, len(s.records)+1, err)
			}
			s.records = append(s.records, r)
		}
		if slices.ContainsFunc(s.records, record.spoken) {
			sessions = append(sessions, s)
		}
	}
	slices.SortFunc(sessions, func(a, b *session) int {
		return cmp.Or(a.first().Time.Compare(b.first().Time), cmp.Compare(a.id, b.id))
	})
	for i, s := range sessions {
		s.number = i + 1
	}
	return sessions, nil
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
			s.records[i].copied = r.UUID != "" && seen[r.UUID]
			seen[r.UUID] = true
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
	text := r.Message.Content.text()
	if r.Type != "user" || r.Meta || r.Compact {
		return ""
	}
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
