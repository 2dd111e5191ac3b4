package memory

import (
	"slices"
	"strings"
	"unicode"
)

// Label says what a line of a summary tells.
type Label string

// The labels that open the lines of a session's summary.
const (
	TitleLabel       Label = "Title"
	PullRequestLabel Label = "Pull request"
	LeftLabel        Label = "Left open"
	GoalLabel        Label = "Goal"
	RecapLabel       Label = "Recap"
	MidwayLabel      Label = "Midway" // a recap that later turns have overtaken
	LastAskedLabel   Label = "Last asked"
	OutcomeLabel     Label = "Outcome"
	FilesLabel       Label = "Files changed"
	CommitsLabel     Label = "Commits"
	VerifiedLabel    Label = "Verified"
	TodosLabel       Label = "Open todos"
)

// Account is what a summary tells of its session.
type Account []AccountLine

// AccountLine is one line of it. One that the user wrote may have no Label.
type AccountLine struct {
	Label Label
	Value string
}

// Account reads a summary, whose text is a public format: each line is "Label: value".
func (m Memory) Account() (a Account) {
	for line := range strings.SplitSeq(m.Text, "\n") {
		label, value, labelled := strings.Cut(line, ": ")
		if !labelled || label == "" {
			label, value = "", line
		}
		a = append(a, AccountLine{Label(label), value})
	}
	return a
}

func (l AccountLine) String() string {
	if l.Label == "" {
		return l.Value
	}
	return string(l.Label) + ": " + l.Value
}

// String is the text of the account's summary.
func (a Account) String() string {
	lines := make([]string, len(a))
	for i, line := range a {
		lines[i] = line.String()
	}
	return strings.Join(lines, "\n")
}

// Get is the value of the line with a label, or "".
func (a Account) Get(label Label) string {
	for _, line := range a {
		if line.Label == label {
			return line.Value
		}
	}
	return ""
}

// Set gives the line with a label its value, or adds it at the end. An empty value removes the line.
func (a *Account) Set(label Label, value string) {
	at := slices.IndexFunc(*a, func(line AccountLine) bool { return line.Label == label })
	switch {
	case at >= 0 && value == "":
		*a = slices.Delete(*a, at, at+1)
	case at >= 0:
		(*a)[at].Value = value
	case value != "":
		*a = append(*a, AccountLine{label, value})
	}
}

// Headline is the account in one line: how it opens, and the last thing committed.
func (a Account) Headline() string {
	opening := a[0].String()
	if a[0].Label == TitleLabel || a[0].Label == GoalLabel {
		opening = a[0].Value
	}
	opening = Clip(OneLine(opening), 130)
	latest, _, _ := strings.Cut(a[1:].Get(CommitsLabel), "; ")
	if latest == "" {
		return opening
	}
	return opening + " → " + Clip(OneLine(latest), 90)
}

// RewriteProse is the memory's text with its prose rewritten. A summary's lists of files and commands are not prose.
func (m Memory) RewriteProse(rewrite func(string) string) string {
	if m.Kind != Summary {
		return rewrite(m.Text)
	}
	account := m.Account()
	for i, line := range account {
		if line.Label != FilesLabel && line.Label != VerifiedLabel {
			account[i] = AccountLine{Value: rewrite(line.String())}
		}
	}
	return account.String()
}

// WithoutTurn is the account without the lines that quote an episode, and without those that may tell of it in other words.
func (a Account) WithoutTurn(episode string) Account {
	return slices.DeleteFunc(a, func(line AccountLine) bool {
		reworded := slices.Contains([]Label{TitleLabel, RecapLabel, MidwayLabel, LeftLabel}, line.Label)
		return reworded || line.isQuote() && line.quotes(episode)
	})
}

// WithOnlyTurns is the account without the quotes whose opening none of the episodes has.
func (a Account) WithOnlyTurns(episodes []string) Account {
	const opening = 60 // characters, since either text may have been cut short
	return slices.DeleteFunc(a, func(line AccountLine) bool {
		borneOut := func(episode string) bool {
			return strings.Contains(bareWords(episode), bareWords(Clip(line.Value, opening)))
		}
		return line.isQuote() && !slices.ContainsFunc(episodes, borneOut)
	})
}

func (l AccountLine) isQuote() bool {
	return l.Label == GoalLabel || l.Label == LastAskedLabel || l.Label == OutcomeLabel
}

// quotes takes a few words in a row for enough, since either text may have been cut short, or may join several turns.
func (l AccountLine) quotes(episode string) bool {
	const run = 3
	said := bareWords(episode)
	quoted := strings.FieldsFunc(l.Value, partsWords)
	for i := range max(1, len(quoted)-run+1) {
		if strings.Contains(said, strings.Join(quoted[i:min(i+run, len(quoted))], " ")) {
			return true
		}
	}
	return false
}

func bareWords(text string) string { return strings.Join(strings.FieldsFunc(text, partsWords), " ") }

func partsWords(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }
