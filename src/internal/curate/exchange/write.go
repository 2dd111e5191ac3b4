package exchange

import (
	"io"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
)

// These keep a line below MaxLine, whatever its ids and texts.
const (
	maxSightings      = 200
	tombstonesPerLine = 400
)

// line is a memory as it is written. Tombstones ride on the lines of memories,
// so that a reader that knows nothing of them sees only memories.
type line struct {
	memory.Memory
	Tombstones []memory.Tombstone `json:"tombstones,omitempty"`
}

// Pages gives, in a fixed order, up to limit tombstones that come after one.
type Pages func(after memory.Tombstone, limit int) ([]memory.Tombstone, error)

// Writer writes the export of one store.
type Writer struct {
	encoder *json.Encoder
	global  bool
	pages   Pages
	last    memory.Tombstone
	ended   bool
}

// NewWriter starts an export; global says that it is of the personal store.
func NewWriter(out io.Writer, global bool, tombstones Pages) *Writer {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return &Writer{encoder: encoder, global: global, pages: tombstones}
}

// Write writes one memory, with its sightings and the next tombstones.
func (w *Writer) Write(m memory.Memory) error {
	m.Global = w.global
	m.Sightings = memory.FoldSightings(m.Sightings, maxSightings)
	if len(m.Sightings) == 1 && m.Sightings[0] == m.OwnSighting() {
		m.Sightings = nil
	}
	tombstones, err := w.nextPage()
	if err != nil {
		return err
	}
	return w.encoder.Encode(line{Memory: m, Tombstones: tombstones})
}

// WriteTombstones writes the tombstones that are left, on lines of their own.
func (w *Writer) WriteTombstones() error {
	for {
		page, err := w.nextPage()
		if err != nil || len(page) == 0 {
			return err
		}
		err = w.encoder.Encode(struct {
			Global     bool               `json:"global,omitempty"`
			Tombstones []memory.Tombstone `json:"tombstones"`
		}{w.global, page})
		if err != nil {
			return err
		}
	}
}

// Behind counts the tombstones that were not written, and ends the export.
func (w *Writer) Behind() (int, error) {
	behind := 0
	for {
		page, err := w.nextPage()
		if err != nil || len(page) == 0 {
			return behind, err
		}
		behind += len(page)
	}
}

func (w *Writer) nextPage() ([]memory.Tombstone, error) {
	if w.ended {
		return nil, nil
	}
	page, err := w.pages(w.last, tombstonesPerLine)
	w.ended = len(page) < tombstonesPerLine
	if len(page) > 0 {
		w.last = page[len(page)-1]
	}
	return page, err
}
