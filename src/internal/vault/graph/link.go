package graph

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
	"carryover/src/internal/search/words"
	"carryover/src/internal/store/notes"
	"carryover/src/internal/vault"
)

// The relations that are not those of a link.
const (
	tagged   = "tagged"
	subtagOf = "subtag_of"
	mentions = "mentions"
)

// maxTagDepth bounds the parents that one nested tag brings with it.
const maxTagDepth = 16

// editor changes the graph within one transaction. Notes are put and deleted
// first; link then gives edges to every note that those changes affect.
type editor struct {
	store   *notes.Store
	stale   map[int64]bool // notes whose edges must be worked out; true if it has some
	names   map[string]bool
	touched map[int64]bool // nodes whose edges changed
	files   map[string]namesakes
	nodes   map[string]int64 // the rows of nodes that are not notes, by id
	added   []notes.Edge
}

type namesakes struct {
	vault.Namesakes
	rows map[string]int64
}

func newEditor(store *notes.Store) *editor {
	return &editor{
		store: store, stale: map[int64]bool{}, names: map[string]bool{}, touched: map[int64]bool{},
		files: map[string]namesakes{}, nodes: map[string]int64{},
	}
}

func (e *editor) put(entry notes.Entry) error {
	row, err := e.store.Put(entry)
	e.stale[row] = entry.Row != 0
	return err
}

func (e *editor) delete(note notes.File) error {
	if err := e.reconsider(note.Path); err != nil {
		return err
	}
	ends, err := e.store.Delete(note.Row)
	e.touch(ends...)
	return err
}

// reconsider marks the notes whose links may mean something else once the
// file at path has come or gone. It is called before that change.
func (e *editor) reconsider(path string) error {
	name := vault.Name(path)
	if e.names[name] {
		return nil
	}
	e.names[name] = true
	rows, err := e.store.Mentioning(name)
	e.redo(rows...)
	return err
}

func (e *editor) redo(notes ...int64) {
	for _, row := range notes {
		e.stale[row] = true
	}
}

func (e *editor) touch(rows ...int64) {
	for _, row := range rows {
		e.touched[row] = true
	}
}

func (e *editor) link() error {
	for _, row := range slices.Sorted(maps.Keys(e.stale)) {
		if err := e.relink(row); err != nil {
			return err
		}
	}
	if err := e.store.AddEdges(e.added); err != nil {
		return fmt.Errorf("add edges: %w", err)
	}
	if err := e.store.Tidy(slices.Sorted(maps.Keys(e.touched))); err != nil {
		return fmt.Errorf("drop the nodes that nothing mentions: %w", err)
	}
	return e.store.MarkChanged()
}

func (e *editor) add(edge notes.Edge) {
	e.added = append(e.added, edge)
	e.touch(edge.Source, edge.Target)
}

func (e *editor) relink(row int64) error {
	origin, err := e.store.Origin(row)
	if err != nil || origin.Path == "" {
		return err
	}
	wanted, err := e.edgesOf(row, origin)
	var had []notes.Edge
	if err == nil && e.stale[row] {
		had, err = e.store.EdgesFrom(row)
	}
	if err != nil {
		return fmt.Errorf("work out the edges of %s: %w", origin.Path, err)
	}
	exists := set(had)
	kept := map[notes.Edge]bool{}
	for _, edge := range wanted {
		if exists[edge] {
			kept[edge] = true
		} else if edge.Source != 0 && edge.Target != 0 && edge.Source != edge.Target {
			e.add(edge)
		}
	}
	for _, edge := range had {
		if !kept[edge] {
			e.touch(edge.Source, edge.Target)
			if err := e.store.RemoveEdge(edge); err != nil {
				return err
			}
		}
	}
	return nil
}

// edgesOf works out a note's edges. An end of 0 is an attachment, which has no node.
func (e *editor) edgesOf(row int64, origin notes.Origin) ([]notes.Edge, error) {
	var r refs
	if err := json.Unmarshal([]byte(origin.Refs), &r); err != nil {
		return nil, err
	}
	var edges []notes.Edge
	for _, tag := range r.Tags {
		target, err := e.tag(tag)
		if err != nil {
			return nil, err
		}
		edges = append(edges, notes.Edge{Source: row, Target: target, Relation: tagged})
	}
	for _, link := range r.Links {
		if link.File() == "" {
			continue
		}
		target, err := e.resolve(origin.Path, link.File(), notes.Unresolved)
		if err != nil {
			return nil, err
		}
		edges = append(edges, notes.Edge{Source: row, Target: target, Relation: link.Relation})
	}
	inferred, err := e.inferredEdges(row, origin)
	return append(edges, inferred...), err
}

// resolve finds the file that a name means in the note at from. If there is
// none, the name becomes a node of the given kind.
func (e *editor) resolve(from, file string, otherwise notes.Kind) (int64, error) {
	name := vault.Name(file)
	files, known := e.files[name]
	if !known {
		rows, err := e.store.Namesakes(name)
		if err != nil {
			return 0, err
		}
		files = namesakes{vault.NewNamesakes(slices.Collect(maps.Keys(rows))), rows}
		e.files[name] = files
	}
	found, ok := files.Resolve(from, file)
	if ok {
		return files.rows[found], nil
	}
	row, _, err := e.ensure(Node{ID: string(otherwise) + ":" + vault.Stem(file), Kind: otherwise, Label: memory.OneLine(file)}, name)
	return row, err
}

func tagNode(tag string) Node {
	return Node{ID: "tag:" + tag, Kind: notes.Tag, Label: "#" + tag, Routine: vault.IsRoutine(tag)}
}

// tag returns a tag's node, which hangs below those of its parents.
func (e *editor) tag(tag string) (int64, error) {
	row, added, err := e.ensure(tagNode(tag), path.Base(tag))
	cut := strings.LastIndexByte(tag, '/')
	if added && err == nil && cut > 0 && strings.Count(tag, "/") < maxTagDepth {
		var parent int64
		parent, err = e.tag(tag[:cut])
		e.add(notes.Edge{Source: row, Target: parent, Relation: subtagOf})
	}
	return row, err
}

// ensure returns the row of a node that is not a note, and adds it if need be.
func (e *editor) ensure(n Node, name string) (row int64, added bool, err error) {
	if e.nodes[n.ID] == 0 {
		e.nodes[n.ID], added, err = e.store.Ensure(n, name, words.Index(n.Label))
	}
	return e.nodes[n.ID], added, err
}
