package graph

import "fmt"

// Question is what someone asks of a graph.
type Question struct {
	// Text is the query, or a node's name. To names the node at which a path ends.
	Text, To string
	// Budget is in tokens; 0 means DefaultBudget.
	Budget int
	// DFS makes a query follow a few chains far, rather than look all around.
	DFS bool
}

// Ask does the action query, path, explain or gods, and gives the answer both as data and as text.
func (g *Graph) Ask(action string, q Question) (result any, text string, err error) {
	switch action {
	case "query":
		answer, err := g.Query(q)
		return answer, answer.Text(), err
	case "path":
		path, err := g.Path(q.Text, q.To)
		return path, path.Text(q.Budget), err
	case "explain":
		explanation, err := g.Explain(q.Text, q.Budget)
		return explanation, explanation.Text(), err
	case "gods":
		gods, err := g.Gods()
		return gods, gods.Text(q.Budget), err
	}
	return nil, "", fmt.Errorf("unknown action %q: use query, path, explain or gods", action)
}
