package graph

import (
	"errors"
	"fmt"
	"io/fs"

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
// file is gone. It works before any build. Communities wait for the next one.
func Update(v vault.Vault, path string, opts sqlite.Options) (Updated, error) {
	file, err := v.Stat(path)
	gone := errors.Is(err, fs.ErrNotExist)
	if err != nil && !gone {
		return Updated{}, err
	}
	if file.Size > maxUpdateBytes {
		return Updated{Deferred: true}, raise(v, pendingFile)
	}
	var c change
	if !gone {
		c, err = new(grader).read(v, file, notes.File{})
		if err != nil {
			return Updated{}, fmt.Errorf("read %s: %w", path, err)
		}
	}
	result := Updated{Lacks: c.lacks, Problem: c.entry.Problem, Deferred: true}
	if !exists(dataFile(v, databaseFile)) && !exists(dataFile(v, basisFile)) { // the first note ever
		if err := (basis{currentRules: true}).write(v); err != nil {
			return result, err
		}
	}
	if !isCurrent(v) {
		return result, raise(v, pendingFile)
	}
	err = changeIndex(v, opts, func(store *notes.Store) error { return updateNote(store, path, c.entry, gone) })
	switch {
	case sqlite.Damaged(err):
		return result, raise(v, suspectFile)
	case sqlite.Busy(err):
		return result, raise(v, pendingFile)
	}
	result.Deferred = false
	return result, err
}

// changeIndex makes one change outside a build, and brings the briefing into line with it.
func changeIndex(v vault.Vault, opts sqlite.Options, change func(*notes.Store) error) error {
	opts.Create = true
	store, err := notes.Open(dataFile(v, databaseFile), opts)
	if err != nil {
		return fmt.Errorf("open the index: %w", err)
	}
	err = store.Write(func() error { return change(store) })
	if err == nil && Built(v) {
		err = publish(v, store, nil)
	}
	return errors.Join(err, store.Close())
}

func updateNote(store *notes.Store, path string, entry notes.Entry, gone bool) error {
	known, err := store.File(NoteID(path))
	if err != nil {
		return err
	}
	e := newEditor(store)
	entry.Row = known.Row
	switch {
	case gone && known.Row == 0:
		return nil
	case gone:
		err = e.delete(known)
	case known.Row == 0:
		err = errors.Join(e.reconsider(path), e.put(entry))
	case known.Hash == entry.Hash && known.Problem == entry.Problem:
		return store.Restamp(entry.File)
	default:
		err = e.put(entry)
	}
	if err != nil {
		return err
	}
	return e.link()
}
