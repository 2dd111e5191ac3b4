package cli

import (
	"errors"
	"strings"

	"github.com/urfave/cli/v3"

	"carryover/src/internal/curate"
	"carryover/src/internal/project/workspace"
)

func (a *app) promoteCommand() *cli.Command {
	return &cli.Command{
		Name: "promote", Usage: "write proven rules into CLAUDE.md or its like, or make a procedure a skill", ArgsUsage: "ID…",
		Description: "The lines are shown first, and added at the end of the file. The rest of it stays as it is. " +
			"A procedure becomes .claude/skills/NAME/SKILL.md, unless --to names a file.",
		Flags: []cli.Flag{
			&cli.StringFlag{
				Name: "to", Usage: "write to this `FILE`, such as AGENTS.md or .claude/rules/git.md " +
					"(default: the project's CLAUDE.md or AGENTS.md; for personal rules, your own CLAUDE.md)",
			},
			&cli.StringFlag{Name: "name", Usage: "call the skill `NAME` (default: from the procedure's words)"},
			dryRunFlag(), yesFlag(),
		},
		Action: a.reading(1, -1, a.promote),
	}
}

func (a *app) promote(cmd *cli.Command, w *workspace.Workspace) error {
	plan, err := curate.PlanPromotion(w, cmd.Args().Slice(), cmd.String("to"), cmd.String("name"))
	if err != nil {
		return err
	}
	switch {
	case plan.Added == "":
		a.printf("The agent's own instructions say that already.\n")
	case plan.Skill != "":
		a.printf("The new skill /%s, in %s:\n", plan.Skill, plan.File)
	default:
		a.printf("At the end of %s:\n", plan.File)
	}
	for line := range strings.Lines(strings.TrimLeft(plan.Added, "\r\n")) {
		a.printf("+ %s", line)
	}
	if cmd.Bool("dry-run") {
		return nil
	}
	if plan.Added != "" && !cmd.Bool("yes") && !a.confirm("Add these lines?") {
		return errors.New("nothing was written; answer y, or pass --yes")
	}
	if err := curate.Promote(w, plan); err != nil {
		return err
	}
	if plan.Added != "" {
		a.printf("Written.\n")
	}
	return nil
}
