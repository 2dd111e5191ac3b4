package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/urfave/cli/v3"

	"carryover/src/internal/datadir"
	"carryover/src/internal/install"
	"carryover/src/internal/project"
	"carryover/src/internal/queue"
)

func forceFlag() cli.Flag {
	return &cli.BoolFlag{Name: "force", Usage: "replace carryover's hooks if they are there but differ"}
}

func pathFlag() cli.Flag {
	return &cli.StringFlag{Name: "path", Usage: "the project's `DIR` (default: this folder's)"}
}

func (a *app) installCommand() *cli.Command {
	return &cli.Command{
		Name: "install", Usage: "write the hooks into your Claude Code settings, in place of the plugin",
		Flags: []cli.Flag{forceFlag(), &cli.BoolFlag{Name: "local", Usage: "for one project only"}, pathFlag()},
		Action: a.inSettings(func(cmd *cli.Command, root string) error {
			if cmd.Bool("local") {
				return a.addHooks(cmd, install.Local, root)
			}
			if cmd.IsSet("path") || cmd.IsSet("project") {
				return usagef(cmd, "install is for every project; add --local to install for one")
			}
			return a.addHooks(cmd, install.User, root)
		}),
	}
}

func (a *app) initCommand() *cli.Command {
	return &cli.Command{
		Name: "init", Usage: "write the hooks into this project's shared Claude Code settings", Flags: []cli.Flag{forceFlag(), pathFlag()},
		Action: a.inSettings(func(cmd *cli.Command, root string) error { return a.addHooks(cmd, install.Project, root) }),
	}
}

func (a *app) uninstallCommand() *cli.Command {
	return &cli.Command{
		Name: "uninstall", Usage: "remove carryover's hooks from your settings and this project's",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "purge", Usage: "also delete the memory of every project, and its backups"},
			yesFlag(),
			pathFlag(),
		},
		Action: a.inSettings(a.uninstall),
	}
}

// inSettings runs an action with the project's folder. It opens no workspace,
// so that it works whatever state the memory is in, and leaves no trace in it.
func (a *app) inSettings(do func(cmd *cli.Command, root string) error) cli.ActionFunc {
	return func(_ context.Context, cmd *cli.Command) error {
		if err := wantArgs(cmd, 0, 0); err != nil {
			return err
		}
		if a.env.Home == "" {
			return errors.New("there is no home folder to find Claude Code's settings in; set HOME")
		}
		given := cmd.String("path")
		if given == "" {
			given = cmd.String("project")
		}
		if given == "" {
			return do(cmd, project.Load(a.env).WorkTree(a.env.Dir))
		}
		info, err := os.Stat(a.env.Abs(given))
		if err == nil && info.IsDir() {
			return do(cmd, a.env.Abs(given))
		}
		known, err := project.Load(a.env).Find(given)
		if err == nil && !cmd.IsSet("path") {
			return do(cmd, known.Root)
		}
		return fmt.Errorf("%s is not a folder; give the project's folder", a.env.Abs(given))
	}
}

func (a *app) addHooks(cmd *cli.Command, via install.Via, root string) error {
	settings := install.SettingsFor(a.env, via, root)
	if !slices.Contains(install.AllSettings(a.env, root), settings) {
		return fmt.Errorf("%s is your own settings file, not a project's; run this in a project, or use `carryover install`",
			settings.Path)
	}
	change, err := settings.Add(a.env, cmd.Bool("force"))
	if err != nil {
		return err
	}
	if change.Changed {
		a.printChange("Installed the hooks in", settings, change)
		a.printf("They take effect in the next session.\n")
	} else {
		a.printf("The hooks are already in %s.\n", settings.Path)
	}
	for _, problem := range install.Find(a.env, root).Problems {
		a.warn(problem)
	}
	return nil
}

func (a *app) printChange(what string, settings install.Settings, change install.Change) {
	a.printf("%s %s.\n", what, settings.Path)
	if change.Backup != "" {
		a.printf("The file as it was is in %s.\n", change.Backup)
	}
}

func (a *app) uninstall(cmd *cli.Command, root string) error {
	if !cmd.Bool("purge") {
		err := a.removeHooks(root)
		a.printf("Memory is kept; `carryover uninstall --purge` deletes it.\n")
		return err
	}
	if err := datadir.Check(a.env); err != nil {
		return fmt.Errorf("nothing was removed: %w", err)
	}
	data := a.env.DataDir() + " and " + a.env.BackupDir()
	if !cmd.Bool("yes") && !a.confirm("Delete the memory of every project, in "+data+"? This cannot be undone.") {
		return errors.New("nothing was removed; answer y, or pass --yes")
	}
	// A settings file that cannot be changed does not keep the memory from being deleted.
	hooksErr := a.removeHooks(root)
	if err := a.purge(); err != nil {
		return errors.Join(hooksErr, err)
	}
	a.printf("Deleted carryover's files in %s.\n", data)
	return hooksErr
}

func (a *app) removeHooks(root string) error {
	var failures []error
	removed := false
	for _, settings := range install.AllSettings(a.env, root) {
		change, err := settings.Remove(a.env)
		if err != nil {
			failures = append(failures, err)
		}
		if change.Changed {
			removed = true
			a.printChange("Removed the hooks from", settings, change)
		}
	}
	if len(failures) > 0 {
		return errors.Join(failures...)
	}
	if !removed {
		a.printf("There are no carryover hooks in your settings or this project's.\n")
	}
	if len(install.Find(a.env, root).Ways) > 0 {
		a.warn("the plugin is still enabled; remove it with `claude plugin uninstall carryover@carryover`")
	}
	return nil
}

// purge stops the workers first, or one would write its files anew.
func (a *app) purge() error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	if queue.Stop(ctx, a.env) != nil {
		return fmt.Errorf("no memory was deleted, because the jobs in %s could not be stopped within a minute; run this again",
			a.env.DataDir())
	}
	return datadir.Purge(a.env)
}
