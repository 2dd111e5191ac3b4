// Package exchange reads and writes the export format: a line of JSON for each memory and its records, and then what was forgotten.
package exchange

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/textfile"
	"carryover/src/internal/record"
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
			if hasKindAlone(line) {
				return true
			}
			tries += min(1, len(line))
		} else if probe.Kind != nil || probe.Text != nil || probe.Type != nil || probe.Tombstones != nil {
			return probe.Type == nil || probe.Kind != nil && probe.Text != nil
		}
	}
	start, _ := textfile.Start(path, 200) // it tells an export whose first line is past the limit
	return errors.Is(lines.Err(), bufio.ErrTooLong) && hasKindAlone(start)
}

func hasKindAlone(line []byte) bool {
	return bytes.Contains(line, []byte(`"kind"`)) && !bytes.Contains(line, []byte(`"type"`))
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

// Memory is a memory as it is exported.
type Memory struct {
	memory.Memory
	// Records are its history. Formats 1 and 2 have none, and other programs need write none.
	Records []record.Record `json:"records,omitempty"`
	// Changed says that the line is not as it was exported, so that its fields count and its Records do not.
	Changed bool `json:"-"`
}

// asExported is a memory with the sightings that its line shows.
func asExported(m memory.Memory) memory.Memory {
	m.Sightings = memory.FoldSightings(m.Sightings, maxSightings)
	if len(m.Sightings) == 1 && m.Sightings[0] == m.OwnSighting() {
		m.Sightings = nil
	}
	return m
}

func checkRecords(records []record.Record) error {
	for i, r := range records {
		err := r.Check()
		if r.Type == record.Forget {
			err = errors.New(`a forget belongs among the "tombstones"`)
		}
		if err != nil {
			return fmt.Errorf("record %d: %w", i+1, err)
		}
	}
	return nil
}

// departsFromRecords reports whether one of the records was changed, or they amount to another memory than the fields tell.
func (m Memory) departsFromRecords() bool {
	if len(m.Records) == 0 {
		return false
	}
	tampered := slices.ContainsFunc(m.Records, func(r record.Record) bool { return r.Sealed().ID != r.ID })
	return tampered || !bytes.Equal(storedFields(m.Memory), storedFields(record.Fold(m.Records).Memory))
}

// storedFields spells out the fields that hold on every machine.
func storedFields(m memory.Memory) []byte {
	m = asExported(m.Everywhere())
	m.Global, m.Project, m.Guards, m.SharedAs = false, "", nil, ""
	m.Files = append([]string{}, m.Files...)
	m.LastSeen, m.UpdatedAt = m.LastSeen.UTC(), m.UpdatedAt.UTC()
	fields, _ := json.Marshal(m) // it fails only for a year past 9999, which cannot be read
	return fields
}
