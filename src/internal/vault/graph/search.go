package graph

import (
	"fmt"
	"io/fs"
	"strings"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/store/notes"
	"carryover/src/internal/vault"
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

func (x *Index) hits(query string, limit int, e effort) (hits []Hit, err error) {
	if limit <= 0 || limit > maxHits {
		limit = maxHits
	}
	err = x.read(func() error {
		r, err := x.rank(query, limit, e)
		for _, n := range r.notes {
			hits = append(hits, Hit{x.asMemory(n.File), n.relevance, n.matched})
		}
		return err
	})
	return hits, err
}

// Note returns the note with that id as its file is now, with the body after
// the summary. It fails with fs.ErrNotExist if there is none.
func (x *Index) Note(id string) (memory.Memory, error) {
	known, err := x.store.File(id)
	if err != nil {
		return memory.Memory{}, noticed(x.vault, err)
	}
	file, err := x.vault.Stat(known.Path)
	if known.Row == 0 || err != nil {
		return memory.Memory{}, fmt.Errorf("note %s: %w", id, fs.ErrNotExist)
	}
	note := x.vault.Read(file.Path).Parse()
	m := x.asMemory(notes.File{Path: note.Path, Summary: note.Summary, Modified: file.Modified})
	body := strings.TrimSpace(note.Body)
	if body != "" {
		m.Text = memory.Printable(memory.Clip(m.Text+"\n\n"+body, memory.MaxText))
	}
	return m, nil
}

func (x *Index) asMemory(f notes.File) memory.Memory {
	title := vault.Title(f.Path)
	if f.Summary != "" {
		title += ": " + f.Summary
	}
	at := time.Unix(0, f.Modified).UTC().Truncate(time.Second)
	return memory.Memory{
		ID: NoteID(f.Path), Kind: memory.Note, Status: memory.Active, Source: memory.ByUser, Text: title,
		CreatedAt: at, LastSeen: at, Count: 1, Files: []string{x.vault.Abs(f.Path)}, Global: true,
	}
}

// A Text is a note as a model reads it.
type Text struct{ Hash, Content string }

// Unembedded reads the newest notes that have no vector in this space.
func (x *Index) Unembedded(space string, limit int) ([]Text, error) {
	files, err := x.store.Unembedded(space, limit)
	if err != nil {
		return nil, noticed(x.vault, err)
	}
	texts := make([]Text, len(files))
	for i, file := range files {
		note := x.vault.Read(file.Path).Parse()
		texts[i] = Text{Hash: file.Hash, Content: note.Title + "\n" + note.Summary + "\n" + note.Body}
	}
	return texts, nil
}

// SetVectors keeps a vector for each text.
func (x *Index) SetVectors(space string, texts []Text, vectors [][]float32) error {
	return x.store.Write(func() error {
		for i, text := range texts {
			if err := x.store.SetVector(text.Hash, space, vectors[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

// Nearest returns the notes that lie closest to a vector, closest first. A hit's Relevance is its cosine.
func (x *Index) Nearest(space string, to []float32, limit int) (hits []Hit, err error) {
	err = x.read(func() error {
		nearest, err := x.store.Nearest(space, to, limit)
		for _, match := range nearest {
			found, err := x.store.EntriesAt(match.N)
			if len(found) == 0 {
				return err
			}
			hits = append(hits, Hit{Memory: x.asMemory(found[0].File), Relevance: float64(match.Score)})
		}
		return err
	})
	return hits, err
}
