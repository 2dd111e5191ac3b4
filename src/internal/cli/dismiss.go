package cli

import (
	"github.com/urfave/cli/v3"

	"carryover/src/internal/curate"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
)

func (a *app) dismissCommand() *cli.Command {
	return &cli.Command{
		Name: "dismiss", Usage: "take memories out of recall, and keep them from being learned again", ArgsUsage: "ID… | FILTERS",
		Description: "A dismissed memory stays stored, and --undo brings it back. `carryover forget` removes one for good.",
		Flags:       append(selectionFlags(), &cli.BoolFlag{Name: "undo", Usage: "bring dismissed memories back"}),
		Action:      a.reading(0, -1, a.dismiss),
	}
}

func (a *app) dismiss(cmd *cli.Command, w *workspace.Workspace) error {
	undo := cmd.Bool("undo")
	memories, err := selected(cmd, w, func(m memory.Memory) bool {
		if undo {
			return m.Status == memory.Dismissed
		}
		return m.Status == memory.Active || m.Status == memory.Stale || cmd.IsSet("status") && m.Status != memory.Dismissed
	})
	if err != nil {
		return err
	}
	if undo {
		restore := func(ids []string) ([]memory.Memory, error) { return curate.Restore(w, ids) }
		return a.changeMany(cmd, memories, bulkChange{verb: "Restore", done: "Restored", apply: restore})
	}
	dismiss := func(ids []string) ([]memory.Memory, error) { return curate.Dismiss(w, ids) }
	return a.changeMany(cmd, memories, bulkChange{verb: "Dismiss", done: "Dismissed", caution: "--undo brings them back.", apply: dismiss})
}
