package cli

import (
	"errors"
	"strings"

	"github.com/urfave/cli/v3"

	"carryover/src/internal/curate"
	"carryover/src/internal/memory"
	"carryover/src/internal/notes"
	"carryover/src/internal/recall"
	"carryover/src/internal/workspace"
)

func filterFlags(status string, limit int) []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "kind", Usage: "only this `KIND`; repeat it or use commas for several"},
		&cli.StringFlag{Name: "status", Value: status, Usage: "only this `STATUS`: active, stale, superseded, done or all"},
		&cli.StringFlag{Name: "since", Usage: "only from this `TIME` on: 2026-03-14, 3d, yesterday"},
		&cli.StringFlag{Name: "file", Usage: "only what is tied to this `FILE` or folder"},
		&cli.StringFlag{Name: "session", Usage: "only from the session with this `ID`"},
		&cli.IntFlag{Name: "limit", Aliases: []string{"n"}, Value: limit, Usage: "at most `N`; 0 for all", Validator: notNegative},
		jsonFlag(),
	}
}

func notNegative(n int) error {
	if n < 0 {
		return errors.New("it cannot be negative")
	}
	return nil
}

func filterOf(cmd *cli.Command) recall.FilterWords {
	return recall.FilterWords{
		Kinds: strings.Join(cmd.StringSlice("kind"), ","), Status: cmd.String("status"),
		Since: cmd.String("since"), File: cmd.String("file"), Session: cmd.String("session"), AllProjects: cmd.Bool("all-projects"),
	}
}

func (a *app) searchCommand() *cli.Command {
	return &cli.Command{
		Name: "search", Usage: "find memories and notes, the best first", ArgsUsage: "QUERY",
		Flags: append(filterFlags("active", 10), &cli.BoolFlag{Name: "all-projects", Usage: "search every project"}),
		Action: a.reading(1, -1, func(cmd *cli.Command, w *workspace.Workspace) error {
			filter, err := recall.ReadFilter(w, filterOf(cmd))
			if err != nil {
				return usagef(cmd, "%v", err)
			}
			curate.Refresh(w)
			notes.RefreshNotes(w)
			text := strings.Join(cmd.Args().Slice(), " ")
			query := recall.Query{Text: text, Filter: filter, Limit: cmd.Int("limit"), AllProjects: cmd.Bool("all-projects")}
			hits, err := recall.Search(w, query)
			switch {
			case errors.Is(err, recall.ErrBadQuery):
				return usagef(cmd, "%v", err)
			case err != nil:
				return err
			case cmd.Bool("json"):
				return a.printJSON(hits)
			case len(hits) == 0:
				a.warn("nothing matches in project " + w.Project.Name + "; try other words, --status all or --all-projects")
			}
			memories := make([]memory.Memory, len(hits))
			for i, h := range hits {
				memories[i] = h.Memory
			}
			return a.printMemories(memories)
		}),
	}
}
