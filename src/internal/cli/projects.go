package cli

import (
	"github.com/urfave/cli/v3"

	"carryover/src/internal/workspace"
)

func (a *app) projectsCommand() *cli.Command {
	return &cli.Command{
		Name: "projects", Usage: "list the projects that have memory", Flags: []cli.Flag{jsonFlag()},
		Action: a.reading(0, 0, func(cmd *cli.Command, _ *workspace.Workspace) error {
			projects := workspace.Projects(a.env)
			if cmd.Bool("json") {
				return a.printJSON(projects)
			}
			for _, p := range projects {
				a.printf("%-24s %-36s %s\n", p.Name, p.ID, p.Dir)
			}
			return nil
		}),
	}
}
