package graph

import (
	"cmp"
	"slices"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/search/words"
)

const (
	// maxTyped is how many characters of a typed text count.
	maxTyped = 300
	// labelWeight puts a node whose label has the typed text ahead of any that only holds its words.
	labelWeight = 1000
)

// Matches are the best of the nodes that match, and how many do.
type Matches struct {
	Nodes []Node `json:"nodes"`
	Total int    `json:"total"`
}

// Find is for a text that is still being typed. It matches the nodes whose label has
// the text in it, and the notes with a word that begins as one of the text's does.
func (x *Index) Find(typed string, limit int) (Matches, error) {
	typed = memory.Clip(strings.TrimSpace(typed), maxTyped)
	return reading(x.src, func() (Matches, error) {
		scores, err := x.db.scoreTyped(typed)
		if err != nil {
			return Matches{}, err
		}
		nodes, err := x.db.Nodes(leaders(scores, limit))
		slices.SortStableFunc(nodes, func(a, b Node) int { return cmp.Or(cmp.Compare(scores[b.Row], scores[a.Row]), b.Degree-a.Degree) })
		return Matches{Nodes: append([]Node{}, nodes...), Total: len(scores)}, err
	})
}

func (s *stored) scoreTyped(typed string) (map[int64]float64, error) {
	scores := map[int64]float64{}
	labelled, err := s.RowsLabelled(typed)
	if err != nil {
		return nil, err
	}
	for _, row := range labelled {
		scores[row] = labelWeight
	}
	asked := words.Query(typed)
	for word := range words.Split(typed) {
		term := words.Stem(word)
		if !slices.Contains(asked, term) {
			continue
		}
		postings, err := s.PostingsFrom(term, word)
		if err != nil {
			return nil, err
		}
		counted := map[int64]bool{}
		for _, p := range postings {
			if !counted[p.Row] {
				scores[p.Row] += tierWeights[p.Tier]
			}
			counted[p.Row] = true
		}
	}
	return scores, nil
}

// NodesOf returns the nodes with these ids, as far as there are any.
func (x *Index) NodesOf(ids []string) ([]Node, error) {
	return reading(x.src, func() ([]Node, error) {
		nodes := []Node{}
		for _, id := range ids {
			found, err := x.db.NodeByID(id)
			if err != nil {
				return nil, err
			}
			nodes = append(nodes, found...)
		}
		return nodes, nil
	})
}
