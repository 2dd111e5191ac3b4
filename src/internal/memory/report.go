package memory

import (
	"slices"
	"strings"
)

// AnswerMark stands between one of Claude's questions and the user's answer to it.
const AnswerMark = " → "

// Reports says that a memory is an account of work which a rule copied down,
// such as a commit's message, rather than something that anybody settled.
func (m Memory) Reports() bool {
	return m.Kind == Fact && m.Source == ByRule && len(m.Cues.Actions) == 0
}

// Answers says that a memory is what the user replied at one moment: to a
// question of Claude's, or in turning a call down.
func (m Memory) Answers() bool {
	return m.Kind == Decision && m.Source == ByRule && m.Evidence.Quote != "" &&
		(strings.Contains(m.Text, AnswerMark) || strings.HasPrefix(m.Text, m.Evidence.Quote+" ("))
}

// Rule says that a memory tells how things are, or are to be done, until further notice.
func (m Memory) Rule() bool {
	settles := m.Kind == Constraint || m.Kind == Preference || m.Kind == Decision || m.Kind == Fact
	return settles && !m.Reports() && !m.Answers()
}

// InUsersWords says that a memory is a rule which the user gave themselves. What
// Claude, a model, another tool or a repository supplied is not.
func (m Memory) InUsersWords() bool {
	typed := m.Source == ByRule && m.Kind != Fact
	return m.Rule() && m.SharedFile == "" && (m.Source == ByUser || typed)
}

// AskedBefore says that a memory is a request that was made in too few sessions to be a preference.
func (m Memory) AskedBefore() bool {
	return m.Kind == Fact && m.Source == ByRule && len(m.Cues.Actions) > 0 && !m.Locates()
}

// Place stands among a memory's actions if it says where something is.
const Place = "place"

// Anytime stands for the actions of a preference that holds for all work.
const Anytime = "anytime"

// Locates says that a memory tells where something is.
func (m Memory) Locates() bool { return slices.Contains(m.Cues.Actions, Place) }

// Lasting says that a memory is meant to steer later sessions, so the user should know of it.
func (m Memory) Lasting() bool {
	warns := m.Kind == Pitfall || (m.Kind == Fix || m.Kind == Failure) && m.Source != ByRule
	return warns || m.Rule() && !m.AskedBefore()
}
