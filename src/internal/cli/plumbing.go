package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"carryover/src/internal/hook"
	"carryover/src/internal/mcp"
	"carryover/src/internal/worker/jobs"
	"carryover/src/internal/worker/queue"
)

// The commands here are started by Claude Code or by carryover itself.

func (a *app) mcpCommand() *cli.Command {
	return &cli.Command{
		Name: "mcp", Usage: "serve memory to an agent over MCP, on standard input and output",
		Flags: []cli.Flag{&cli.BoolFlag{Name: "hooked", Usage: "hooks brief this agent, so do not tell it to ask for the briefing"}},
		Action: func(ctx context.Context, cmd *cli.Command) error {
			return mcp.Serve(ctx, a.env, cmd.String("project"), cmd.Bool("hooked"), a.stdin, a.stdout)
		},
	}
}

// hookCommand is reached only for help, or when --project comes first.
func (a *app) hookCommand() *cli.Command {
	return &cli.Command{
		Name: "hook", Usage: "handle an agent's event, with its payload on standard input", ArgsUsage: "EVENT",
		Description: "EVENT is one of " + strings.Join(hook.Names(), ", ") + ".",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "via", Usage: "the settings `FILE` that names this hook: user, project or local"},
			&cli.StringFlag{Name: "agent", Usage: "the `AGENT` that calls; claude by default"},
		},
		Action: taking(1, 1, func(cmd *cli.Command) error {
			args := cmd.Args().Slice()
			for _, flag := range []string{"via", "project", "agent"} {
				if cmd.IsSet(flag) {
					args = append(args, "--"+flag, cmd.String(flag))
				}
			}
			hook.Run(a.env, args, a.stdin, a.stdout)
			return nil
		}),
	}
}

func (a *app) workerCommand() *cli.Command {
	return &cli.Command{
		Name: "worker", ArgsUsage: "LANE",
		Action: func(_ context.Context, cmd *cli.Command) error {
			lane := queue.Lane(cmd.Args().First())
			if !slices.Contains(queue.Lanes, lane) {
				return usagef(cmd, "the lanes are %v; `carryover compress` runs them all", queue.Lanes)
			}
			_, err := jobs.Work(a.env, false, lane)
			return err
		},
	}
}
