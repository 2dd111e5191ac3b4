package session

import (
	"slices"

	"carryover/src/internal/memory"
	"carryover/src/internal/search/words"
)

// Without blanks forgotten phrases out of a text.
func Without(text string, phrases ...string) string {
	for _, phrase := range phrases {
		text, _ = words.Blank(text, phrase, memory.Forgotten.Mark())
	}
	return text
}

// EpisodeID names the episode of a turn.
func EpisodeID(turn string) string { return Step{ID: turn}.Memory(memory.Episode, 0, "", "").ID }

// RewriteProse rewrites what a person or Claude wrote, and leaves commands, paths and the branch alone.
// It tells rewrite which turn a text is from, where that is known.
func (s *Session) RewriteProse(rewrite func(turn, text string) string) {
	for _, exchanges := range [][]Exchange{s.First, s.Latest} {
		for i, e := range exchanges {
			exchanges[i].Prompt = rewrite(e.Turn, e.Prompt)
			exchanges[i].PlanTitle = rewrite(e.Turn, e.PlanTitle)
			exchanges[i].Outcome = rewrite(e.Turn, e.Outcome)
		}
	}
	for i, task := range s.Tasks {
		s.Tasks[i].Text = rewrite(task.Turn, task.Text)
	}
	for i, text := range s.Account.Open {
		s.Account.Open[i] = rewrite("", text)
	}
	for i, text := range s.Commits {
		s.Commits[i] = rewrite("", text)
	}
	for _, text := range []*string{&s.Title, &s.Recap, &s.RecapQuote, &s.Focus, &s.Account.Title, &s.Account.Outcome} {
		*text = rewrite("", *text)
	}
}

// Forget drops what the state holds of a memory.
func (s *Session) Forget(m memory.Memory) {
	switch m.Kind {
	case memory.Summary:
		*s = Session{ID: s.ID, Started: s.Started, Last: s.Last, Untitled: true}
	case memory.Episode:
		s.ForgetTurn(m)
	}
	s.Verified = slices.DeleteFunc(s.Verified, func(command string) bool { return command == m.Text })
	s.Failing = slices.DeleteFunc(s.Failing, func(f Failure) bool { return f.Check.Text == m.Text })
	s.Tasks = slices.DeleteFunc(s.Tasks, func(t Task) bool { return t.Text == m.Text })
}
