package graph

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/search/words"
	"carryover/src/internal/vault"
)

const maxCandidates = 20

// NameError says that a name fits no node, or several.
type NameError struct {
	Name      string
	Ambiguous bool
	// Candidates are the nodes that it fits or, if none, those that come near.
	Candidates []Node
}

func (e *NameError) Error() string {
	name := memory.Clip(e.Name, 100)
	var b strings.Builder
	switch {
	case e.Ambiguous:
		fmt.Fprintf(&b, "%q is ambiguous; use the path or the id of one of these:", name)
	case len(e.Candidates) > 0:
		fmt.Fprintf(&b, "nothing in the graph is called %q; these come nearest:", name)
	default:
		fmt.Fprintf(&b, "nothing in the graph is called %q; look for it with a query", name)
	}
	for i, n := range e.Candidates {
		if i == maxCandidates {
			fmt.Fprintf(&b, "\n  and %d more", len(e.Candidates)-i)
			break
		}
		fmt.Fprintf(&b, "\n  %s, id %s", title(n), memory.OneLine(n.ID))
	}
	return b.String()
}

// find returns the one node that a name, path, alias, tag or id stands for.
// Failing those, a part of a label serves if it is part of no other.
func (g *Graph) find(name string) (Node, error) {
	name = strings.TrimSpace(name)
	found := g.called(name)
	var near []Node
	var err error
	if len(found) == 0 {
		near, _, err = g.match(name, maxCandidates)
		asked := words.Query(name)
		found = slices.DeleteFunc(slices.Clone(near), func(n Node) bool { return !includes(strings.Fields(words.Index(n.Label)), asked) })
	}
	switch {
	case err != nil:
		return Node{}, err
	case len(found) == 0:
		return Node{}, &NameError{Name: name, Candidates: first(near, 5)}
	case len(found) > 1:
		return Node{}, &NameError{Name: name, Ambiguous: true, Candidates: found}
	}
	return found[0], nil
}

// called returns the nodes that a name fits in the surest way in which it fits any.
func (g *Graph) called(name string) (found []Node) {
	ways := g.graphifyNames
	if g.index != nil {
		ways = g.vaultNames
	}
	for _, fits := range ways(name) {
		if len(found) == 0 {
			found = g.where(fits)
		}
	}
	byID, known := g.Node(name)
	if known && len(found) != 1 {
		return []Node{byID}
	}
	return found
}

func (g *Graph) graphifyNames(name string) []func(Node) bool {
	// Graphify labels a function name() and a method .name().
	bare := func(label string) string { return vault.Fold(strings.TrimSuffix(strings.TrimLeft(label, ".#"), "()")) }
	return []func(Node) bool{
		func(n Node) bool { return n.Label == name },
		func(n Node) bool { return bare(n.Label) == bare(name) },
		func(n Node) bool { return n.ID == name },
		func(n Node) bool { return n.Path == name },
	}
}

func (g *Graph) vaultNames(name string) []func(Node) bool {
	inside, isNote := g.index.vault.NotePath(name)
	if isNote && filepath.IsAbs(name) {
		name = inside
	}
	name = strings.TrimSuffix(strings.TrimPrefix(name, "[["), "]]")
	folded, ending := vault.Fold(name), path.Clean("/"+vault.Stem(name))
	endsInName := func(n Node) bool { return strings.HasSuffix("/"+vault.Stem(cmp.Or(n.Path, n.Label)), ending) }
	return []func(Node) bool{
		func(n Node) bool { return n.ID == name || n.Path == name && name != "" },
		func(n Node) bool { return n.Kind.IsFile() && endsInName(n) },
		func(n Node) bool { return slices.Contains(g.Aliases[folded], n.place) },
		func(n Node) bool { return n.ID == tagID(strings.TrimPrefix(folded, "#")) },
		endsInName,
	}
}
