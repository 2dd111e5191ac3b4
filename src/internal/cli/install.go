package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"carryover/src/internal/agent"
	"carryover/src/internal/agent/known"
	"carryover/src/internal/install"
	"carryover/src/internal/project"
	"carryover/src/internal/project/datadir"
	"carryover/src/internal/worker/queue"
)

func forceFlag() cli.Flag {
	return &cli.BoolFlag{Name: "force", Usage: "replace carryover's hooks if they are there but differ"}
}

func installedAgentFlag() cli.Flag {
	var names []string
	for _, client := range known.Hooked() {
		names = append(names, client.Name())
	}
	return &cli.StringFlag{Name: "agent", Usage: "only for the agent `NAME`: " + strings.Join(names, ", ")}
}

func pathFlag() cli.Flag {
	return &cli.StringFlag{Name: "path", Usage: "the project's `DIR` (default: this folder's)"}
}

func (a *app) installCommand() *cli.Command {
	return &cli.Command{
		Name: "install", Usage: "write the hooks into your Claude Code settings, in place of the plugin, or into another agent's",
		Flags: []cli.Flag{forceFlag(), &cli.BoolFlag{Name: "local", Usage: "for one project only"}, pathFlag(), installedAgentFlag()},
		Action: a.inSettings(func(cmd *cli.Command, root string) error {
			client, err := known.ParseHooked(cmd.String("agent"))
			if err != nil {
				return usagef(cmd, "%v", err)
			}
			if client != known.Default() {
				return a.addToAgent(cmd, client)
			}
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
			installedAgentFlag(),
			yesFlag(),
			pathFlag(),
		},
		Action: a.inSettings(a.uninstall),
	}
}

// inSettings runs an action with the project's folder. It opens no workspace,
// so that it works whatever state the memory is in, and leaves no trace in it.
func (a *app) inSettings(do func(cmd *cli.Command, root string) error) cli.ActionFunc {
	return taking(0, 0, func(cmd *cli.Command) error {
		if a.env.Home == "" {
			return errors.New("there is no home folder to find Claude Code's settings in; set HOME")
		}
		given := cmp.Or(cmd.String("path"), cmd.String("project"))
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
	})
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
		a.printChange("Installed the hooks in", change)
		a.printf("They take effect in the next session.\n")
	} else {
		a.printf("The hooks are already in %s.\n", settings.Path)
	}
	command, err := settings.AddLearnCommand(a.env)
	for _, change := range command {
		a.printChange("Wrote the learn command to", change)
	}
	for _, problem := range install.Find(a.env, root).Problems {
		a.warn(problem)
	}
	return err
}

func (a *app) addToAgent(cmd *cli.Command, client agent.Hooked) error {
	if cmd.Bool("local") || cmd.IsSet("path") || cmd.IsSet("project") {
		return usagef(cmd, "carryover is installed in %s for every project; `mode: off` keeps it out of one", client.Name())
	}
	others := install.Agents(a.env)
	other := others[slices.IndexFunc(others, func(other install.Agent) bool { return other.Client == client })]
	if other.IsManaged() {
		a.printf("%s has installed carryover itself, so there is nothing to add.\n", client.Name())
		return nil
	}
	changes, err := other.Add(a.env, cmd.Bool("force"))
	for _, change := range changes {
		a.printChange("Added carryover to", change)
	}
	if err != nil {
		return err
	}
	if len(changes) == 0 {
		a.printf("carryover is already installed in %s.\n", client.Name())
	}
	a.printf("%s\n", other.NextStep)
	return nil
}

func (a *app) printChange(what string, change install.Change) {
	a.printf("%s %s.\n", what, change.Path)
	if change.Backup != "" {
		a.printf("The file as it was is in %s.\n", change.Backup)
	}
}

func (a *app) uninstall(cmd *cli.Command, root string) error {
	only, err := known.ParseHooked(cmd.String("agent"))
	if err != nil {
		return usagef(cmd, "%v", err)
	}
	if !cmd.IsSet("agent") {
		only = nil
	}
	if only != nil && cmd.Bool("purge") {
		return usagef(cmd, "all agents share one memory, so --purge takes no --agent")
	}
	if !cmd.Bool("purge") {
		err := a.removeHooks(root, only)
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
	hooksErr := a.removeHooks(root, nil)
	if err := a.purge(); err != nil {
		return errors.Join(hooksErr, err)
	}
	a.printf("Deleted carryover's files in %s.\n", data)
	return hooksErr
}

// removeHooks takes carryover out of one agent's settings, or with nil out of those of all.
func (a *app) removeHooks(root string, only agent.Hooked) error {
	changes, err := install.RemoveAll(a.env, root, only)
	for _, change := range changes {
		what := "Removed the hooks from"
		if change.OfServer {
			what = "Removed the MCP server from"
		}
		if change.OfCommand {
			what = "Removed the learn command's file"
		}
		a.printChange(what, change)
	}
	if err != nil {
		return err
	}
	if len(changes) == 0 {
		a.printf("There are no carryover hooks in your settings or this project's.\n")
	}
	for _, way := range install.Find(a.env, root).Ways {
		if way.Via == install.Plugin && (only == nil || only == way.Client) {
			a.warn("the plugin is still enabled; remove it with `" + way.UninstallCommand(a.env) + "`")
		}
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
