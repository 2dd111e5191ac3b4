package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/urfave/cli/v3"

	"carryover/src/internal/memory"
	"carryover/src/internal/model/spend"
	"carryover/src/internal/project/config"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search"
	"carryover/src/internal/search/words"
	"carryover/src/internal/vault"
	"carryover/src/internal/vault/graph"
	"carryover/src/internal/vault/notes"
)

// findingsShown is how many of a sort are printed without --json.
const findingsShown = 25

const readingNotes = "Reading notes"

func chooseVault(cmd *cli.Command, settings *config.Vault) {
	if cmd.IsSet("vault") {
		settings.Path = cmd.String("vault")
	}
}

// inVault brings the graph up to date and then runs a command that needs the notes.
func (a *app) inVault(do func(*cli.Command, *workspace.Workspace, graph.Report) error) cli.ActionFunc {
	return a.reading(0, 0, func(cmd *cli.Command, w *workspace.Workspace) error {
		if cmd.IsSet("graph") {
			return usagef(cmd, "%s works on a vault; --graph is for gods, query, path and explain", cmd.Name)
		}
		chooseVault(cmd, &w.Settings.Vault)
		opts := graph.BuildOptions{Force: cmd.Bool("force"), Progress: a.bar(0, readingNotes).count}
		report, err := notes.BuildGraph(context.Background(), w, opts)
		if err != nil {
			return err
		}
		if report.Repaired {
			a.warn("the graph's database was damaged, and has been built again")
		}
		return do(cmd, w, report)
	})
}

func (a *app) buildGraph(cmd *cli.Command, w *workspace.Workspace, report graph.Report) error {
	result := struct {
		graph.Report
		Enriched *graph.Enriched `json:"enriched,omitempty"`
	}{Report: report}
	a.warnOfNotes(report.Problems)
	enrichment := ""
	if cmd.Bool("enrich") {
		done, err := a.enrichGraph(w)
		a.warnOfNotes(done.Skipped)
		if err != nil {
			return fmt.Errorf("the graph is built, with %s enriched; %w", words.Count(done.Notes, "note"), err)
		}
		rebuilt, err := notes.BuildGraph(context.Background(), w, graph.BuildOptions{})
		if err != nil {
			return err
		}
		result.Nodes = rebuilt.Nodes
		result.Edges = rebuilt.Edges
		result.Enriched = &done
		enrichment = fmt.Sprintf("Enriched %s with %s and %s, and dropped %d that the text does not bear out.\n",
			words.Count(done.Notes, "note"), words.Count(done.Concepts, "concept"), words.Count(done.Relations, "relation"), done.Dropped)
		if done.Left > 0 {
			left := words.Count(done.Left, "note")
			a.warn("stopped at summarizer.daily_calls with " + left + " to go; run it again tomorrow, or raise that")
		}
	}
	summary := fmt.Sprintf("%s: %s (%d added, %d changed, %d removed), %s, %s.\n", report.Root, words.Count(result.Notes, "note"),
		result.Added, result.Changed, result.Removed, words.Count(result.Nodes, "node"), words.Count(result.Edges, "edge"))
	return a.printEither(cmd, result, summary+enrichment)
}

func (a *app) enrichGraph(w *workspace.Workspace) (done graph.Enriched, err error) {
	model, limit, err := spend.Enricher(context.Background(), w.Env, w.Settings)
	if err != nil {
		return done, err
	}
	err = notes.UseIndex(w, nil, func(x *graph.Index) (err error) {
		done, err = x.Enrich(context.Background(), model, limit, a.bar(0, "Asking "+model.Provider.Name()).count)
		return err
	})
	return done, err
}

func (a *app) warnOfNotes(problems []vault.Problem) {
	for i, p := range problems {
		if i == findingsShown {
			a.warn(fmt.Sprintf("and %d more; --json lists them all", len(problems)-i))
			break
		}
		a.warn(memory.OneLine(p.Path + ": " + p.Cause))
	}
}

func (a *app) lintGraph(cmd *cli.Command, w *workspace.Workspace, report graph.Report) error {
	recurring, err := search.Recurring(w)
	if err != nil {
		return err
	}
	return notes.UseIndex(w, nil, func(x *graph.Index) error {
		lint, err := x.Lint()
		if err != nil {
			return err
		}
		lint.Problems = report.Problems // with the folders that cannot be read
		for _, r := range recurring {
			noted, err := x.Says(r.Text)
			if err != nil {
				return err
			}
			if !noted {
				lint.Recurring = append(lint.Recurring, graph.Recurring{Text: r.Text, Projects: r.Projects})
			}
		}
		return a.printEither(cmd, lint, lint.Text(findingsShown))
	})
}

func (a *app) exportGraph(cmd *cli.Command, w *workspace.Workspace, report graph.Report) error {
	a.warnOfNotes(report.Problems)
	return notes.UseIndex(w, nil, func(x *graph.Index) error {
		return x.WithGraph(func(g *graph.Graph) error {
			files, err := g.Export(w.Settings.Vault.ExportDir(a.env, report.Root), a.env.Now())
			if err != nil {
				return err
			}
			return a.printEither(cmd, files, strings.Join(files, "\n")+"\n")
		})
	})
}
