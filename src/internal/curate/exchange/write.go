package exchange

import (
	"io"
	"slices"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
)

// These keep a line below MaxLine, whatever its ids and texts.
const (
	maxSightings      = 200
	tombstonesPerLine = 400
)

// Writer writes the export of one store.
type Writer struct {
	encoder *json.Encoder
	global  bool
}

// NewWriter starts an export; global says that it is of the personal store.
func NewWriter(out io.Writer, global bool) *Writer {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return &Writer{encoder: encoder, global: global}
}

// Write writes one memory, with its sightings.
func (w *Writer) Write(m Memory) error {
	m.Global = w.global
	m.Sightings = memory.FoldSightings(m.Sightings, maxSightings)
	if len(m.Sightings) == 1 && m.Sightings[0] == m.OwnSighting() {
		m.Sightings = nil
	}
	return w.encoder.Encode(m)
}

// WriteTombstones writes what was forgotten, on lines of its own.
func (w *Writer) WriteTombstones(all []memory.Tombstone) error {
	type line struct {
		Global     bool               `json:"global,omitempty"`
		Tombstones []memory.Tombstone `json:"tombstones"`
	}
	for page := range slices.Chunk(all, tombstonesPerLine) {
		if err := w.encoder.Encode(line{Global: w.global, Tombstones: page}); err != nil {
			return err
		}
	}
	return nil
}
