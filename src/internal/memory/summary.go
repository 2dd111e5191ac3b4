package memory

import (
	"slices"
	"strings"
	"unicode"
)

// The labels that open the lines of a session's summary.
const (
	TitleLabel       = "Title"
	PullRequestLabel = "Pull request"
	LeftLabel        = "Left open"
	GoalLabel        = "Goal"
	RecapLabel       = "Recap"
	MidwayLabel      = "Midway" // a recap that later turns have overtaken
	LastAskedLabel   = "Last asked"
	OutcomeLabel     = "Outcome"
	FilesLabel       = "Files changed"
	CommitsLabel     = "Commits"
	VerifiedLabel    = "Verified"
	TodosLabel       = "Open todos"
)

// OutcomeMark parts an episode's prompt from its outcome.
const OutcomeMark = "\n→ "

// Headline is a summary in one line: how it opens, and the last thing committed.
func Headline(summary string) string {
	opening, _, _ := strings.Cut(summary, "\n")
	opening = strings.TrimPrefix(strings.TrimPrefix(opening, TitleLabel+": "), GoalLabel+": ")
	opening = Clip(OneLine(opening), 130)
	_, commits, found := strings.Cut(summary, "\n"+CommitsLabel+": ")
	if !found {
		return opening
	}
	latest, _, _ := strings.Cut(commits, "\n")
	latest, _, _ = strings.Cut(latest, "; ")
	return opening + " → " + Clip(OneLine(latest), 90)
}

// RewriteProse is the memory's text with its prose rewritten. A summary's lists of files and commands are not prose.
func (m Memory) RewriteProse(rewrite func(string) string) string {
	if m.Kind != Summary {
		return rewrite(m.Text)
	}
	lines := strings.Split(m.Text, "\n")
	for i, line := range lines {
		if !strings.HasPrefix(line, FilesLabel+": ") && !strings.HasPrefix(line, VerifiedLabel+": ") {
			lines[i] = rewrite(line)
		}
	}
	return strings.Join(lines, "\n")
}

// SummaryLine is the value of a summary's line with the given label, or "".
func SummaryLine(summary, label string) string {
	_, rest, _ := strings.Cut("\n"+summary, "\n"+label+": ")
	value, _, _ := strings.Cut(rest, "\n")
	return value
}

// WithoutTurn is a summary without the lines that quote an episode, and without those that may tell of it in other words.
func WithoutTurn(summary, episode string) string {
	said := strings.Join(strings.FieldsFunc(episode, partsWords), " ")
	lines := slices.DeleteFunc(strings.Split(summary, "\n"), func(line string) bool {
		label, value, _ := strings.Cut(line, ": ")
		switch label {
		case TitleLabel, RecapLabel, MidwayLabel, LeftLabel:
			return true
		case GoalLabel, LastAskedLabel, OutcomeLabel:
			// Either may have been cut short, or may join several turns, so a few words in a row are enough.
			const run = 3
			quoted := strings.FieldsFunc(value, partsWords)
			for i := range max(1, len(quoted)-run+1) {
				if strings.Contains(said, strings.Join(quoted[i:min(i+run, len(quoted))], " ")) {
					return true
				}
			}
		}
		return false
	})
	return strings.Join(lines, "\n")
}

func partsWords(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }
