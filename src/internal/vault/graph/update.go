package graph

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"carryover/src/internal/search/words"
	"carryover/src/internal/store/notes"
	"carryover/src/internal/store/sqlite"
	"carryover/src/internal/vault"
)

// A longer note would hold up the hook that indexes it.
const maxUpdateBytes = 256 << 10

// Updated says what became of one note.
type Updated struct {
	// Lacks names what it is missing of a summary, a scope tag and a facet tag.
	Lacks []string
	// Problem says what could not be read, such as invalid frontmatter.
	Problem string
	// Deferred says that it is left to a build, which the caller should start:
	// the database is locked or damaged, the rules or exclude patterns have changed, or
	// the note is very long.
	Deferred bool
}

// Update indexes the one note at path, inside the vault, or removes it if its
// file is gone. It works before any build. The briefing's hubs wait for the next one.
func Update(v vault.Vault, path string, opts sqlite.Options) (Updated, error) {
	file, err := v.Stat(path)
	gone := errors.Is(err, fs.ErrNotExist)
	if err != nil && !gone {
		return Updated{}, err
	}
	if file.Size > maxUpdateBytes {
		return Updated{Deferred: true}, raise(v, pendingFile)
	}
	var e notes.Entry
	if !gone {
		e = readNote(v, stamped(notes.File{}, file), new(words.Stems))
	}
	result := Updated{Lacks: outlineOf(e).Lacks, Problem: e.Problem, Deferred: true}
	if !has(v, databaseFile) && !has(v, basisFile) { // the first note ever
		if err := writeBasis(v, basisOf(nil)); err != nil {
			return result, err
		}
	}
	if !isCurrent(v) {
		return result, raise(v, pendingFile)
	}
	err = replaceNote(v, opts, path, e)
	switch {
	case sqlite.Damaged(err):
		return result, raise(v, suspectFile)
	case sqlite.Busy(err):
		return result, raise(v, pendingFile)
	}
	result.Deferred = false
	return result, err
}

// replaceNote puts an entry, or nothing if it is zero, in place of the note at path. It keeps the briefing's conventions true.
func replaceNote(v vault.Vault, opts sqlite.Options, path string, e notes.Entry) error {
	opts.Create = true
	store, err := notes.Open(dataFile(v, databaseFile), opts)
	if err != nil {
		return fmt.Errorf("open the index: %w", err)
	}
	err = store.Write(func() error {
		known, err := store.File(NoteID(path))
		if err != nil {
			return err
		}
		if e.ID == "" {
			return store.Delete(known.Row)
		}
		e.Row = known.Row
		return store.Put(e)
	})
	var s snapshot
	built := s.read(v)
	wasConvention := slices.ContainsFunc(s.Conventions, func(n Node) bool { return n.Path == path })
	if err == nil && built && (e.Convention || wasConvention) {
		err = (&Index{store, v}).publish(s)
	}
	return errors.Join(err, store.Close())
}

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

// stamped is what is known of a note, with the path, size and time of its file.
func stamped(known notes.File, file vault.File) notes.File {
	known.Path, known.Size, known.Modified = file.Path, file.Size, file.Modified
	return known
}

// readNote loads a note and parses it. If its text is as known, only the entry's File is set.
func readNote(v vault.Vault, known notes.File, stems *words.Stems) notes.Entry {
	src := v.Read(known.Path)
	e := notes.Entry{File: known}
	e.Hash = src.Hash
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
