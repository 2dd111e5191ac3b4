package graph

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/textfile"
	"carryover/src/internal/secret"
)

const maxGraphBytes = 512 << 20

// ProjectFile returns the Graphify graph of the project at root, and reports
// whether it has one.
func ProjectFile(root string) (string, bool) {
	file := filepath.Join(root, "graphify-out", graphName)
	return file, exists(file)
}

// nodeLink is NetworkX's node-link JSON, as Graphify writes it.
type nodeLink struct {
	Directed   bool `json:"directed"`
	Multigraph bool `json:"multigraph"`
	Graph      struct {
		Generator scalar `json:"generator,omitempty"`
	} `json:"graph"`
	Nodes []fileNode `json:"nodes"`
	Links []fileEdge `json:"links"`
	Edges []fileEdge `json:"edges,omitempty"` // what older files call the links
}

type fileNode struct {
	ID         scalar `json:"id"`
	Label      scalar `json:"label"`
	FileType   scalar `json:"file_type"`
	SourceFile scalar `json:"source_file"`
	Location   scalar `json:"source_location,omitempty"`
	Community  number `json:"community"`
	// These three are carryover's own.
	Kind    scalar `json:"kind,omitempty"`
	Summary scalar `json:"summary,omitempty"`
	Routine bool   `json:"routine,omitempty"`
}

type fileEdge struct {
	Source     scalar `json:"source"`
	Target     scalar `json:"target"`
	Relation   scalar `json:"relation"`
	Confidence scalar `json:"confidence"`
	SourceFile scalar `json:"source_file"`
	// An undirected graph may swap the ends; these keep the true direction.
	From scalar `json:"_src"`
	To   scalar `json:"_tgt"`
}

// scalar is text that may be written as a number or null: NetworkX allows any id.
type scalar string

func (s *scalar) UnmarshalJSON(raw []byte) error {
	switch {
	case string(raw) == "null":
	case !bytes.HasPrefix(raw, []byte(`"`)):
		*s = scalar(raw)
	case !bytes.Contains(raw, []byte(`\`)):
		*s = scalar(bytes.Trim(raw, `"`))
	default:
		return json.Unmarshal(raw, (*string)(s))
	}
	return nil
}

// shown is the text as it may be shown to a model or in a terminal.
func (s scalar) shown() string { return memory.Clip(memory.OneLine(secret.Redact(string(s))), 300) }

// number is a count that may be written as 3, 3.0 or "3". Anything else is 0.
type number int

func (n *number) UnmarshalJSON(raw []byte) error {
	value, _ := strconv.ParseFloat(strings.Trim(string(raw), `"`), 64)
	*n = number(value)
	return nil
}

// Load reads a graph.json that Graphify, or Export, wrote.
func Load(file string) (*Graph, error) {
	text, err := textfile.Read(file, maxGraphBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; name a graph.json, such as graphify-out/graph.json", err)
	}
	if err != nil {
		return nil, err
	}
	var doc nodeLink
	if err := json.Unmarshal([]byte(text), &doc); err != nil {
		return nil, fmt.Errorf("%s %s", file, whyUnreadable(text, err))
	}
	g, err := doc.graph()
	if err != nil {
		return nil, fmt.Errorf("%s is not a Graphify graph: %w; build it again", file, err)
	}
	return g, nil
}

// whyUnreadable words an error of the JSON decoder, to follow the file's name.
func whyUnreadable(text string, err error) string {
	line := func(offset int64) int { return 1 + strings.Count(text[:min(max(int(offset), 0), len(text))], "\n") }
	var wrong *json.UnmarshalTypeError
	var syntax *json.SyntaxError
	switch {
	case strings.TrimSpace(text) == "":
		return "is empty; build it again"
	case errors.As(err, &wrong):
		const expected = "it must be an object with lists of nodes and links"
		return fmt.Sprintf("is not a Graphify graph: line %d: unexpected %s; %s", line(wrong.Offset), wrong.Value, expected)
	case errors.As(err, &syntax):
		return fmt.Sprintf("is not valid JSON: line %d: %s; build it again", line(syntax.Offset), memory.OneLine(syntax.Error()))
	}
	return fmt.Sprintf("is not valid JSON: %v; build it again", err)
}

func (doc nodeLink) graph() (*Graph, error) {
	if doc.Nodes == nil {
		return nil, errors.New(`it has no "nodes"`)
	}
	if doc.Links == nil && doc.Edges == nil {
		return nil, errors.New(`it has neither "links" nor "edges"`)
	}
	g := &Graph{places: map[string]int{}}
	for i, n := range doc.Nodes {
		if n.ID == "" {
			return nil, fmt.Errorf(`node %d has no "id"`, i+1)
		}
		g.add(n.node())
	}
	for i, e := range slices.Concat(doc.Links, doc.Edges) {
		if e.Source == "" || e.Target == "" {
			return nil, fmt.Errorf(`link %d lacks its "source" or "target"`, i+1)
		}
		if e.From == e.Target && e.To == e.Source {
			e.Source, e.Target = e.Target, e.Source
		}
		// As in NetworkX, an end that is not listed is a node all the same.
		from, to := g.add(fileNode{ID: e.Source}.node()), g.add(fileNode{ID: e.Target}.node())
		guessed := e.Confidence != "" && !strings.EqualFold(string(e.Confidence), extracted)
		g.connect(from, arc{to, cmp.Or(e.Relation.shown(), "related"), guessed})
	}
	g.finish()
	return g, nil
}

func (n fileNode) node() Node {
	return Node{
		ID: string(n.ID), Label: cmp.Or(n.Label, n.ID).shown(), Kind: Kind(cmp.Or(n.Kind, n.FileType, "node").shown()),
		Path: n.SourceFile.shown(), Location: n.Location.shown(), Summary: n.Summary.shown(), Community: int(n.Community),
	}
}

// mechanical reports whether Graphify keeps a node out of its god nodes: one
// with no source file, a file itself, a method, or a function that is only declared.
func mechanical(n Node) bool {
	file := path.Base(strings.ReplaceAll(n.Path, `\`, "/"))
	return n.Path == "" || !strings.Contains(file, ".") || n.Label == file ||
		strings.HasSuffix(n.Label, "()") && (strings.HasPrefix(n.Label, ".") || n.Degree <= 1)
}
