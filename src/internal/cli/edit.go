package cli

import (
	"github.com/urfave/cli/v3"

	"carryover/src/internal/curate"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
)

func (a *app) editCommand() *cli.Command {
	return &cli.Command{
		Name: "edit", Usage: "correct a memory", ArgsUsage: "ID [TEXT]",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "kind", Usage: "its new `KIND`"},
			&cli.StringFlag{Name: "status", Usage: "its new `STATUS`: active, stale, done or dismissed"},
			&cli.StringSliceFlag{Name: "file", Usage: "tie it to this `FILE` in place of its others; may be repeated"},
			jsonFlag(),
		},
		Action: a.reading(1, -1, func(cmd *cli.Command, w *workspace.Workspace) error {
			e, err := a.readEdit(cmd)
			if err != nil {
				return err
			}
			return a.change(cmd, w, cmd.Args().Slice()[:1], editing(e))
		}),
	}
}

func (a *app) readEdit(cmd *cli.Command) (curate.Edit, error) {
	var e curate.Edit
	if cmd.NArg() > 1 {
		text, err := a.text(cmd.Args().Tail())
		if err != nil {
			return e, err
		}
		e.Text = &text
	}
	if cmd.IsSet("kind") {
		kind, err := memory.ParseKind(cmd.String("kind"))
		if err != nil {
			return e, usagef(cmd, "%v", err)
		}
		e.Kind = &kind
	}
	if cmd.IsSet("status") {
		status, err := memory.ParseStatus(cmd.String("status"))
		if err != nil {
			return e, usagef(cmd, "%v", err)
		}
		e.Status = &status
	}
	if cmd.IsSet("file") {
		e.Files = new(cmd.StringSlice("file"))
	}
	if e == (curate.Edit{}) {
		return e, usagef(cmd, "say what to change: a new text, --kind, --status or --file")
	}
	return e, nil
}

// editCommands are edit, and those that each make one fixed change.
func (a *app) editCommands() []*cli.Command {
	return []*cli.Command{
		a.editCommand(),
		a.changeCommand("pin", "put memories in every briefing", editing(curate.Edit{Pinned: new(true)})),
		a.changeCommand("unpin", "stop putting these memories in every briefing", editing(curate.Edit{Pinned: new(false)})),
		a.changeCommand("done", "close todos and questions", editing(curate.Edit{Status: new(memory.Done)})),
		a.changeCommand("personal", "move memories out of this project, so that every project recalls them", curate.MakePersonal),
	}
}

type change func(w *workspace.Workspace, id string) (memory.Memory, error)

func editing(e curate.Edit) change {
	return func(w *workspace.Workspace, id string) (memory.Memory, error) { return curate.Correct(w, id, e) }
}

func (a *app) changeCommand(name, usage string, apply change) *cli.Command {
	return &cli.Command{
		Name: name, Usage: usage, ArgsUsage: "ID…", Flags: []cli.Flag{jsonFlag()},
		Action: a.reading(1, -1, func(cmd *cli.Command, w *workspace.Workspace) error {
			return a.change(cmd, w, cmd.Args().Slice(), apply)
		}),
	}
}

// change applies a change to each memory, and prints them as they now are.
func (a *app) change(cmd *cli.Command, w *workspace.Workspace, ids []string, apply change) error {
	var changed []memory.Memory
	for _, id := range ids {
		m, err := apply(w, id)
		if err != nil {
			a.printMemories(changed...)
			return err
		}
		changed = append(changed, m)
	}
	if cmd.Bool("json") {
		return a.printJSON(changed)
	}
	a.printMemories(changed...)
	return nil
}
