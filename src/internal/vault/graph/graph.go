// Package graph keeps a vault's knowledge graph and answers questions on it,
// or on a graph that Graphify wrote.
package graph

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"carryover/src/internal/store/notes"
	"carryover/src/internal/store/sqlite"
	"carryover/src/internal/vault"
)

// Files in a vault's data folder.
const (
	databaseFile = "graph.db"
	briefingFile = "briefing.tsv" // written last, so it also says that a build has finished
	basisFile    = "exclude.txt"  // the rules and exclude patterns that the graph was built under
	pendingFile  = "pending"      // a hook left a change to the next build
	suspectFile  = "suspect"      // a reader met damage
)

const (
	godCount = 10
	// patience is how long anything but a hook waits for the database.
	patience = 30 * time.Second
)

// Node is a point of a graph. In a Graphify file its kind is the file_type.
type Node = notes.Node

// Edge is a directed relation between the nodes with these ids.
type Edge struct {
	Source   string `json:"source"`
	Target   string `json:"target"`
	Relation string `json:"relation"`
	// Inferred marks an edge that a model suggested and no text spells out.
	Inferred bool `json:"inferred,omitempty"`
}

// source is a graph in a vault's database or in a Graphify file. Nodes are
// addressed by Node.Row.
type source interface {
	// Read runs fn against one version of the graph.
	Read(fn func() error) error
	Close() error
	Nodes(rows []int64) ([]Node, error)
	NodeByID(id string) ([]Node, error)
	Hubs(limit int) ([]Node, error)
	Adjacent(row int64) ([]int64, error)
	// Around returns a node's neighbours, hubs first and routine ones last;
	// all of them if limit is negative.
	Around(row int64, limit int) ([]Node, error)
	EdgesBetween(sources, targets []int64) ([]notes.Edge, error)

	gods() ([]Node, error)
	// called returns the nodes that a name fits best.
	called(name string) ([]Node, error)
	// match returns the nodes that best fit a question, and a score for every
	// node that fits at all.
	match(question string, limit int) ([]Node, map[int64]float64, error)
	// detours lists the nodes that a path should avoid: tags, which say less
	// than a link, and routine nodes, which join almost anything.
	detours() (tags, routine []int64, err error)
}

// Graph answers questions. It is for one goroutine at a time.
type Graph struct {
	src source
	// root is the folder that paths are relative to, if it is known.
	root string
}

// Close releases the graph.
func (g *Graph) Close() error { return g.src.Close() }

// Index is a vault's graph together with the search of its notes.
type Index struct {
	Graph
	db *stored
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
	src := &stored{Store: store, vault: v}
	return &Index{Graph{src, v.Root}, src}, nil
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
	if !Built(v) || exists(dataFile(v, suspectFile)) {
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
func Built(v vault.Vault) bool {
	return exists(dataFile(v, briefingFile)) && exists(dataFile(v, databaseFile)) && isCurrent(v)
}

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

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// reading runs fn against one version of the graph and returns its result.
func reading[T any](src source, fn func() (T, error)) (result T, err error) {
	err = src.Read(func() error {
		result, err = fn()
		return err
	})
	return result, err
}

// first is the start of a list, or all of it if limit is negative.
func first[T any](all []T, limit int) []T {
	if limit < 0 {
		return all
	}
	return all[:min(len(all), limit)]
}

func set[T comparable](all []T) map[T]bool {
	members := make(map[T]bool, len(all))
	for _, member := range all {
		members[member] = true
	}
	return members
}

// includes reports whether all holds each of the wanted terms.
func includes(all, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(term string) bool { return !slices.Contains(all, term) })
}
