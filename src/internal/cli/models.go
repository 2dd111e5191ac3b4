package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"

	"carryover/src/internal/learn"
	"carryover/src/internal/recall"
	"carryover/src/internal/status"
	"carryover/src/internal/store/calls"
	"carryover/src/internal/summarize"
	"carryover/src/internal/words"
	"carryover/src/internal/workspace"
)

// summarizeIfConfigured summarises the transcripts of the projects that have a model, and says nothing of the others.
func (a *app) summarizeIfConfigured(w *workspace.Workspace, plan []learn.Transcript) error {
	plan, err := summarize.WithModel(context.Background(), w, plan)
	if err != nil || len(plan) == 0 {
		return err
	}
	return a.summarize(w, plan, false)
}

// summarize says what a model's reading of the transcripts takes, and then has it done.
func (a *app) summarize(w *workspace.Workspace, plan []learn.Transcript, dryRun bool) error {
	e, err := summarize.EstimateCalls(w, plan)
	if err != nil {
		return err
	}
	if e.Calls == 0 && w.Settings.Summarizer.Provider == "none" {
		return fmt.Errorf("--summarize needs a model, and summarizer.provider is none, as set by %s",
			w.Settings.Origins["summarizer.provider"])
	}
	a.printf("Summarising takes %s, for %s of digests; the daily cap leaves %d.\n",
		words.Count(e.Calls, "model call"), byteSize(int64(e.Bytes)), e.Left)
	if dryRun || e.Calls == 0 {
		return nil
	}
	// The client runs in a process group of its own, which Ctrl-C does not reach.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	bar := a.bar(int64(e.Calls), "Summarising")
	done, err := summarize.Transcripts(ctx, w, plan, func(calls int) { bar.add(int64(calls)) })
	bar.finish()
	a.printf("Made %s: kept %s, dropped %d.\n", words.Count(done.Calls, "call"), words.Count(done.Kept, "item"), done.Dropped)
	return err
}

func (a *app) printModels(s status.SummarizerStatus, e status.EmbeddingsStatus) {
	if s.Model == "" {
		a.row("Summariser", "rules alone: %s", s.Off)
	} else {
		a.row("Summariser", "%s, at most %s a day over all projects", s.Model, words.Count(s.DailyCalls, "call"))
	}
	if s.Month.Calls > 0 {
		a.row("", "today: %s", spent(s.Today))
		a.row("", "last 30 days: %s", spent(s.Month))
	}
	f := s.LastFailure
	if f.Message != "" {
		a.row("", "last failure, %s: %s", recall.Age(f.At, a.env.Now()), f.Message)
	}
	if e.Model == "" {
		a.row("Search", "by words alone: %s", e.Off)
	} else {
		a.row("Search", "by words and by meaning; %d of %s have a vector from %s", e.Embedded, words.Count(e.Memories, "memory"), e.Model)
	}
}

func spent(d calls.Day) string {
	text := fmt.Sprintf("%s (%d failed), %d tokens in and %d out", words.Count(d.Calls, "call"), d.Failures, d.InputTokens, d.OutputTokens)
	if d.CostUSD > 0 {
		text += fmt.Sprintf(", $%.4f at API prices", d.CostUSD)
	}
	return text + fmt.Sprintf("; %s kept, %d dropped", words.Count(d.Kept, "item"), d.Dropped)
}
