package cli

import (
	"github.com/urfave/cli/v3"

	"carryover/src/internal/curate"
	"carryover/src/internal/playbook"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search"
)

func (a *app) playbookCommand() *cli.Command {
	return &cli.Command{
		Name: "playbook", Usage: "print what has been learned, by subject, as a Markdown page",
		Flags: []cli.Flag{jsonFlag()},
		Action: a.reading(0, 0, func(cmd *cli.Command, w *workspace.Workspace) error {
			curate.Refresh(w)
			page, err := search.ReadPlaybook(w)
			if err != nil {
				return err
			}
			if st := w.Own.Store; st != nil {
				backlog, _ := playbook.ReadBacklog(st) // status says why it cannot be read
				if waiting := backlog.Recent.Sessions; waiting > 0 {
					defer a.warn(waitingSessions(waiting) + " for `carryover learn`, or /carryover:learn in a session")
				}
			}
			if page.Entries+page.Sessions == 0 {
				defer a.warn("nothing is learned yet; `carryover import` reads your earlier sessions")
			}
			return a.printEither(cmd, page, page.Markdown(a.env.Now()))
		}),
	}
}
