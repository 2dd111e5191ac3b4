package cli

import (
	"fmt"

	"github.com/urfave/cli/v3"

	"carryover/src/internal/curate"
	"carryover/src/internal/recall"
	"carryover/src/internal/workspace"
)

func (a *app) listCommand() *cli.Command {
	return &cli.Command{
		Name: "list", Usage: "list memories, the newest first",
		Flags: append(filterFlags("all", 20), &cli.BoolFlag{Name: "global", Usage: "only personal memories"}),
		Action: a.reading(0, 0, func(cmd *cli.Command, w *workspace.Workspace) error {
			filter, err := recall.ReadFilter(w, filterOf(cmd))
			if err != nil {
				return usagef(cmd, "%v", err)
			}
			scope := workspace.Both
			if cmd.Bool("global") {
				scope = workspace.PersonalOnly
			}
			curate.Refresh(w)
			memories, err := recall.List(w, scope, filter, cmd.Int("limit"), 0)
			if err != nil {
				return err
			}
			if cmd.Bool("json") {
				return a.printJSON(memories)
			}
			if err := a.printMemories(memories); err != nil {
				return err
			}
			total, err := recall.Total(w, scope, filter)
			if total == 0 {
				a.warn("no such memories in project " + w.Project.Name + "; `carryover remember` and `carryover import` add some")
			} else if total > len(memories) {
				a.warn(fmt.Sprintf("%d of %d shown; --limit 0 shows all", len(memories), total))
			}
			return err
		}),
	}
}
