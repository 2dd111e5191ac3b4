package cli

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v3"

	"carryover/src/internal/curate"
	"carryover/src/internal/recall"
	"carryover/src/internal/store"
	"carryover/src/internal/words"
	"carryover/src/internal/workspace"
)

func (a *app) forgetCommand() *cli.Command {
	return &cli.Command{
		Name: "forget", Usage: "remove memories for good, from the backup too", ArgsUsage: "ID… | --session ID | --all",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "session", Usage: "all that the session with this `ID` taught"},
			&cli.BoolFlag{Name: "all", Usage: "all of this project's memories"},
			&cli.BoolFlag{Name: "global", Usage: "with --all, the personal memories instead"},
			yesFlag(),
		},
		Action: a.reading(0, -1, func(cmd *cli.Command, w *workspace.Workspace) (err error) {
			var n int
			ids := cmd.NArg() > 0
			session := cmd.String("session") != ""
			all := cmd.Bool("all")
			switch {
			case ids && !session && !all:
				n, err = curate.Forget(w, cmd.Args().Slice())
			case session && !ids && !all:
				n, err = forgetSession(w, cmd.String("session"))
			case all && !ids && !session:
				n, err = a.forgetAll(cmd, w)
			default:
				return usagef(cmd, "forget needs one of: ids, --session ID or --all")
			}
			if err == nil {
				a.printf("Forgot %s.\n", words.Count(n, "memory"))
			}
			return err
		}),
	}
}

func forgetSession(w *workspace.Workspace, typed string) (int, error) {
	session, err := recall.SessionID(w, typed, false)
	if err != nil {
		return 0, err
	}
	return curate.ForgetSession(w, session)
}

func (a *app) forgetAll(cmd *cli.Command, w *workspace.Workspace) (int, error) {
	scope := workspace.ProjectOnly
	whose := "of project " + w.Project.Name
	if cmd.Bool("global") {
		scope = workspace.PersonalOnly
		whose = "that are personal"
	}
	total, err := recall.Total(w, scope, store.Filter{})
	if err != nil {
		return 0, err
	}
	if !cmd.Bool("yes") && !a.confirm(fmt.Sprintf("Forget all %s %s? This cannot be undone.", words.Count(total, "memory"), whose)) {
		return 0, errors.New("nothing was forgotten; answer y, or pass --yes")
	}
	return curate.ForgetAll(w, cmd.Bool("global"))
}
