package cli

import (
	"strings"

	"github.com/urfave/cli/v3"

	"carryover/src/internal/brief"
	"carryover/src/internal/curate"
	"carryover/src/internal/project/workspace"
)

func (a *app) loadContextCommand() *cli.Command {
	return &cli.Command{
		Name: "load-context", Usage: "print the briefing that the next session will get",
		Flags: []cli.Flag{
			&cli.IntFlag{Name: "limit", Usage: "at most `N` memories", HideDefault: true, Validator: notNegative},
			&cli.StringFlag{Name: "format", Value: "brief", Usage: "`FORMAT`: brief as injected, full with whole texts, or json"},
			&cli.StringFlag{Name: "prompt", Usage: "print what this `PROMPT` would recall instead"},
			&cli.BoolFlag{Name: "no-bar", Usage: "with --prompt, the best few even if they are too weak to inject"},
			jsonFlag(),
		},
		Action: a.reading(0, 0, func(cmd *cli.Command, w *workspace.Workspace) (err error) {
			format := strings.ToLower(cmd.String("format"))
			if format != "brief" && format != "full" && format != "json" {
				return usagef(cmd, "unknown format %q: use brief, full or json", format)
			}
			curate.Refresh(w)
			var block brief.Block
			switch {
			case cmd.IsSet("prompt") && cmd.Bool("no-bar"):
				block, err = brief.NearPrompt(w, cmd.String("prompt"))
			case cmd.IsSet("prompt"):
				block, err = brief.ForPrompt(w, brief.Context{}, cmd.String("prompt"))
			default:
				block, err = brief.Pack(w, brief.Context{}, brief.PackOptions{Limit: cmd.Int("limit"), Full: format == "full"})
			}
			switch {
			case err != nil:
			case format == "json" || cmd.Bool("json"):
				err = a.printJSON(block.Hits())
			case block.Text == "":
				a.warn("there is nothing to inject in project " + w.Project.Name + "; `carryover status` shows what it holds")
			default:
				a.printf("%s\n", block.Text)
			}
			return err
		}),
	}
}
