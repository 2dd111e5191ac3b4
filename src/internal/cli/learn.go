package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"

	"github.com/urfave/cli/v3"

	"carryover/src/internal/curate"
	"carryover/src/internal/evidence/learn"
	"carryover/src/internal/memory"
	"carryover/src/internal/model"
	"carryover/src/internal/model/spend"
	"carryover/src/internal/playbook"
	"carryover/src/internal/project/textfile"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/words"
	"carryover/src/internal/secret"
	"carryover/src/internal/store"
)

func (a *app) learnCommand() *cli.Command {
	return &cli.Command{
		Name: "learn", Usage: "have a model bring the playbook up to date with the sessions that wait",
		Description: "Without flags, the configured model answers. With --next and --apply any model can, such as your own session's.",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "next", Usage: "print the request that waits, or nothing"},
			&cli.StringFlag{Name: "page", Usage: "with --next, print only this `PAGE`: 1, and then the one that each names"},
			&cli.StringFlag{Name: "apply", Usage: "answer that request with this `FILE`; - is standard input"},
			&cli.BoolFlag{Name: "all", Usage: "also take the older sessions that the first start left out"},
			&cli.BoolFlag{Name: "dry-run", Usage: "say what waits and what it would cost, and call no model"},
			jsonFlag(),
		},
		Action: a.reading(0, 0, a.keepPlaybook),
	}
}

func (a *app) keepPlaybook(cmd *cli.Command, w *workspace.Workspace) error {
	if cmd.IsSet("apply") && (cmd.Bool("next") || cmd.Bool("dry-run")) {
		return usagef(cmd, "--apply goes with neither --next nor --dry-run")
	}
	if cmd.IsSet("page") && !cmd.Bool("next") {
		return usagef(cmd, "--page goes with --next")
	}
	choice := playbook.Recent
	if cmd.Bool("all") {
		choice = playbook.All
	}
	keeper, err := playbook.NewKeeper(w, choice)
	if err != nil {
		return err
	}
	switch {
	case cmd.IsSet("apply"):
		return a.applyAnswer(cmd, keeper)
	case cmd.IsSet("page"):
		return a.printPage(w, keeper, cmd.String("page"))
	case cmd.Bool("next"):
		request, err := keeper.Next()
		a.printf("%s", request)
		if request == "" && err == nil {
			a.offerOlder(w)
		}
		return err
	case cmd.Bool("json") && cmd.Bool("dry-run"):
		cost, err := keeper.Estimate(nil)
		return errors.Join(err, a.printJSON(cost))
	}
	defer a.offerOlder(w)
	return a.runKeeper(w, keeper, nil, cmd.Bool("dry-run"))
}

func (a *app) offerOlder(w *workspace.Workspace) {
	if w.Own.Store == nil {
		return
	}
	backlog, _ := playbook.ReadBacklog(w.Own.Store) // status says why it cannot be read
	if backlog.Older.Sessions > 0 {
		older := words.Count(backlog.Older.Sessions, "older session")
		a.warn(fmt.Sprintf("with --all, %s would be learned too, for %s", older, backlog.Older))
	}
}

func (a *app) applyAnswer(cmd *cli.Command, keeper *playbook.Keeper) error {
	text, err := a.readAnswer(cmd.String("apply"))
	if err != nil {
		return fmt.Errorf("read the answer: %w", err)
	}
	result, err := keeper.Apply([]byte(text))
	report := ""
	for _, kept := range result.Kept {
		report += fmt.Sprintf("%-7s %s %s\n", kept.Op, kept.ID, memory.Clip(memory.OneLine(kept.Text), 200))
	}
	for _, dropped := range result.Dropped {
		report += "Dropped " + secret.Redact(memory.OneLine(dropped.String())) + "\n"
	}
	if errors.Is(err, playbook.ErrUnusable) {
		a.printf("%s", report)
		return fmt.Errorf("%w. Nothing was changed, and the request still waits: answer it again", err)
	}
	if err != nil {
		return err
	}
	report += fmt.Sprintf("Learned from %s: kept %s, dropped %d.\n",
		words.Count(result.Sessions, "session"), words.Count(len(result.Kept), "change"), len(result.Dropped))
	return a.printEither(cmd, result, report)
}

func (a *app) readAnswer(file string) (string, error) {
	if file != "-" {
		return textfile.Read(a.env.Abs(file), playbook.MaxAnswer)
	}
	raw, err := io.ReadAll(io.LimitReader(a.stdin, playbook.MaxAnswer+1))
	if err != nil {
		return "", err
	}
	if len(raw) > playbook.MaxAnswer {
		return "", fmt.Errorf("it is longer than %s", byteSize(playbook.MaxAnswer))
	}
	return textfile.Decode(raw)
}

// keepImported has each project's model read its transcripts. Unless that was asked for, a project without a model is passed over.
func (a *app) keepImported(w *workspace.Workspace, plan []learn.Transcript, asked, dryRun bool) error {
	for _, group := range learn.ByProject(plan) {
		other := w.Other(group[0].Project)
		err := a.keepGroup(other, group, asked, dryRun)
		if err := errors.Join(err, other.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) keepGroup(w *workspace.Workspace, group []learn.Transcript, asked, dryRun bool) error {
	if !asked {
		_, err := model.Choose(context.Background(), w.Env, w.Settings)
		if errors.Is(err, model.ErrNone) || w.Settings.Summarizer.DailyCalls == 0 {
			return nil
		}
	}
	keeper, err := playbook.NewKeeper(w, func(d store.Cursor) bool {
		return slices.ContainsFunc(group, func(t learn.Transcript) bool { return t.Path == d.Path })
	})
	if err != nil {
		return err
	}
	if dryRun {
		return a.runKeeper(w, keeper, group, true)
	}
	return a.runKeeper(w, keeper, nil, false) // they are stored by now, and wait like any other
}

// runKeeper says what the configured model's reading takes, and then has it done. unstored are transcripts that a dry run has not stored.
func (a *app) runKeeper(w *workspace.Workspace, keeper *playbook.Keeper, unstored []learn.Transcript, dryRun bool) error {
	cost, err := keeper.Estimate(unstored)
	if err != nil {
		return err
	}
	if cost.Calls == 0 {
		a.printf("%s: no session waits for the playbook.\n", w.Project.Name)
		return nil
	}
	left, err := spend.CallsLeft(w.Env, w.Settings.Summarizer.DailyCalls)
	waiting := waitingSessions(cost.Sessions)
	a.printf("%s: %s for the playbook, which takes %s; the daily cap leaves %d.\n", w.Project.Name, waiting, cost, left)
	if dryRun || err != nil {
		return err
	}
	// The client runs in a process group of its own, which Ctrl-C does not reach.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	bar := a.bar(int64(cost.Calls), "Learning")
	done, err := keeper.Run(ctx, func() { bar.add(1) })
	bar.finish()
	if done.Calls > 0 {
		a.printf("Made %s: kept %s, dropped %d.\n", words.Count(done.Calls, "call"), words.Count(done.Kept, "change"), done.Dropped)
		w.Changed()
		if welcome := curate.Welcome(w); welcome != "" {
			a.printf("\n%s\n", welcome)
		}
	}
	if errors.Is(err, model.ErrNone) {
		return fmt.Errorf("there is no background model: %w. Or type /carryover:learn in a session, which uses that session's model", err)
	}
	if err != nil {
		return fmt.Errorf("%w. Nothing is lost: `carryover learn` goes on from here", err)
	}
	return nil
}

func waitingSessions(n int) string {
	if n == 1 {
		return "1 session waits"
	}
	return fmt.Sprintf("%d sessions wait", n)
}
