package graph

import (
	"strings"

	"github.com/goccy/go-json"

	"carryover/src/internal/store/notes"
	"carryover/src/internal/vault"
)

// refs are a note's tags and links as written. They are stored, so that a
// link can be resolved again without reading the note.
type refs struct {
	Tags  []string     `json:"tags,omitempty"`
	Links []vault.Link `json:"links,omitempty"`
}

// change is a note's file as just read, beside what was known of it.
type change struct {
	entry notes.Entry
	// same says that only its size or time differs; entry.File alone is set.
	same  bool
	lacks []string
}

// read loads a note and, unless its text is as known, parses it.
func (g *grader) read(v vault.Vault, file vault.File, known notes.File) (change, error) {
	src := v.Read(file.Path)
	now := notes.File{Row: known.Row, Path: file.Path, Size: file.Size, Modified: file.Modified, Hash: src.Hash, Problem: known.Problem}
	if known.Row != 0 && src.Hash == known.Hash && (src.Hash != "" || src.Problem == known.Problem) {
		return change{entry: notes.Entry{File: now}, same: true}, nil
	}
	note := src.Parse()
	now.Problem = note.Problem
	c := change{entry: notes.Entry{
		File:       now,
		Node:       Node{ID: NoteID(note.Path), Kind: notes.Note, Label: note.Title, Path: note.Path, Summary: note.Gist()},
		Name:       vault.Name(note.Path),
		Convention: note.IsConvention(),
		Terms:      g.grade(note),
	}}
	if vault.IsJournal(note.Path) {
		c.entry.Node.Kind = notes.Journal
		c.entry.Node.Routine = true
	} else if src.Hash != "" {
		c.lacks = note.Lacks()
	}
	c.entry.Lacks = strings.Join(c.lacks, "\n")
	for range strings.FieldsSeq(note.Body) {
		c.entry.Words++
	}
	for _, alias := range note.Aliases {
		c.entry.Aliases = append(c.entry.Aliases, vault.Fold(alias))
	}
	encoded, err := json.Marshal(refs{note.Tags, note.Links})
	c.entry.Refs = string(encoded)
	return c, err
}
