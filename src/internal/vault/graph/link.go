package graph

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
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

// graph returns the graph that the last build kept, or else works it out from the notes. It reports whether it was kept.
func (x *Index) graph() (g *Graph, kept bool, err error) {
	g = &Graph{index: x}
	encoded, err := x.store.Graph()
	if err != nil {
		return nil, false, err
	}
	if json.Unmarshal(encoded, g) == nil {
		g.finish()
		return g, true, nil
	}
	entries, entriesErr := x.store.Entries()
	attachments, attachmentsErr := x.store.Attachments()
	g = link(entries, attachments)
	g.index = x
	return g, false, errors.Join(entriesErr, attachmentsErr)
}

// linker makes the graph of a vault's notes.
type linker struct {
	*Graph
	// files are the notes and attachments by name, and notes the places of the notes by path.
	files map[string]vault.Namesakes
	notes map[string]int
}

// link depends on nothing but what the notes say, so that any history of edits gives the same graph.
func link(entries []notes.Entry, paths []string) *Graph {
	g := &Graph{Aliases: map[string][]int{}, Rows: map[int64]int{}, places: map[string]int{}}
	l := linker{Graph: g, notes: map[string]int{}}
	slices.SortFunc(entries, func(a, b notes.Entry) int {
		return cmp.Or(strings.Compare(path.Base(a.Path), path.Base(b.Path)), strings.Compare(a.Path, b.Path))
	})
	for _, e := range entries {
		l.notes[e.Path] = g.add(noteNode(e.File))
		g.Rows[e.Row] = l.notes[e.Path]
		paths = append(paths, e.Path)
	}
	l.files = vault.ByName(paths)
	for place, e := range entries {
		l.addOutline(place, outlineOf(e))
	}
	for place, e := range entries {
		l.addInferred(place, e)
	}
	g.finish()
	g.assignCommunities()
	return g
}

func noteNode(f notes.File) Node {
	n := Node{ID: NoteID(f.Path), Kind: Note, Label: vault.Title(f.Path), Path: f.Path, Summary: f.Summary}
	if vault.IsJournal(f.Path) {
		n.Kind = Journal
	}
	return n
}

func (l linker) addOutline(note int, o outline) {
	for _, alias := range o.Aliases {
		folded := vault.Fold(alias)
		l.Aliases[folded] = slices.Compact(append(l.Aliases[folded], note))
	}
	for _, tag := range o.Tags {
		l.join(note, arc{To: l.tag(tag), Relation: tagged})
	}
	for _, link := range o.Links {
		if link.File() != "" {
			l.join(note, arc{To: l.resolve(note, link.File(), Unresolved), Relation: link.Relation})
		}
	}
}

// addInferred adds what a model found in a note. A concept that has a note of its name is that note.
func (l linker) addInferred(note int, e notes.Entry) {
	var in Inference
	_ = json.Unmarshal([]byte(e.Inferred), &in) // most notes have none
	places := map[string]int{}
	for _, name := range in.Concepts {
		places[name] = l.resolve(note, name, Concept)
		l.join(note, arc{places[name], mentions, true})
	}
	for _, r := range in.Relations {
		l.join(places[r.Source], arc{places[r.Target], r.Relation, true})
	}
}

// attachment stands for the place of a file that is no note, and so has no node.
const attachment = -1

// join adds an arc unless it leads nowhere.
func (l linker) join(from int, a arc) {
	if from != attachment && a.To != attachment && from != a.To {
		l.connect(from, a)
	}
}

// resolve finds the file that a name means in a note. If there is none, the name becomes a node of the given kind.
func (l linker) resolve(note int, name string, otherwise Kind) int {
	found, ok := l.files[vault.Name(name)].Resolve(l.Nodes[note].Path, name)
	if !ok {
		return l.add(Node{ID: string(otherwise) + ":" + vault.Stem(name), Kind: otherwise, Label: memory.OneLine(name)})
	}
	place, isNote := l.notes[found]
	if !isNote {
		return attachment
	}
	return place
}

func tagID(tag string) string { return "tag:" + tag }

// tag returns the place of a tag's node, which hangs below those of its parents.
func (l linker) tag(tag string) int {
	place := l.add(Node{ID: tagID(tag), Kind: Tag, Label: "#" + tag})
	cut := strings.LastIndexByte(tag, '/')
	if len(l.Arcs[place]) == 0 && cut > 0 && strings.Count(tag, "/") < maxTagDepth {
		l.join(place, arc{To: l.tag(tag[:cut]), Relation: subtagOf})
	}
	return place
}
