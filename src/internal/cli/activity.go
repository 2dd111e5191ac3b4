package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/urfave/cli/v3"

	"carryover/src/internal/agent/claude"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/datadir"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/words"
	"carryover/src/internal/worker/status"
)

func (a *app) activityCommand() *cli.Command {
	return &cli.Command{
		Name: "activity", Usage: "say what a session was told, when and why, what it learned, and what that cost",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "session",
				Usage: "the session with this `ID` (default: the one that runs this command, or else the latest)"},
			jsonFlag(),
		},
		Action: a.reading(0, 0, a.activity),
	}
}

func (a *app) activity(cmd *cli.Command, w *workspace.Workspace) error {
	typed := strings.TrimSpace(cmd.String("session"))
	session, err := status.FindSession(w, cmp.Or(typed, a.env.Getenv(claude.SessionVariable)))
	if err != nil {
		return err
	}
	activity, err := status.ReadActivity(w, session)
	switch {
	case err != nil:
		return err
	case activity.Empty() && typed != "":
		return fmt.Errorf("project %s has no activity of a session %q; without --session the latest is shown", w.Project.Name, typed)
	case cmd.Bool("json"):
		return a.printJSON(activity)
	case activity.Empty():
		a.printf("Nothing has been told or learned yet.\n")
		return nil
	}
	a.printActivity(activity)
	return nil
}

func (a *app) printActivity(activity status.Activity) {
	a.printf("Session %s\n", memory.OneLine(activity.Session))
	for _, told := range activity.Told {
		a.printf("\n%s  %s (%s)\n", told.At.In(a.env.Now().Location()).Format("Jan 2 15:04"), told.Occasion,
			words.Count(told.Tokens, "token"))
		for _, item := range told.Items {
			a.printItem(item)
		}
	}
	a.printTaught("Learned", activity.Learned)
	a.printTaught("Said or proved again", activity.Repeated)
	a.printf("\nCost: about %s in %s.\n", words.Count(activity.Cost.Tokens, "token"), words.Count(activity.Cost.Injections, "injection"))
}

func (a *app) printTaught(title string, memories []memory.Memory) {
	if len(memories) > 0 {
		a.printf("\n%s\n", title)
	}
	for _, m := range memories {
		a.printItem(status.Item{ID: m.ID, Kind: m.Kind, Status: m.Status, Text: m.Text})
	}
}

func (a *app) printItem(item status.Item) {
	text := memory.Clip(memory.OneLine(item.Text), 90)
	if item.Status != "" && item.Status != memory.Active {
		text = "[" + string(item.Status) + "] " + text
	}
	if item.Why != "" {
		text += " (" + memory.Clip(memory.OneLine(item.Why), 80) + ")"
	}
	a.printf("  %-10s  %-10s  %s\n", memory.OneLine(item.ID), item.Kind, text)
}

func (a *app) statuslineCommand() *cli.Command {
	return &cli.Command{
		Name: "statusline", Usage: "print a few words on the session, for Claude Code's status line",
		Description: "It reads the client's JSON on standard input. In Claude Code's settings.json:\n\n" +
			`   "statusLine": {"type": "command", "command": "carryover statusline"}`,
		Action: taking(0, 0, a.statusline),
	}
}

func (a *app) statusline(cmd *cli.Command) error {
	var session, dir string
	if !isTerminal(a.stdin) {
		session, dir = claude.ReadStatusLine(a.stdin)
	}
	if err := datadir.Check(a.env); err != nil {
		return err
	}
	w := workspace.At(a.env, dir, workspace.InHook)
	if cmd.String("project") != "" {
		chosen, err := workspace.Choose(a.env, cmd.String("project"), false)
		if err != nil {
			return err
		}
		w = chosen.AsHook()
	}
	defer w.Close()
	if session == "" {
		session, _ = status.FindSession(w, "") // the line then has no figures
	}
	a.printf("%s\n", status.Line(w, session))
	return nil
}
