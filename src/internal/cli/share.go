package cli

import (
	"github.com/urfave/cli/v3"

	"carryover/src/internal/curate"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/words"
)

func (a *app) shareCommand() *cli.Command {
	return &cli.Command{
		Name: "share", Usage: "write memories into the repository, for teammates", ArgsUsage: "ID…",
		Action: a.reading(1, -1, func(cmd *cli.Command, w *workspace.Workspace) error {
			files, err := curate.Share(w, cmd.Args().Slice())
			for _, file := range files {
				a.printf("%s\n", file)
			}
			if err == nil {
				a.warn("review and commit " + words.Count(len(files), "file") + " like any other change")
			}
			return err
		}),
	}
}
