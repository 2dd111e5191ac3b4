package cli

import (
	"github.com/urfave/cli/v3"

	"carryover/src/internal/curate"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search"
	"carryover/src/internal/search/passages"
)

func (a *app) showCommand() *cli.Command {
	return &cli.Command{
		Name: "show", Usage: "show a memory with its evidence, or a whole turn with those around it", ArgsUsage: "ID",
		Flags: []cli.Flag{jsonFlag()},
		Action: a.reading(1, 1, func(cmd *cli.Command, w *workspace.Workspace) error {
			curate.Refresh(w)
			passages.CatchUp(w)
			detail, err := search.Show(w, cmd.Args().First())
			if err != nil {
				return err
			}
			return a.printEither(cmd, detail, detail.Describe(a.env.Now()))
		}),
	}
}
