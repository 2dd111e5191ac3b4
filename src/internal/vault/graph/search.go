package graph

import (
	"fmt"
	"io/fs"
	"strings"
	"time"

	"carryover/src/internal/memory"
)

// maxHits bounds one search of the notes.
const maxHits = 1000

// Hit is a note that matches a query.
type Hit struct {
	// Memory is the note as a memory: its title and summary, and its file.
	Memory memory.Memory
	// Relevance is the share of the query's IDF weight that it matches, 0 to 1.
	Relevance float64
	// Matched is how many of the query's terms it holds.
	Matched int
}

// Search returns the notes that best match a query, best first. A limit of 0
// means as many as one search gives.
func (x *Index) Search(query string, limit int) ([]Hit, error) { return x.hits(query, limit, thorough) }

// Recall is Search for a hook: it reads less of the index, so that its time
// does not grow with the vault, and leaves out the journal.
func (x *Index) Recall(prompt string, limit int) ([]Hit, error) { return x.hits(prompt, limit, quick) }

func (x *Index) hits(query string, limit int, e effort) ([]Hit, error) {
	if limit <= 0 || limit > maxHits {
		limit = maxHits
	}
	r, err := reading(x.src, func() (ranking, error) { return x.db.rank(query, limit, e) })
	var hits []Hit
	for _, n := range r.notes {
		hits = append(hits, Hit{x.asMemory(n.Path, n.Label, n.Summary, n.Modified), n.relevance, n.matched})
	}
	return hits, err
}

// Note returns the note with that id as its file is now, with the body after
// the summary. It fails with fs.ErrNotExist if there is none.
func (x *Index) Note(id string) (memory.Memory, error) {
	known, err := x.db.File(id)
	if err != nil {
		return memory.Memory{}, noticed(x.db.vault, err)
	}
	file, err := x.db.vault.Stat(known.Path)
	if known.Row == 0 || err != nil {
		return memory.Memory{}, fmt.Errorf("note %s: %w", id, fs.ErrNotExist)
	}
	note := x.db.vault.Read(file.Path).Parse()
	m := x.asMemory(note.Path, note.Title, note.Summary, file.Modified)
	body := strings.TrimSpace(note.Body)
	if body != "" {
		m.Text = memory.Printable(memory.Clip(m.Text+"\n\n"+body, memory.MaxText))
	}
	return m, nil
}

func (x *Index) asMemory(path, title, summary string, modified int64) memory.Memory {
	if summary != "" {
		title += ": " + summary
	}
	at := time.Unix(0, modified).UTC().Truncate(time.Second)
	return memory.Memory{
		ID: NoteID(path), Kind: memory.Note, Status: memory.Active, Source: memory.ByUser, Text: title,
		CreatedAt: at, LastSeen: at, Count: 1, Files: []string{x.db.vault.Abs(path)}, Global: true,
	}
}
