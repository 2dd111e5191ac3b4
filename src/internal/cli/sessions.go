package cli

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v3"

	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search"
	"carryover/src/internal/search/passages"
)

func (a *app) sessionsCommand() *cli.Command {
	return &cli.Command{
		Name: "sessions", Usage: "list sessions with their titles, pull requests, commits and outcomes",
		Flags: append(whenFlags(), allProjectsFlag(), limitFlag(20), jsonFlag(),
			&cli.StringFlag{Name: "file", Usage: "only those that changed this `FILE` or folder"}),
		Action: a.reading(0, 0, func(cmd *cli.Command, w *workspace.Workspace) error {
			q, err := sessionQuery(cmd, w)
			if err != nil {
				return err
			}
			passages.CatchUp(w)
			sessions, err := search.Sessions(w, q)
			if err != nil {
				return err
			}
			var described []string
			for _, s := range sessions {
				described = append(described, s.Describe(a.env.Now().Location(), q.AllProjects))
			}
			switch {
			case cmd.Bool("json"):
			case len(sessions) == 0:
				a.warn("no such sessions in project " + w.Project.Name + "; `carryover import` reads earlier ones")
			case len(sessions) == q.Limit:
				defer a.warn(fmt.Sprintf("the last %d are shown; --limit 0 shows all", q.Limit))
			}
			return a.printEither(cmd, sessions, strings.Join(described, "\n"))
		}),
	}
}

func (a *app) standupCommand() *cli.Command {
	return &cli.Command{
		Name: "standup", Usage: "say in Markdown what was done since the last working day, and what is open",
		Flags: append(whenFlags(), allProjectsFlag()),
		Action: a.reading(0, 0, func(cmd *cli.Command, w *workspace.Workspace) error {
			q, err := sessionQuery(cmd, w)
			if err != nil {
				return err
			}
			text, err := search.Standup(w, q)
			a.printf("%s", text)
			return err
		}),
	}
}

func sessionQuery(cmd *cli.Command, w *workspace.Workspace) (search.SessionQuery, error) {
	filter, err := search.ReadFilter(w, filterOf(cmd))
	if err != nil {
		return search.SessionQuery{}, usagef(cmd, "%v", err)
	}
	return search.SessionQuery{Filter: filter, Limit: cmd.Int("limit"), AllProjects: cmd.Bool("all-projects")}, nil
}

func (a *app) whyCommand() *cli.Command {
	return &cli.Command{
		Name: "why", Usage: "show the commits, sessions, reasons and dead ends behind some code", ArgsUsage: "FILE[:LINE]",
		Flags: []cli.Flag{jsonFlag()},
		Action: a.reading(1, 1, func(cmd *cli.Command, w *workspace.Workspace) error {
			passages.CatchUp(w)
			explanation, err := search.Why(w, cmd.Args().First())
			if err != nil {
				return err
			}
			return a.printEither(cmd, explanation, explanation.Describe(a.env.Now()))
		}),
	}
}
