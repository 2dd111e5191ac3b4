package graph

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/textfile"
	"carryover/src/internal/store/notes"
	"carryover/src/internal/store/sqlite"
	"carryover/src/internal/vault"
)

// Files in a vault's data folder.
const (
	databaseFile = "graph.db"
	briefingFile = "briefing.json" // written last, so it also says that a build has finished
	basisFile    = "exclude.txt"   // the rules and exclude patterns that the graph was built under
	pendingFile  = "pending"       // a hook left a change to the next build
	suspectFile  = "suspect"       // a reader met damage
)

// patience is how long anything but a hook waits for the database.
const patience = 30 * time.Second

// NoteIDPrefix starts the id of every note, as a node and as a memory.
const NoteIDPrefix = "note-"

// NoteID is the id of the note at a path inside the vault.
func NoteID(path string) string { return NoteIDPrefix + memory.NewID(path) }

// Index is a vault's database: the search of its notes, and their graph. It is for one goroutine at a time.
type Index struct {
	store *notes.Store
	vault vault.Vault
}

// Close releases the index.
func (x *Index) Close() error { return x.store.Close() }

// read runs fn against one version of the index.
func (x *Index) read(fn func() error) error { return noticed(x.vault, x.store.Read(fn)) }

// WithGraph runs fn on the graph of the notes as they are indexed.
func (x *Index) WithGraph(fn func(*Graph) error) error {
	return x.read(func() error {
		g, _, err := x.graph()
		if err != nil {
			return fmt.Errorf("read the graph: %w", err)
		}
		return fn(g)
	})
}

// Open opens a vault's index as it stands. It fails with fs.ErrNotExist if no
// note was ever indexed under its exclude patterns. A hook passes a short Wait
// and ShortLived.
func Open(v vault.Vault, opts sqlite.Options) (*Index, error) {
	if !isCurrent(v) {
		return nil, fmt.Errorf("the graph was built under other rules or exclude patterns: %w", fs.ErrNotExist)
	}
	store, err := notes.Open(dataFile(v, databaseFile), opts)
	if err != nil {
		return nil, noticed(v, err)
	}
	return &Index{store, v}, nil
}

// Use runs fn on the vault's whole index, building it first if it is missing.
// If it proves damaged it is rebuilt and fn runs again.
func Use(ctx context.Context, v vault.Vault, opts BuildOptions, fn func(*Index) error) error {
	err := useOnce(ctx, v, opts, fn)
	if sqlite.Damaged(err) {
		return useOnce(ctx, v, opts, fn)
	}
	return err
}

func useOnce(ctx context.Context, v vault.Vault, opts BuildOptions, fn func(*Index) error) error {
	if !Built(v) || has(v, suspectFile) {
		if _, err := Build(ctx, v, opts); err != nil {
			return err
		}
	}
	x, err := Open(v, sqlite.Options{Wait: patience})
	if err != nil {
		return err
	}
	return errors.Join(noticed(v, fn(x)), x.Close())
}

// Built reports whether a build of the vault has finished.
func Built(v vault.Vault) bool { return has(v, briefingFile) && has(v, databaseFile) && isCurrent(v) }

// noticed returns err. If that says the database is damaged, it also flags it for the next build to repair.
func noticed(v vault.Vault, err error) error {
	if err != nil && sqlite.Damaged(err) {
		return errors.Join(err, raise(v, suspectFile))
	}
	return err
}

// raise leaves a flag for the next build.
func raise(v vault.Vault, flag string) error {
	if err := os.MkdirAll(v.DataDir, 0o700); err != nil {
		return fmt.Errorf("make the graph's folder: %w", err)
	}
	return os.WriteFile(dataFile(v, flag), nil, 0o600)
}

func discard(v vault.Vault, name string) error { return os.RemoveAll(dataFile(v, name)) }

func dataFile(v vault.Vault, name string) string { return filepath.Join(v.DataDir, name) }

func has(v vault.Vault, name string) bool { return exists(dataFile(v, name)) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// A basis is the rules and the exclude patterns that a graph was built under, as lines of text. Under another,
// the graph may hold an excluded note, a secret or terms that no query has, and must not be read.

// rulesLine names the rules by which notes are read. Raise its number whenever packages
// vault, words or secret make something else of the same note: every graph is then built anew.
const rulesLine = "# rules 3\n"

func basisOf(exclude []string) string { return rulesLine + strings.Join(exclude, "\n") }

func readBasis(v vault.Vault) string {
	raw, _ := os.ReadFile(dataFile(v, basisFile)) // there is none before the first build
	return string(raw)
}

func writeBasis(v vault.Vault, basis string) error {
	if err := textfile.Write(dataFile(v, basisFile), []byte(basis)); err != nil {
		return fmt.Errorf("record what the graph is built under: %w", err)
	}
	return nil
}

// isCurrent reports whether the graph was built under today's rules and the vault's present patterns.
func isCurrent(v vault.Vault) bool { return readBasis(v) == basisOf(v.Exclude) }

// Excluded lists the patterns that the last build kept out of the graph.
func Excluded(v vault.Vault) []string {
	lines := strings.Split(readBasis(v), "\n")
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" || strings.HasPrefix(line, "# rules ") })
}
