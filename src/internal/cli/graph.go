package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/urfave/cli/v3"

	"carryover/src/internal/project/workspace"
	"carryover/src/internal/vault/graph"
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
		Action: func(_ context.Context, cmd *cli.Command) error {
			name := cmd.Args().First()
			if name != "" {
				return usagef(cmd, "graph has no command %q; the nearest is %q", name, cli.SuggestCommand(cmd.VisibleCommands(), name))
			}
			return cli.ShowSubcommandHelp(cmd)
		},
		Commands: []*cli.Command{
			{
				Name: "build", Usage: "index new and changed notes, and drop deleted ones", Action: a.inVault(a.buildGraph),
				Flags: []cli.Flag{
					&cli.BoolFlag{Name: "force", Usage: "start from nothing"},
					&cli.BoolFlag{Name: "enrich", Usage: "have a model add concepts for the notes that changed"},
				},
			},
			{Name: "gods", Usage: "list the best-connected nodes", Flags: []cli.Flag{budget()}, Action: a.asking(0, 0, askGods)},
			{
				Name: "query", Usage: "find what bears on a question", ArgsUsage: "QUESTION", Action: a.asking(1, -1, askQuery),
				Flags: []cli.Flag{budget(), &cli.BoolFlag{Name: "dfs", Usage: "follow a few chains far, rather than looking all around"}},
			},
			{
				Name: "path", Usage: "show how two nodes are connected", ArgsUsage: "FROM TO",
				Flags: []cli.Flag{budget()}, Action: a.asking(2, 2, askPath),
			},
			{
				Name: "explain", Usage: "show a node and its neighbours", ArgsUsage: "NAME",
				Flags: []cli.Flag{budget()}, Action: a.asking(1, -1, askExplain),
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

// question asks a graph, and gives the answer both for --json and as text.
type question func(cmd *cli.Command, g *graph.Graph) (result any, text string, err error)

func askGods(cmd *cli.Command, g *graph.Graph) (any, string, error) {
	gods, err := g.Gods()
	return gods, gods.Text(cmd.Int("budget")), err
}

func askQuery(cmd *cli.Command, g *graph.Graph) (any, string, error) {
	answer, err := g.Query(graph.Question{Text: strings.Join(cmd.Args().Slice(), " "), Budget: cmd.Int("budget"), DFS: cmd.Bool("dfs")})
	return answer, answer.Text(), err
}

func askPath(cmd *cli.Command, g *graph.Graph) (any, string, error) {
	path, err := g.Path(cmd.Args().Get(0), cmd.Args().Get(1))
	return path, path.Text(cmd.Int("budget")), err
}

func askExplain(cmd *cli.Command, g *graph.Graph) (any, string, error) {
	explanation, err := g.Explain(strings.Join(cmd.Args().Slice(), " "), cmd.Int("budget"))
	return explanation, explanation.Text(), err
}

// asking puts a question to the file that --graph names, or else to the vault.
func (a *app) asking(least, most int, ask question) cli.ActionFunc {
	return a.reading(least, most, func(cmd *cli.Command, w *workspace.Workspace) error {
		answer := func(g *graph.Graph) error {
			result, text, err := ask(cmd, g)
			if err != nil {
				return err
			}
			return a.printEither(cmd, result, text)
		}
		if !cmd.IsSet("graph") {
			v, err := a.openVault(cmd, w)
			if err != nil {
				return err
			}
			return v.use(func(x *graph.Index) error { return answer(&x.Graph) })
		}
		if cmd.IsSet("vault") {
			return usagef(cmd, "give --vault or --graph, not both")
		}
		g, err := graph.Load(a.env.Abs(cmd.String("graph")))
		if err != nil {
			return err
		}
		return errors.Join(answer(g), g.Close())
	})
}
