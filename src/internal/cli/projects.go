package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/urfave/cli/v3"

	"carryover/src/internal/curate/organize"
	"carryover/src/internal/project/workspace"
)

func (a *app) projectsCommand() *cli.Command {
	flags := func(more ...cli.Flag) []cli.Flag {
		return append(more, yesFlag(), dryRunFlag())
	}
	return &cli.Command{
		Name: "projects", Usage: "list the projects that have memory, or rearrange them", Flags: []cli.Flag{jsonFlag()},
		Description: "A project is given by its folder, its name or its id.",
		Action:      a.reading(0, 0, a.listProjects),
		Commands: []*cli.Command{
			{
				Name: "merge", Usage: "move one project's memory and folders into another", ArgsUsage: "FROM INTO", Flags: flags(),
				Action: a.organizing(2, 2, func(_ *cli.Command, named []*workspace.Workspace) (organize.Plan, error) {
					return organize.Merge(named[0], named[1])
				}),
			},
			{
				Name: "detach", Usage: "make a project of a folder that shares another's memory", ArgsUsage: "FOLDER",
				Flags:  flags(&cli.BoolFlag{Name: "empty", Usage: "begin with no memory, and not with a copy"}),
				Action: a.organizing(1, 1, a.planDetach),
			},
			{
				Name: "rename", Usage: "give a project another name", ArgsUsage: "PROJECT NAME", Flags: flags(),
				Action: a.organizing(2, 1, func(cmd *cli.Command, named []*workspace.Workspace) (organize.Plan, error) {
					return organize.Rename(named[0], cmd.Args().Get(1))
				}),
			},
			{
				Name: "remove", Usage: "delete a project's memory and backup", ArgsUsage: "PROJECT", Flags: flags(),
				Action: a.organizing(1, 1, func(_ *cli.Command, named []*workspace.Workspace) (organize.Plan, error) {
					return organize.Remove(named[0]), nil
				}),
			},
		},
	}
}

func (a *app) listProjects(cmd *cli.Command, w *workspace.Workspace) error {
	projects := w.Registry.All()
	if cmd.Bool("json") {
		infos := make([]workspace.ProjectInfo, len(projects))
		for i, p := range projects {
			infos[i] = w.InfoOf(p)
		}
		return a.printJSON(infos)
	}
	for _, p := range projects {
		a.printf("%-24s %-36s %s\n", p.Name, p.ID, p.Root)
	}
	return nil
}

func (a *app) planDetach(cmd *cli.Command, named []*workspace.Workspace) (organize.Plan, error) {
	folder := cmd.Args().First()
	info, err := os.Stat(a.env.Abs(folder))
	if err != nil || !info.IsDir() {
		return organize.Plan{}, usagef(cmd, "%s is not a folder; `carryover projects --json` lists each project's folders", folder)
	}
	return organize.Detach(named[0], cmd.Bool("empty"))
}

// planner plans a change to the projects that the arguments name.
type planner func(cmd *cli.Command, named []*workspace.Workspace) (organize.Plan, error)

// organizing plans a change, asks, and makes it. Of so many arguments, the first few name projects.
func (a *app) organizing(args, projects int, plan planner) cli.ActionFunc {
	return taking(args, args, func(cmd *cli.Command) error {
		var named []*workspace.Workspace
		for _, choice := range cmd.Args().Slice()[:projects] {
			w, err := organize.Open(a.env, choice)
			if err != nil {
				return err
			}
			defer w.Close()
			w.Warn = a.warn
			named = append(named, w)
		}
		change, err := plan(cmd, named)
		if err != nil {
			return err
		}
		if cmd.Bool("dry-run") {
			a.printf("Would %s.\n", change.What)
			return nil
		}
		if !cmd.Bool("yes") && !a.confirm(fmt.Sprintf("This will %s. Go on?", change.What)) {
			return errors.New("nothing was changed; answer y, or pass --yes")
		}
		if err := change.Apply(); err != nil {
			return err
		}
		a.printf("Done: %s.\n", change.What)
		return nil
	})
}
