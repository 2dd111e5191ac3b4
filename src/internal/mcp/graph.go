package mcp

import (
	"context"
	"fmt"

	"carryover/src/internal/brief"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/vault/graph"
	"carryover/src/internal/vault/notes"
)

const maxBudget = 8000

type graphInput struct {
	Action string `json:"action,omitempty" jsonschema:"query (the default), path, explain or gods (the best-connected nodes)"`
	Query  string `json:"query,omitempty" jsonschema:"the question; for explain a node's name; for path where it starts"`
	To     string `json:"to,omitempty" jsonschema:"for path, where it ends"`
	Budget int    `json:"budget,omitempty" jsonschema:"the most tokens to answer with; 2000 by default"`
	DFS    bool   `json:"dfs,omitempty" jsonschema:"follow a few chains far instead of looking all around"`
	Graph  string `json:"graph,omitempty" jsonschema:"a Graphify graph.json to ask instead of the vault"`
}

func askGraph(w *workspace.Workspace, in graphInput) (string, error) {
	in.Budget = bounded(in.Budget, graph.DefaultBudget, maxBudget)
	if in.Graph != "" {
		return in.askFile(w.Env.Abs(in.Graph))
	}
	var text string
	err := notes.UseGraph(context.Background(), w, func(index *graph.Index) (err error) {
		text, err = in.ask(&index.Graph)
		return err
	})
	return brief.Framed(text), err
}

func (in graphInput) askFile(path string) (string, error) {
	g, err := graph.Load(path)
	if err != nil {
		return "", err
	}
	defer g.Close()
	text, err := in.ask(g)
	return brief.Framed(text), err
}

func (in graphInput) ask(g *graph.Graph) (string, error) {
	switch {
	case in.Action == "gods", in.Action == "" && in.Query == "":
		gods, err := g.Gods()
		return gods.Text(in.Budget), err
	case in.Action == "path", in.Action == "" && in.To != "":
		path, err := g.Path(in.Query, in.To)
		return path.Text(in.Budget), err
	case in.Action == "explain":
		explanation, err := g.Explain(in.Query, in.Budget)
		return explanation.Text(), err
	case in.Action == "query", in.Action == "":
		answer, err := g.Query(graph.Question{Text: in.Query, Budget: in.Budget, DFS: in.DFS})
		return answer.Text(), err
	}
	return "", fmt.Errorf("unknown action %q: use query, path, explain or gods", in.Action)
}
