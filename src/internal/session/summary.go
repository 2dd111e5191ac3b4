package session

import (
	"fmt"
	"slices"
	"strings"

	"carryover/src/internal/memory"
)

// MaxRecap bounds the account of a session in its summary.
const MaxRecap = 450

// SummaryID names a session's one summary.
func SummaryID(session string) string { return memory.NewID("summary", session) }

// Summary is the session's summary, or its retraction if there is nothing to say.
func (s *Session) Summary() Change {
	m := memory.Memory{
		ID: SummaryID(s.ID), Kind: memory.Summary, Source: memory.ByRule, SessionID: s.ID, Agent: s.Agent,
		CreatedAt: s.Started, LastSeen: s.Last, Files: newestFirst(s.Files), Evidence: memory.Evidence{Branch: s.Branch, Commit: s.Commit},
	}
	var account memory.Account
	if s.Goal() != "" || len(s.Files) > 0 {
		account.Set(memory.TitleLabel, s.title())
	}
	account.Set(memory.GoalLabel, s.Goal())
	account.Set(memory.PullRequestLabel, strings.Join(newestFirst(s.PullRequests), ", "))
	account.Set(memory.LeftLabel, strings.Join(s.LeftOpen(), "; "))
	var last Exchange
	if len(s.Latest) > 0 {
		last = s.Latest[len(s.Latest)-1]
		m.Evidence.MessageID = last.Turn
	}
	switch {
	case s.accountIsCurrent() && s.Account.Outcome != "":
		m.Source = memory.ByModel
		account.Set(memory.RecapLabel, s.Account.Outcome)
	case !s.RecapAt.Before(last.At):
		if s.RecapQuote != "" {
			m.Source = memory.ByModel
			m.Evidence.Quote = s.RecapQuote
		}
		account.Set(memory.RecapLabel, memory.Clip(s.Recap, MaxRecap))
	}
	if !strings.HasSuffix(s.Goal(), last.Prompt) {
		account.Set(memory.LastAskedLabel, memory.Clip(last.Prompt, MaxLine))
	}
	account.Set(memory.OutcomeLabel, last.Outcome)
	account.Set(memory.FilesLabel, Listed(m.Files, ", ", 6))
	account.Set(memory.CommitsLabel, Listed(newestFirst(s.Commits), "; ", 4))
	if len(account) == 0 {
		return Change{Retract, m}
	}
	account.Set(memory.VerifiedLabel, Listed(newestFirst(s.Verified), "; ", 4))
	account.Set(memory.TodosLabel, Listed(s.Open(), "; ", 6))
	if s.RecapAt.Before(last.At) {
		account.Set(memory.MidwayLabel, memory.Clip(s.Recap, MaxRecap))
	}
	m.Text = account.String()
	return Change{Put, m}
}

func newestFirst(list []string) []string {
	list = slices.Clone(list)
	slices.Reverse(list)
	return list
}

// Listed joins the first few items and counts the rest.
func Listed(items []string, separator string, most int) string {
	if len(items) <= most {
		return strings.Join(items, separator)
	}
	return fmt.Sprintf("%s (and %d more)", strings.Join(items[:most], separator), len(items)-most)
}
