// Package peers turns other tools' data into memories: a claude-mem database,
// an engram database or export, and Claude Code's auto-memory folder.
package peers

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"carryover/src/internal/agent"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/textfile"
	"carryover/src/internal/secret"
	"carryover/src/internal/store/foreign"
)

// ErrUnknown says that a path holds none of the formats of this package.
var ErrUnknown = errors.New("not another memory tool's data")

// Project is a project as the other tool knows it. Either field may be empty.
type Project struct{ Name, Dir string }

// Item is a memory and where it belongs. A personal one has Global set.
type Item struct {
	memory.Memory
	Home Project
}

// Source is all that another tool's database, export or folder holds.
type Source struct {
	Tool    string
	Items   []Item
	Skipped map[string]int // how many records, by reason
}

// Read recognises the data at path by its content and reads it. A folder
// stands for the tool's database inside it.
func Read(path string) (*Source, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return readFolder(path)
	}
	if !info.Mode().IsRegular() {
		return nil, ErrUnknown // looking into a pipe would consume it
	}
	start, err := textfile.Head(path, 4096)
	switch {
	case err != nil:
		return nil, err
	case bytes.HasPrefix(start, []byte(foreign.Header)):
		return readDatabase(path)
	case isEngramExport(start):
		return readEngramExport(path)
	}
	return nil, ErrUnknown
}

func readFolder(path string) (*Source, error) {
	for _, name := range []string{"claude-mem.db", "engram.db"} {
		_, err := os.Stat(filepath.Join(path, name))
		if err == nil {
			return Read(filepath.Join(path, name))
		}
	}
	if isAutoMemory(path) {
		return readAutoMemory(path)
	}
	return nil, ErrUnknown
}

// tables are those of another tool's database, by name.
type tables = map[string]foreign.Table

func readDatabase(path string) (*Source, error) {
	db, err := foreign.Read(path, "sessions", "sdk_sessions", "observations", "memories", "session_summaries", "overviews", "user_prompts")
	switch {
	case err != nil:
		return nil, fmt.Errorf("reading %s: %w; stop the tool that writes it and try again, or import a backup of it", path, err)
	case isClaudeMem(db):
		return fromClaudeMem(db), nil
	case db["sessions"].Has("directory") && db["observations"].Has("content"):
		return fromEngram(db["sessions"].Rows, db["observations"].Rows, db["user_prompts"].Rows), nil
	}
	const advice = "to move carryover's own memories, use `carryover export`"
	return nil, fmt.Errorf("%s is a SQLite database, but neither claude-mem's nor engram's; %s", path, advice)
}

const credentials = "a list of credentials"

func newSource(tool string) *Source { return &Source{Tool: tool, Skipped: map[string]int{}} }

// add keeps a record, named by origin, unless there is a reason to skip it.
// It redacts before it shortens, since half a secret is no longer recognised.
func (src *Source) add(item Item, limit int, origin ...string) {
	text := strings.TrimSpace(secret.Redact(item.Text))
	switch {
	case text == "":
		src.Skipped["empty or private"]++
	case secret.IsDump(item.Text):
		src.Skipped[credentials]++
	case item.CreatedAt.IsZero():
		src.Skipped["date missing or not in the form 2026-01-31 09:30:00"]++
	default:
		item.ID = memory.NewID(append(origin, src.Tool)...)
		item.Text = memory.Clip(text, limit)
		item.Status = memory.Active
		item.Source = memory.ByImport
		item.Home.Name = strings.TrimSpace(item.Home.Name)
		item.Files = item.Files[:min(len(item.Files), memory.MaxFiles)]
		item.Evidence.Quote = "imported from " + src.Tool
		src.Items = append(src.Items, item)
	}
}

// addPrompt keeps a prompt as an episode, unless it is an "ok" or a slash command.
func (src *Source) addPrompt(item Item, origin ...string) {
	text := strings.TrimSpace(item.Text)
	if len(text) < 20 || text[0] == '/' || text[0] == '<' {
		src.Skipped["a short prompt or a command"]++
		return
	}
	item.Kind = memory.Episode
	src.add(item, memory.MaxPrompt, origin...)
}

// parseDate gives the zero time for what is no date.
func parseDate(text string) time.Time {
	return agent.TimeOf(agent.Stamp(strings.TrimSpace(text)), time.Time{})
}

// lines joins the parts that say something new.
func lines(parts ...string) string {
	text := ""
	for _, part := range parts {
		part = strings.TrimSpace(part)
		if !strings.Contains(text, part) {
			text += "\n" + part
		}
	}
	return strings.TrimSpace(text)
}
