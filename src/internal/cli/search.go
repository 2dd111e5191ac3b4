package cli

import (
	"errors"
	"strings"

	"github.com/urfave/cli/v3"

	"carryover/src/internal/agent/known"
	"carryover/src/internal/curate"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search"
	"carryover/src/internal/search/passages"
	"carryover/src/internal/vault/notes"
)

func filterFlags(status string, limit int) []cli.Flag {
	return append(whenFlags(),
		&cli.StringSliceFlag{Name: "kind", Usage: "only this `KIND`; repeat it or use commas for several"},
		&cli.StringFlag{Name: "status", Value: status, Usage: "only this `STATUS`: active, stale, superseded, done, dismissed or all"},
		&cli.StringFlag{Name: "file", Usage: "only what is tied to this `FILE` or folder"},
		&cli.StringFlag{Name: "session", Usage: "only from the session with this `ID`"},
		allProjectsFlag(), limitFlag(limit), jsonFlag(),
	)
}

func whenFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "since", Usage: "only from this `TIME` on: 2026-03-14, 3d, yesterday"},
		&cli.StringFlag{Name: "until", Usage: "only up to this `TIME`; a day counts in full"},
		&cli.StringFlag{Name: "branch", Usage: "only from the git branch with this `NAME`"},
		&cli.StringFlag{Name: "agent", Usage: "only from sessions of this `AGENT`: " + known.Names()},
	}
}

func allProjectsFlag() cli.Flag {
	return &cli.BoolFlag{Name: "all-projects", Usage: "look in every project"}
}

func limitFlag(usual int) cli.Flag {
	return &cli.IntFlag{Name: "limit", Aliases: []string{"n"}, Value: usual, Usage: "at most `N`; 0 for all", Validator: notNegative}
}

func notNegative(n int) error {
	if n < 0 {
		return errors.New("it cannot be negative")
	}
	return nil
}

func filterOf(cmd *cli.Command) search.FilterWords {
	return search.FilterWords{
		Kinds: strings.Join(cmd.StringSlice("kind"), ","), Status: cmd.String("status"),
		Since: cmd.String("since"), Until: cmd.String("until"), Branch: cmd.String("branch"),
		File: cmd.String("file"), Session: cmd.String("session"),
		Agent: cmd.String("agent"), AllProjects: cmd.Bool("all-projects"),
	}
}

func (a *app) searchCommand() *cli.Command {
	return &cli.Command{
		Name: "search", Usage: "find memories, notes and all that was said, the best first", ArgsUsage: "QUERY",
		Flags:       filterFlags("active", 10),
		Description: `Words in double quotes must stand side by side: carryover search '"connection reset" postgres'`,
		Action: a.reading(1, -1, func(cmd *cli.Command, w *workspace.Workspace) error {
			filter, err := search.ReadFilter(w, filterOf(cmd))
			if err != nil {
				return usagef(cmd, "%v", err)
			}
			curate.Refresh(w)
			notes.RefreshNotes(w)
			passages.CatchUp(w)
			text := strings.Join(cmd.Args().Slice(), " ")
			query := search.Query{Text: text, Filter: filter, Limit: cmd.Int("limit"), AllProjects: cmd.Bool("all-projects")}
			hits, err := search.Search(w, query)
			switch {
			case errors.Is(err, search.ErrBadQuery):
				return usagef(cmd, "%v", err)
			case err != nil:
				return err
			case cmd.Bool("json"):
				return a.printJSON(hits)
			case len(hits) == 0:
				a.warn("nothing matches in project " + w.Project.Name + "; try other words, --status all or --all-projects")
			}
			a.printHits(hits, text)
			return nil
		}),
	}
}

// printHits writes a line for each, and below a turn its passage and its session.
func (a *app) printHits(hits []search.Hit, query string) {
	paint := a.painter()
	for _, h := range hits {
		a.printMemories(h.Memory)
		if h.Passage != "" {
			a.write("    > %s\n", search.Snippet(h.Passage, query, 240))
		}
		source := search.Source(h, a.env.Now().Location())
		if source != "" && h.Kind.History() {
			a.write("    %s\n", paint(faint, source))
		}
	}
}
