package cli

import (
	"fmt"

	"github.com/urfave/cli/v3"

	"carryover/src/internal/curate"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search"
	"carryover/src/internal/store"
)

func (a *app) listCommand() *cli.Command {
	return &cli.Command{
		Name: "list", Usage: "list memories, the newest first",
		Flags: append(filterFlags("all", 20), &cli.BoolFlag{Name: "global", Usage: "only personal memories"}),
		Action: a.reading(0, 0, func(cmd *cli.Command, w *workspace.Workspace) error {
			filter, err := search.ReadFilter(w, filterOf(cmd))
			if err != nil {
				return usagef(cmd, "%v", err)
			}
			curate.Refresh(w)
			memories, total, err := listed(cmd, w, filter)
			if err != nil {
				return err
			}
			if cmd.Bool("json") {
				return a.printJSON(memories)
			}
			a.printMemories(memories...)
			if total == 0 {
				a.warn("no such memories in project " + w.Project.Name + "; `carryover remember` and `carryover import` add some")
			} else if total > len(memories) {
				a.warn(fmt.Sprintf("%d of %d shown; --limit 0 shows all", len(memories), total))
			}
			return nil
		}),
	}
}

// listed is the memories that the flags ask for, and how many there are without the limit.
func listed(cmd *cli.Command, w *workspace.Workspace, filter store.Filter) ([]memory.Memory, int, error) {
	scope := scopeOf(cmd)
	if scope == workspace.Both && cmd.Bool("all-projects") {
		return search.ListEverywhere(w, filter, cmd.Int("limit"))
	}
	memories, err := search.List(w, scope, filter, cmd.Int("limit"), 0)
	if err != nil {
		return nil, 0, err
	}
	total, err := search.Total(w, scope, filter)
	return memories, total, err
}
