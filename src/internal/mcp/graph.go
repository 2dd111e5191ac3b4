package mcp

import (
	"carryover/src/internal/brief"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/vault/graph"
	"carryover/src/internal/vault/notes"
)

const (
	graphTool = "graph"
	maxBudget = 8000
)

type graphInput struct {
	Action string `json:"action,omitempty" jsonschema:"query (the default), path, explain or gods (the best-connected nodes)"`
	Query  string `json:"query,omitempty" jsonschema:"the question; for explain a node's name; for path where it starts"`
	To     string `json:"to,omitempty" jsonschema:"for path, where it ends"`
	Budget int    `json:"budget,omitempty" jsonschema:"the most tokens to answer with; 2000 by default"`
	DFS    bool   `json:"dfs,omitempty" jsonschema:"follow a few chains far instead of looking all around"`
	Graph  string `json:"graph,omitempty" jsonschema:"a Graphify graph.json to ask instead of the vault"`
}

func askGraph(w *workspace.Workspace, in graphInput) (string, error) {
	budget := bounded(in.Budget, graph.DefaultBudget, maxBudget)
	question := graph.Question{Action: in.action(), Text: in.Query, To: in.To, Budget: budget, DFS: in.DFS}
	_, text, err := notes.AskGraph(w, in.Graph, question, nil)
	return brief.Framed(text), err
}

// action is the one that was named, or else the one that the other fields suggest.
func (in graphInput) action() string {
	switch {
	case in.Action != "":
		return in.Action
	case in.Query == "":
		return "gods"
	case in.To != "":
		return "path"
	}
	return "query"
}
