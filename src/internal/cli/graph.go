package cli

import (
	"errors"
	"strings"

	"github.com/urfave/cli/v3"

	"carryover/src/internal/project/workspace"
	"carryover/src/internal/vault/graph"
	"carryover/src/internal/vault/notes"
)

func (a *app) graphCommand() *cli.Command {
	budget := func() cli.Flag {
		return &cli.IntFlag{Name: "budget", Value: graph.DefaultBudget, Usage: "answer in at most `N` tokens", Validator: positive}
	}
	return &cli.Command{
		Name: "graph", Usage: "build and ask the knowledge graph of your vault",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "vault", Usage: "the vault's `DIR` (default: vault.path)"},
			&cli.StringFlag{Name: "graph", Usage: "ask this Graphify graph.json `FILE` in place of the vault"},
			jsonFlag(),
		},
		Action: helpOrSuggest,
		Commands: []*cli.Command{
			{
				Name: "build", Usage: "index new and changed notes, and drop deleted ones", Action: a.inVault(a.buildGraph),
				Flags: []cli.Flag{
					&cli.BoolFlag{Name: "force", Usage: "start from nothing"},
					&cli.BoolFlag{Name: "enrich", Usage: "have a model add concepts for the notes that changed"},
				},
			},
			{Name: "gods", Usage: "list the best-connected nodes", Flags: []cli.Flag{budget()}, Action: a.reading(0, 0, a.askGraph)},
			{
				Name: "query", Usage: "find what bears on a question", ArgsUsage: "QUESTION", Action: a.reading(1, -1, a.askGraph),
				Flags: []cli.Flag{budget(), &cli.BoolFlag{Name: "dfs", Usage: "follow a few chains far, rather than looking all around"}},
			},
			{
				Name: "path", Usage: "show how two nodes are connected", ArgsUsage: "FROM TO",
				Flags: []cli.Flag{budget()}, Action: a.reading(2, 2, a.askGraph),
			},
			{
				Name: "explain", Usage: "show a node and its neighbours", ArgsUsage: "NAME",
				Flags: []cli.Flag{budget()}, Action: a.reading(1, -1, a.askGraph),
			},
			{Name: "lint", Usage: "list duplicates, broken links and what else is worth tidying", Action: a.inVault(a.lintGraph)},
			{Name: "export", Usage: "write graph.json and GRAPH_REPORT.md in Graphify's form", Action: a.inVault(a.exportGraph)},
		},
	}
}

func positive(n int) error {
	if n <= 0 {
		return errors.New("it must be at least 1")
	}
	return nil
}

// askGraph puts the command's question to the file that --graph names, or else to the vault.
func (a *app) askGraph(cmd *cli.Command, w *workspace.Workspace) error {
	if cmd.IsSet("graph") && cmd.IsSet("vault") {
		return usagef(cmd, "give --vault or --graph, not both")
	}
	if cmd.IsSet("graph") && cmd.String("graph") == "" {
		return usagef(cmd, "--graph needs a file")
	}
	chooseVault(cmd, &w.Settings.Vault)
	q := graph.Question{Action: cmd.Name, Text: strings.Join(cmd.Args().Slice(), " "), Budget: cmd.Int("budget"), DFS: cmd.Bool("dfs")}
	if cmd.Name == "path" {
		q.Text = cmd.Args().Get(0)
		q.To = cmd.Args().Get(1)
	}
	result, text, err := notes.AskGraph(w, cmd.String("graph"), q, a.bar(0, readingNotes).count)
	if err != nil {
		return err
	}
	return a.printEither(cmd, result, text)
}
