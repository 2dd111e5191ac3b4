package instruction

import (
	"slices"
	"strings"

	"carryover/src/internal/action"
)

// lasting reports whether a request is worded to hold from now on.
func (c clause) lasting() bool {
	if c.foreign || holds(c.words, fleetingPhrases[:]...) || countSubjects(c.words)+len(actionsIn(c.words)) == 0 {
		return false
	}
	// "move the queue, and never touch the old tables" is a condition of that one task.
	particular := slices.ContainsFunc(c.body, func(w word) bool { return in(definite, w.plain) })
	if c.words[0].plain == "and" && c.words[0].start > 0 && particular && len(actionsIn(c.body)) == 0 {
		return false
	}
	if particular && in(" show display render hide ", c.body[0].plain) && !holds(c.body, "me") {
		return false // "always show the header" describes the product
	}
	if c.subject > 0 {
		return isGeneric(c.subjectWords()) &&
			(c.forever || in(" all every ", c.subjectWords()[0].plain) || len(actionsIn(c.subjectWords())) > 0)
	}
	return c.forever || c.saysFromNowOn() || c.forbidsAKind() || c.statesAConvention()
}

func (c clause) saysFromNowOn() bool {
	going := holds(c.words, "going forward") && !holds(c.words, "going forward with")
	enough := c.against && (holds(c.words, "anymore", "any more", "ever") || holds(c.words, "stop") && !c.momentary())
	return going || enough || holds(c.withoutReason(), lastingPhrases[:]...)
}

// statesAConvention recognises a manner that is asked for in general: "prefer early returns",
// "we use pnpm, not npm", "keep each commit small", "use tabs in this repo".
func (c clause) statesAConvention() bool {
	manner := c.against || c.insistent || in(mannerVerbs, c.body[0].plain)
	prefers := c.body[0].plain == "prefer" || holds(c.words, "i prefer", "we prefer")
	each := manner && holds(c.body, "each", "every") && len(actionsIn(c.body)) > 0
	contrasts := c.convention && (c.against || holds(c.body, "not", "instead", "here"))
	return (prefers || each) && !c.momentary() || contrasts || manner && holds(c.words, scopes[:]...)
}

// forbidsAKind recognises "don't amend commits", which is about all of them, and not "don't amend the commit".
func (c clause) forbidsAKind() bool {
	request := c.withoutReason()
	plural := strings.HasSuffix(request[len(request)-1].plain, "s")
	determined := slices.ContainsFunc(request, func(w word) bool { return in(definite+"any all ", w.plain) })
	step, _ := actionAt(request, len(request)-1)
	return c.against && in(verbs, c.body[0].plain) && plural && !determined && step != "" && step != action.Test && !c.momentary()
}

// withoutReason is a clause up to where it starts to explain itself.
func (c clause) withoutReason() []word {
	for i := len(c.words) - len(c.body) + 2; i < len(c.words); i++ {
		if c.words[i].plain == "" || c.words[i].plain == "because" ||
			c.words[i-1].endsPhrase() && in(" it it's they too ", c.words[i].plain) {
			return c.words[:i]
		}
	}
	return c.words
}

// momentary reports whether a request points at the screen or at the present moment.
func (c clause) momentary() bool {
	for i, w := range c.withoutReason() {
		numbered := strings.HasPrefix(w.plain, "#") || strings.Contains(w.plain, "://") ||
			w.plain != "" && strings.Trim(w.plain, "0123456789") == ""
		// "keep it short" and "make sure that" point at nothing.
		idiom := i > 0 && in(" keep sure so ", c.words[i-1].plain)
		if numbered || in(pointers, w.plain) && !idiom && i >= len(c.words)-len(c.body) {
			return true
		}
	}
	return holds(c.words, fleetingPhrases[:]...)
}

// general reports whether a request is about a way of working, and not about one piece of code.
func (c clause) general(found Instruction) bool {
	if len(found.Qualifiers) == 0 || slices.ContainsFunc(c.words, word.isCode) {
		return false
	}
	if in(makingVerbs, c.body[0].plain) && holds(c.body[:min(len(c.body), 3)], "a", "an") && !c.against {
		return false // it asks for one of something
	}
	if len(found.Actions) > 0 {
		return slices.ContainsFunc(found.Qualifiers, func(q Qualifier) bool { return q.Term != First })
	}
	particular := slices.ContainsFunc(c.body, func(w word) bool { return in(definite, w.plain) })
	return !particular && (c.against || in(" use avoid prefer ", c.body[0].plain))
}
