package cli

import (
	"slices"

	"github.com/urfave/cli/v3"

	"carryover/src/internal/brief"
	"carryover/src/internal/curate"
	"carryover/src/internal/curate/guard"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search"
)

func (a *app) guardCommand() *cli.Command {
	return &cli.Command{
		Name: "guard", Usage: "stop a call that may break a rule, or that comes before its check", ArgsUsage: "ID",
		Description: "A matching call is denied with the rule as the reason, so that Claude can think again. " +
			"A second try goes through.\n\n" +
			"   carryover guard ID --command 'git push --force'\n   carryover guard ID --file 'migrations/**'\n" +
			"   carryover guard ID --command 'git push' --needs 'make lint'",
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "command", Usage: "watch commands with the program and words of this `PATTERN`; may be repeated"},
			&cli.StringSliceFlag{Name: "file", Usage: "watch the files that match this `PATTERN`; may be repeated"},
			&cli.StringSliceFlag{Name: "needs", Usage: "let the command through once this `CHECK` has passed since the last edit"},
			&cli.BoolFlag{Name: "off", Usage: "remove the rule's guards"},
			jsonFlag(),
		},
		Action: a.reading(1, 1, a.guard),
	}
}

func (a *app) guard(cmd *cli.Command, w *workspace.Workspace) error {
	guards, err := readGuards(cmd)
	if err != nil {
		return err
	}
	id := cmd.Args().First()
	if cmd.Bool("off") {
		err = curate.Unguard(w, id)
	} else {
		err = curate.Guard(w, id, guards)
	}
	if err != nil {
		return err
	}
	return a.printGuarded(cmd, w, id)
}

func readGuards(cmd *cli.Command) ([]guard.Guard, error) {
	var guards []guard.Guard
	for _, pattern := range cmd.StringSlice("command") {
		guards = append(guards, guard.Guard{Command: pattern})
	}
	for _, pattern := range cmd.StringSlice("file") {
		guards = append(guards, guard.Guard{File: pattern})
	}
	if cmd.Bool("off") == (len(guards) > 0) {
		return nil, usagef(cmd, "give either --command or --file with a pattern, or else --off")
	}
	if cmd.IsSet("needs") {
		if len(guards) == 0 || slices.Contains(cmd.StringSlice("needs"), "") {
			return nil, usagef(cmd, "give --needs a check, and --command the command that needs it")
		}
		guards = needing(guards, cmd.StringSlice("needs"))
	}
	for _, g := range guards {
		if err := g.Check(); err != nil {
			return nil, usagef(cmd, "%v", err)
		}
	}
	return guards, nil
}

// needing makes a guard of each pattern for each check.
func needing(patterns []guard.Guard, checks []string) (guards []guard.Guard) {
	for _, g := range patterns {
		for _, check := range checks {
			g.Needs = check
			guards = append(guards, g)
		}
	}
	return guards
}

// printGuarded prints a rule's guards as they now are.
func (a *app) printGuarded(cmd *cli.Command, w *workspace.Workspace, id string) error {
	rule, err := search.Show(w, id)
	if err != nil {
		return err
	}
	if cmd.Bool("json") {
		return a.printJSON([]memory.Memory{rule.Memory})
	}
	all, err := brief.Guards(w)
	own := slices.DeleteFunc(all, func(g brief.Guarded) bool { return g.Memory != rule.ID })
	for _, g := range own {
		a.printf("Guarding %s\n", describeGuard(g))
	}
	if len(own) == 0 {
		a.printf("%s has no guard now.\n", memory.OneLine(rule.ID))
	}
	return err
}

func describeGuard(g brief.Guarded) string {
	text := g.String() + ", for " + g.Memory + ": " + memory.Clip(g.Text, 80)
	if g.Status != memory.Active {
		text += " (" + string(g.Status) + ", so it stops nothing)"
	}
	return memory.OneLine(text)
}
