package cli

import (
	"bufio"
	"errors"

	"github.com/urfave/cli/v3"

	"carryover/src/internal/curate"
	"carryover/src/internal/workspace"
)

func (a *app) exportCommand() *cli.Command {
	return &cli.Command{
		Name: "export", Usage: "print the project's memories as JSON, one a line, for import",
		Flags: []cli.Flag{&cli.BoolFlag{Name: "global", Usage: "the personal memories instead"}},
		Action: a.reading(0, 0, func(cmd *cli.Command, w *workspace.Workspace) error {
			scope := workspace.ProjectOnly
			if cmd.Bool("global") {
				scope = workspace.PersonalOnly
			}
			out := bufio.NewWriter(a.stdout)
			return errors.Join(curate.Export(w, out, scope), out.Flush())
		}),
	}
}
