// Package exchange reads and writes the export format: a line of JSON for each memory and its records, and then what was forgotten.
package exchange

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/textfile"
)

// MaxLine is the longest line of an export, in bytes.
const MaxLine = 1 << 20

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
		var probe struct{ Type, Kind, Text, Tombstones *json.RawMessage }
		// Without its NUL bytes, an export in unmarked UTF-16 is recognised, and then refused by name.
		line := bytes.TrimSpace(bytes.ReplaceAll(lines.Bytes(), []byte{0}, nil))
		if json.Unmarshal(line, &probe) != nil {
			// A broken export must be reported by line, not passed over as a transcript.
			if bytes.Contains(line, []byte(`"kind"`)) && !bytes.Contains(line, []byte(`"type"`)) {
				return true
			}
			tries += min(1, len(line))
		} else if probe.Kind != nil || probe.Text != nil || probe.Type != nil || probe.Tombstones != nil {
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

// ParseTime reads the spellings of a time that mean the same everywhere. An
// empty text is otherwise, and one without a zone is taken in otherwise's.
func ParseTime(text string, otherwise time.Time) (time.Time, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return otherwise.UTC(), nil
	}
	for _, layout := range []string{
		time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05 Z0700", "2006-01-02T15:04Z07:00",
		"2006-01-02T15:04:05", "2006-01-02 15:04:05", "2006-01-02T15:04", "2006-01-02 15:04", "2006-1-2", "2006/1/2",
		"2 Jan 2006", "2 January 2006", "Jan 2, 2006", "January 2, 2006", time.RFC1123Z,
	} {
		t, err := time.ParseInLocation(layout, strings.ToUpper(text), otherwise.Location())
		if err == nil {
			return t, nil
		}
	}
	return time.Time{}, fmt.Errorf("cannot read the time %q: write it as 2026-03-14T09:30:00Z or 2026-03-14", memory.Clip(text, 40))
}
