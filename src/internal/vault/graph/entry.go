package graph

import (
	"strings"

	"github.com/goccy/go-json"

	"carryover/src/internal/search/words"
	"carryover/src/internal/store/notes"
	"carryover/src/internal/vault"
)

// outline is what the graph and lint need of a note, as it is written there.
type outline struct {
	Tags    []string     `json:"tags,omitempty"`
	Links   []vault.Link `json:"links,omitempty"`
	Aliases []string     `json:"aliases,omitempty"`
	Lacks   []string     `json:"lacks,omitempty"`
}

func outlineOf(e notes.Entry) (o outline) {
	_ = json.Unmarshal([]byte(e.Outline), &o) // readNote wrote it
	return o
}

// readNote loads a note and parses it. If its text is as known, only the entry's File is set.
func readNote(v vault.Vault, file vault.File, known notes.File, stems *words.Stems) notes.Entry {
	src := v.Read(file.Path)
	e := notes.Entry{File: known}
	e.Path, e.Size, e.Modified, e.Hash = file.Path, file.Size, file.Modified, src.Hash
	if known.Row != 0 && src.Hash == known.Hash && (src.Hash != "" || src.Problem == known.Problem) {
		return e
	}
	note := src.Parse()
	e.ID = NoteID(note.Path)
	e.Problem = note.Problem
	e.Summary = note.Gist()
	e.Journal = vault.IsJournal(note.Path)
	e.Convention = note.IsConvention()
	e.Terms = grade(note, stems)
	for range strings.FieldsSeq(note.Body) {
		e.Words++
	}
	o := outline{Tags: note.Tags, Links: note.Links, Aliases: note.Aliases}
	if !e.Journal && src.Hash != "" {
		o.Lacks = note.Lacks()
	}
	encoded, _ := json.Marshal(o) // strings always encode
	e.Outline = string(encoded)
	return e
}
