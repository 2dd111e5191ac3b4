package cli

import (
	"fmt"
	"slices"

	"github.com/urfave/cli/v3"

	"carryover/src/internal/curate"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search"
	"carryover/src/internal/search/words"
	"carryover/src/internal/store"
)

const noUndoing = "This cannot be undone."

func (a *app) forgetCommand() *cli.Command {
	return &cli.Command{
		Name: "forget", Usage: "remove memories for good, from the backup too", ArgsUsage: "ID… | FILTERS | --all",
		Description: "--session alone forgets all that the session taught, and learns no more from it.\n" +
			"With other filters, or with --all, the memories are shown and you are asked first.",
		Flags: append(selectionFlags(),
			&cli.BoolFlag{Name: "all", Usage: "all of this project's memories, or with --global all personal ones"}),
		Action: a.reading(0, -1, a.forget),
	}
}

func (a *app) forget(cmd *cli.Command, w *workspace.Workspace) error {
	filters, err := filtersGiven(cmd)
	switch {
	case err != nil:
		return err
	case cmd.Bool("all") && cmd.NArg()+len(filters) > 0:
		return usagef(cmd, "--all takes neither ids nor filters")
	case cmd.Bool("all"):
		return a.forgetAll(cmd, w)
	case cmd.NArg() == 0 && slices.Equal(filters, []string{"session"}) && !cmd.Bool("global"):
		return a.forgetSession(cmd, w)
	}
	memories, err := selected(cmd, w, func(memory.Memory) bool { return true })
	if err != nil {
		return err
	}
	forget := func(ids []string) ([]memory.Memory, error) {
		_, err := curate.Forget(w, ids)
		return memories, err
	}
	return a.changeMany(cmd, memories, bulkChange{verb: "Forget", done: "Forgot", caution: noUndoing, apply: forget})
}

func (a *app) forgetSession(cmd *cli.Command, w *workspace.Workspace) error {
	session, err := search.SessionID(w, cmd.String("session"), false)
	if err != nil {
		return err
	}
	memories, err := search.List(w, workspace.Both, store.Filter{Session: session}, 0, 0)
	if err != nil {
		return err
	}
	if cmd.Bool("dry-run") {
		return a.printDryRun(cmd, "Forget", memories)
	}
	forgotten, err := curate.ForgetSession(w, session)
	if err != nil {
		return err
	}
	return a.printEither(cmd, memories, "Forgot "+words.Count(forgotten, "memory")+".\n")
}

func (a *app) forgetAll(cmd *cli.Command, w *workspace.Workspace) error {
	const newest = 10
	scope := workspace.ProjectOnly
	whose := "of project " + w.Project.Name
	if cmd.Bool("global") {
		scope = workspace.PersonalOnly
		whose = "that are personal"
	}
	total, err := search.Total(w, scope, store.Filter{})
	if err != nil {
		return err
	}
	limit := newest
	if cmd.Bool("dry-run") || cmd.Bool("json") {
		limit = 0
	}
	memories, err := search.List(w, scope, store.Filter{}, limit, 0)
	if err != nil {
		return err
	}
	if cmd.Bool("dry-run") {
		return a.printDryRun(cmd, "Forget", memories)
	}
	if !cmd.Bool("yes") {
		question := fmt.Sprintf("Forget all %s %s? %s", words.Count(total, "memory"), whose, noUndoing)
		if err := a.askAbout(memories, total, question); err != nil {
			return err
		}
	}
	forgotten, err := curate.ForgetAll(w, cmd.Bool("global"))
	if err != nil {
		return err
	}
	return a.printEither(cmd, memories, "Forgot "+words.Count(forgotten, "memory")+".\n")
}
