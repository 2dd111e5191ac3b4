package cli

import (
	"bufio"
	"errors"

	"github.com/urfave/cli/v3"

	"carryover/src/internal/curate"
	"carryover/src/internal/project/workspace"
)

func (a *app) exportCommand() *cli.Command {
	return &cli.Command{
		Name: "export", Usage: "print the project's memories as JSON, one a line, for import",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "global", Usage: "the personal memories instead"},
			&cli.BoolFlag{Name: "forgotten", Usage: "only the record of what was forgotten, which holds none of its text"},
		},
		Action: a.reading(0, 0, func(cmd *cli.Command, w *workspace.Workspace) error {
			export := curate.Export
			if cmd.Bool("forgotten") {
				export = curate.ExportForgotten
			}
			out := bufio.NewWriter(a.stdout)
			return errors.Join(export(w, out, cmd.Bool("global")), out.Flush())
		}),
	}
}
