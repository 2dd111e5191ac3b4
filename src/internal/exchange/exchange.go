// Package exchange reads and writes the export format: one memory a line, as JSON.
package exchange

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
	"carryover/src/internal/textfile"
)

// MaxLine is the longest line of an export, in bytes.
const MaxLine = 1 << 20

// Write writes one memory.
func Write(out io.Writer, m memory.Memory) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(m)
}

// record is a line as people and other programs write it.
type record struct {
	memory.Memory
	CreatedAt string          `json:"created_at"`
	LastSeen  string          `json:"last_seen"`
	Evidence  json.RawMessage `json:"evidence"`
}

// Is reports whether the file at path is an export rather than a transcript,
// by the first of its lines that is either.
func Is(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	lines := textfile.Lines(file, MaxLine)
	for tries := 0; tries < 20 && lines.Scan(); {
		var probe struct{ Type, Kind, Text *json.RawMessage }
		// Without its NUL bytes, an export in unmarked UTF-16 is recognised, and then refused by name.
		line := bytes.TrimSpace(bytes.ReplaceAll(lines.Bytes(), []byte{0}, nil))
		if json.Unmarshal(line, &probe) != nil {
			// A broken export must be reported by line, not passed over as a transcript.
			if bytes.Contains(line, []byte(`"kind"`)) && !bytes.Contains(line, []byte(`"type"`)) {
				return true
			}
			tries += min(1, len(line))
		} else if probe.Kind != nil || probe.Text != nil || probe.Type != nil {
			return probe.Type == nil || probe.Kind != nil && probe.Text != nil
		}
	}
	return errors.Is(lines.Err(), bufio.ErrTooLong) && opensWithKind(path)
}

// opensWithKind tells an export whose first line is past the limit.
func opensWithKind(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 200))
	return bytes.Contains(start, []byte(`"kind"`)) && !bytes.Contains(start, []byte(`"type"`))
}

// ReadFile reads a whole export. check sees each memory; the first line that
// fails, there or here, is named in the error. A time without a zone is taken
// in now's, and a missing one is now.
func ReadFile(path string, now time.Time, check func(memory.Memory) error) ([]memory.Memory, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var memories []memory.Memory
	type first struct{ line, index int }
	seen := map[string]first{}
	lines := textfile.Lines(file, MaxLine)
	number := 0
	fail := func(cause error) error {
		return fmt.Errorf("%s, line %d: %w. Nothing was imported; correct that line and run it again", path, number, cause)
	}
	for lines.Scan() {
		number++
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF"))) // files that were joined keep their marks
		if len(line) == 0 {
			continue
		}
		m, err := parse(line, now)
		if err == nil {
			err = check(m)
		}
		if err != nil {
			return nil, fail(err)
		}
		if earlier, repeated := seen[m.ID]; !repeated {
			seen[m.ID], memories = first{number, len(memories)}, append(memories, m)
		} else if memories[earlier.index].Text != m.Text {
			return nil, fail(fmt.Errorf("its id %q is that of line %d", m.ID, earlier.line))
		}
	}
	if number++; errors.Is(lines.Err(), bufio.ErrTooLong) {
		return nil, fail(fmt.Errorf("it is longer than %d bytes", MaxLine))
	}
	return memories, lines.Err()
}

func parse(line []byte, now time.Time) (m memory.Memory, err error) {
	if err := textfile.Check(line); err != nil {
		return m, err
	}
	var r record
	if line[0] != '{' {
		return m, errors.New("expected one JSON object on each line")
	}
	if err := json.Unmarshal(line, &r); err != nil {
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return m, fmt.Errorf("%s cannot be a JSON %s", strings.ToLower(mismatch.Field[strings.LastIndexByte(mismatch.Field, '.')+1:]), mismatch.Value)
		}
		return m, fmt.Errorf("it is not valid JSON (%w)", err)
	}
	m = r.Memory
	if m.Kind == "" || m.Text == "" {
		return m, errors.New(`"kind" and "text" are required`)
	}
	var errs [6]error
	m.Kind, errs[0] = memory.ParseKind(string(m.Kind))
	m.Status, errs[1] = memory.ParseStatus(string(cmp.Or(m.Status, memory.Active)))
	m.Source, errs[2] = memory.ParseSource(string(cmp.Or(m.Source, memory.ByImport)))
	m.CreatedAt, errs[3] = ParseTime(r.CreatedAt, now)
	m.LastSeen, errs[4] = ParseTime(r.LastSeen, m.CreatedAt)
	if bytes.HasPrefix(r.Evidence, []byte(`"`)) {
		errs[5] = json.Unmarshal(r.Evidence, &m.Evidence.Quote)
	} else if len(r.Evidence) > 0 && json.Unmarshal(r.Evidence, &m.Evidence) != nil {
		errs[5] = errors.New(`"evidence" must be a quote, or an object with message_id, branch, commit and quote`)
	}
	if m.ID == "" {
		var given string
		if r.CreatedAt != "" {
			given = m.CreatedAt.UTC().String()
		}
		m.ID = memory.NewID("import", string(m.Kind), m.Text, m.SessionID, given)
	}
	return m, cmp.Or(errs[:]...)
}

// ParseTime reads the spellings of a time that mean the same everywhere. An
// empty text is otherwise, and one without a zone is taken in otherwise's.
func ParseTime(text string, otherwise time.Time) (time.Time, error) {
	if text = strings.TrimSpace(text); text == "" {
		return otherwise.UTC(), nil
	}
	for _, layout := range []string{
		time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05 Z0700", "2006-01-02T15:04Z07:00",
		"2006-01-02T15:04:05", "2006-01-02 15:04:05", "2006-01-02T15:04", "2006-01-02 15:04", "2006-1-2", "2006/1/2",
		"2 Jan 2006", "2 January 2006", "Jan 2, 2006", "January 2, 2006", time.RFC1123Z,
	} {
		if t, err := time.ParseInLocation(layout, strings.ToUpper(text), otherwise.Location()); err == nil {
			return t, nil
		}
	}
	return time.Time{}, fmt.Errorf("cannot read the time %q: write it as 2026-03-14T09:30:00Z or 2026-03-14", memory.Clip(text, 40))
}
