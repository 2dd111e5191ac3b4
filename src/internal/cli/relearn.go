package cli

import (
	"github.com/urfave/cli/v3"

	"carryover/src/internal/evidence/relearn"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/words"
)

func (a *app) relearnCommand() *cli.Command {
	return &cli.Command{
		Name: "relearn", Usage: "run today's rules over this project's transcripts, and replace what older rules made",
		Description: "What you or Claude saved, edited, pinned, shared or forgot stays so, as does all that has no transcript left.",
		Flags:       []cli.Flag{jsonFlag(), &cli.BoolFlag{Name: "dry-run", Usage: "list what would change, and change nothing"}},
		Action: a.reading(0, 0, func(cmd *cli.Command, w *workspace.Workspace) error {
			result, err := relearn.Run(w, cmd.Bool("dry-run"))
			if err != nil {
				return err
			}
			if cmd.Bool("json") {
				return a.printJSON(result)
			}
			format := "%s: read %s; added %d, changed %d, removed %d.\n"
			if cmd.Bool("dry-run") {
				format = "%s: read %s; would add %d, change %d, remove %d.\n"
				a.printChanges("add", result.Added)
				a.printChanges("change", result.Changed)
				a.printChanges("remove", result.Removed)
			}
			read := words.Count(result.Transcripts, "transcript")
			a.printf(format, w.Project.Name, read, len(result.Added), len(result.Changed), len(result.Removed))
			return nil
		}),
	}
}

func (a *app) printChanges(verb string, memories []memory.Memory) {
	for _, m := range memories {
		a.printf("%-6s %s %-10s %s\n", verb, m.ID, m.Kind, memory.Clip(memory.OneLine(m.Text), 100))
	}
}
