package graph

import (
	"fmt"
	"slices"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/search/words"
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
	found, err := g.src.called(name)
	var near []Node
	if len(found) == 0 && err == nil {
		near, _, err = g.src.match(name, maxCandidates)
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
