// Package cli is the command line. Each command reads its arguments, calls one verb and words the answer.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/urfave/cli/v3"
	"golang.org/x/term"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/config"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/secret"
)

// app is what every command shares.
type app struct {
	env    config.Env
	stdin  io.Reader
	stdout io.Writer
	stderr io.Writer
	// unwritten is the first failure to write a result, which fails the command.
	unwritten error
}

// commands are in the order of the help, which puts the everyday ones above the groups.
func (a *app) commands() []*cli.Command {
	everyday := []*cli.Command{
		a.playbookCommand(), a.reviewCommand(), a.searchCommand(), a.rememberCommand(),
		a.dismissCommand(), a.guardCommand(), a.webCommand(), a.statusCommand(),
	}
	plumbing := []*cli.Command{a.mcpCommand(), a.hookCommand(), a.workerCommand(), a.statuslineCommand(), a.compressCommand()}
	for _, command := range plumbing {
		command.Hidden = true
	}
	return slices.Concat(everyday, plumbing,
		group("Correct", append(a.editCommands(), a.promoteCommand(), a.forgetCommand())...),
		group("Find", a.listCommand(), a.showCommand(), a.sessionsCommand(), a.standupCommand(), a.whyCommand(),
			a.activityCommand(), a.loadContextCommand(), a.graphCommand()),
		group("Learn and move", a.learnCommand(), a.relearnCommand(), a.importCommand(), a.exportCommand(), a.syncCommand(),
			a.shareCommand(), a.projectsCommand()),
		group(setUp, a.installCommand(), a.initCommand(), a.uninstallCommand(), a.configCommand(), a.embeddingsCommand(), a.logsCommand()),
	)
}

const setUp = "Set up"

func group(title string, commands ...*cli.Command) []*cli.Command {
	for _, command := range commands {
		command.Category = title
	}
	return commands
}

// Run runs a command line and returns its exit code: 0 fine, 1 failed, 2 wrong usage.
func Run(env config.Env, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{env: env, stdin: stdin, stdout: stdout, stderr: stderr}
	projectFlag := &cli.StringFlag{Name: "project", Usage: "the project's `DIR` or name (default: this folder's)"}
	root := &cli.Command{
		Name:                            "carryover",
		Usage:                           "long-term memory for Claude Code",
		Version:                         env.Version,
		Flags:                           []cli.Flag{projectFlag},
		Commands:                        a.commands(),
		EnableShellCompletion:           true,
		ConfigureShellCompletionCommand: a.configureCompletion,
		Reader:                          stdin, Writer: stdout, ErrWriter: stderr,
		ExitErrHandler: func(context.Context, *cli.Command, error) {},
		Action:         helpOrSuggest,
	}
	prepare(root)
	err := root.Run(context.Background(), args)
	err = cmp.Or(err, a.unwritten)
	if err == nil {
		return 0
	}
	a.warn(workspace.Explain(err))
	usage, ok := errors.AsType[usageError](err)
	if ok {
		fmt.Fprintf(stderr, "Run `%s --help` for its usage.\n", usage.command)
		return 2
	}
	_, fromParser := errors.AsType[cli.ExitCoder](err)
	if fromParser {
		return 2
	}
	return 1
}

// helpOrSuggest is the action of a command that only groups others.
func helpOrSuggest(_ context.Context, cmd *cli.Command) error {
	name := cmd.Args().First()
	switch {
	case name != "":
		return usagef(cmd, "there is no command %q; the nearest is %q", name, cli.SuggestCommand(cmd.VisibleCommands(), name))
	case cmd == cmd.Root():
		return cli.ShowRootCommandHelp(cmd)
	}
	return cli.ShowSubcommandHelp(cmd)
}

// prepare makes every command report wrong usage alike, and take a flag's value whole, commas and all.
func prepare(cmd *cli.Command) {
	cmd.OnUsageError = func(_ context.Context, cmd *cli.Command, err error, _ bool) error { return usagef(cmd, "%v", err) }
	cmd.DisableSliceFlagSeparator = true
	for _, sub := range cmd.Commands {
		sub.HideHelpCommand = len(sub.Commands) == 0 // or "search help" would not search
		prepare(sub)
	}
}

type usageError struct{ command, message string }

func (e usageError) Error() string { return e.message }

func usagef(cmd *cli.Command, format string, args ...any) error {
	return usageError{cmd.FullName(), fmt.Sprintf(format, args...)}
}

// taking checks the number of arguments, and then runs a command; most is -1 for any number.
func taking(least, most int, do func(*cli.Command) error) cli.ActionFunc {
	return func(_ context.Context, cmd *cli.Command) error {
		switch {
		case cmd.NArg() < least:
			return usagef(cmd, "%s needs %s", cmd.Name, cmd.ArgsUsage)
		case most >= 0 && cmd.NArg() > most:
			return usagef(cmd, "%s does not take the argument %q", cmd.Name, cmd.Args().Get(most))
		}
		return do(cmd)
	}
}

// action is a command's work in its project.
type action func(cmd *cli.Command, w *workspace.Workspace) error

// reading runs an action in the project that --project names, which must exist.
func (a *app) reading(least, most int, do action) cli.ActionFunc {
	return a.inProject(false, least, most, do)
}

// writing is reading, except that a new name starts a new project.
func (a *app) writing(least, most int, do action) cli.ActionFunc {
	return a.inProject(true, least, most, do)
}

func (a *app) inProject(create bool, least, most int, do action) cli.ActionFunc {
	return taking(least, most, func(cmd *cli.Command) error {
		if a.env.Home == "" && a.env.Getenv("CARRYOVER_HOME") == "" {
			return errors.New("there is no home folder to keep memory in; set HOME or CARRYOVER_HOME")
		}
		w, err := workspace.Choose(a.env, cmd.String("project"), create)
		if err != nil {
			return err
		}
		if err := a.keepClaudeOut(cmd, w); err != nil {
			return err
		}
		w.Warn = a.warn
		broken := w.Settings.Broken
		if broken != nil && !create && cmd.Name != "status" && cmd.Name != "config" {
			a.warn("the settings cannot be read: " + broken.Error())
		}
		return errors.Join(w.Mending(func() error { return do(cmd, w) }), w.Close())
	})
}

// keepClaudeOut stops a command that Claude runs from using --project to read a project whose mode is off.
func (a *app) keepClaudeOut(cmd *cli.Command, w *workspace.Workspace) error {
	if a.env.Getenv("CLAUDECODE") == "" || cmd.String("project") == "" || cmd.Name == "status" || cmd.Name == "config" {
		return nil
	}
	return w.MayReadFromOutside()
}

// warn writes to standard error. Messages can quote users' files.
func (a *app) warn(message string) {
	fmt.Fprintln(a.stderr, "carryover:", memory.Printable(secret.Redact(message)))
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
