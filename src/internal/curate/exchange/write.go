package exchange

import (
	"bufio"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
	"carryover/src/internal/record"
)

// These keep a line below MaxLine, whatever its ids and texts.
const (
	maxSightings      = 200
	tombstonesPerLine = 400
)

// WriteMemory writes one memory, with its sightings and records. If its line has no room for those, each gets a line after it.
func WriteMemory(out io.Writer, m Memory) error {
	m.Memory = asExported(m.Memory)
	m.Records = slices.SortedFunc(slices.Values(m.Records), record.Compare)
	err := writeLine(out, m, MaxLine)
	if !errors.Is(err, bufio.ErrTooLong) {
		return err
	}
	type line struct {
		Of      string          `json:"records_of"`
		Records []record.Record `json:"records"`
	}
	if err := writeLine(out, m.Memory, math.MaxInt); err != nil {
		return err
	}
	for one := range slices.Chunk(m.Records, 1) {
		if err := writeLine(out, line{Of: m.ID, Records: one}, math.MaxInt); err != nil {
			return err
		}
	}
	return nil
}

// writeLine writes nothing if the line would reach the limit.
func writeLine(out io.Writer, value any, limit int) error {
	line, err := json.MarshalWithOption(value, json.DisableHTMLEscape())
	if err != nil {
		return err
	}
	if len(line)+1 >= limit {
		return bufio.ErrTooLong
	}
	_, err = out.Write(append(line, '\n'))
	return err
}

// WriteTombstones writes what was forgotten, on lines of its own. global says that it is of the personal store.
func WriteTombstones(out io.Writer, global bool, all []memory.Tombstone) error {
	type line struct {
		Global     bool               `json:"global,omitempty"`
		Tombstones []memory.Tombstone `json:"tombstones"`
	}
	for page := range slices.Chunk(all, tombstonesPerLine) {
		if err := writeLine(out, line{Global: global, Tombstones: page}, math.MaxInt); err != nil {
			return err
		}
	}
	return nil
}
