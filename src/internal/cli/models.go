package cli

import (
	"fmt"

	"carryover/src/internal/search/dates"
	"carryover/src/internal/search/words"
	"carryover/src/internal/store/calls"
	"carryover/src/internal/worker/status"
)

func (a *app) printModels(s status.SummarizerStatus, e status.EmbeddingsStatus) {
	if s.Model == "" {
		a.row("Summariser", "none in the background: %s", s.Off)
	} else {
		a.row("Summariser", "%s, at most %s a day over all projects", s.Model, words.Count(s.DailyCalls, "call"))
	}
	if s.Waiting.Recent.Sessions > 0 {
		a.row("", "%s for `carryover learn`: %s", waitingSessions(s.Waiting.Recent.Sessions), s.Waiting.Recent)
	}
	if s.Waiting.Older.Sessions > 0 {
		a.row("", "%s for `carryover learn --all`: %s", waitingSessions(s.Waiting.Older.Sessions), s.Waiting.Older)
	}
	if s.Month.Calls > 0 {
		a.row("", "today: %s", spent(s.Today))
		a.row("", "last 30 days: %s", spent(s.Month))
	}
	f := s.LastFailure
	if f.Message != "" {
		a.row("", "last failure, %s: %s", dates.Age(f.At, a.env.Now()), f.Message)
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
	return text + fmt.Sprintf("; %s kept, %d dropped", words.Count(d.Kept, "change"), d.Dropped)
}
