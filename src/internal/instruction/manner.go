package instruction

import (
	"slices"
	"strings"
	"unicode"

	"carryover/src/internal/action"
	"carryover/src/internal/words"
)

// The words that change what the words after them say.
const (
	mannerMarks   = " as with using use via against including referencing include "
	contraryMarks = " without not no never instead rather avoid avoiding "
	placeMarks    = " in into to under project "
	subjectMarks  = " for of about that if when whenever where wherever on from at by too "
	orderMarks    = " first before after last separately "
)

// First is the term of a qualifier that puts one step before another.
const First = "first"

// qualifiers finds the words that say how, and not to what, something is to be done.
func (c clause) qualifiers(main string) []Qualifier {
	if c.foreign {
		return nil
	}
	verb := c.body[0].plain
	next := Qualifier{Action: main, Against: c.against || verb == "avoid" || verb == "skip"}
	how := next.Against || c.insistent || in(mannerVerbs, verb) || verb == "using"
	var found []Qualifier
	add := func(w word) {
		next.Term = term(w.plain)
		if !slices.Contains(found, next) {
			found = append(found, next)
		}
	}
	for i, w := range c.body {
		name, _ := actionAt(c.body, i)
		switch {
		case i == 0 && (in(verbs, verb) || isGerund(c.body)):
			if how && name == "" && isContent(w) && words.Distinctive(words.Stem(verb)) && verb != "avoid" {
				add(w)
			}
		case i > 1 && in(" which because so since say ", w.plain):
			return found // the rest is a reason or a quotation
		case in(contraryMarks, w.plain):
			how = true
			next.Against = true
		case in(mannerMarks, w.plain):
			// "with" is followed by a thing as often as by a manner.
			how = w.plain != "with" || how || !c.definiteAt(i+1)
		case in(placeMarks, w.plain):
			how = c.namesPlace(i, main) || how && (verb == "keep" || verb == "stick" || verb == "default")
		case in(subjectMarks, w.plain):
			how = how && w.plain == "of" && i > 0 && c.body[i-1].plain == "instead"
		case in(orderMarks, w.plain):
			if main != "" && c.ordersSteps(i) {
				add(word{plain: First})
			}
			how = false
		case name != "" || i > 0 && continuesAction(c.body, i):
		case how && (isContent(w) || main == "" && w.plain == "comments" || verb == "keep" && in(" small simple clean ", w.plain)):
			add(w)
		case main != "" && isContent(w) && (strings.HasSuffix(w.plain, "ly") || c.describesAction(i) || c.completes(i)):
			add(w)
		}
	}
	if len(found) == 0 && c.against && main != "" {
		found = append(found, Qualifier{Action: main, Term: main, Against: true})
	}
	return found
}

// term is a word's stem. The stemmer leaves the plurals of abbreviations alone.
func term(plain string) string {
	stem := words.Stem(plain)
	if len(stem) <= 4 && len(stem) > 2 && stem == plain && !strings.HasSuffix(stem, "ss") {
		return strings.TrimSuffix(stem, "s")
	}
	return stem
}

func continuesAction(all []word, i int) bool {
	_, length := actionAt(all, i-1)
	return length == 2
}

func (c clause) definiteAt(i int) bool { return i < len(c.body) && in(definite, c.body[i].plain) }

// namesPlace reports whether what follows word i is where the result of an action
// goes: "in Linear", "to staging", "in the Payments project".
func (c clause) namesPlace(i int, main string) bool {
	if !in(" issue pr plan release push branch merge ", main) || i+1 == len(c.body) || in(verbs, c.body[i+1].plain) {
		return false
	}
	if !c.definiteAt(i + 1) {
		return true
	}
	phrase := c.body[i+1 : min(len(c.body), i+5)]
	return slices.ContainsFunc(phrase, func(w word) bool {
		return in(" project board team milestone branch folder ", w.plain) || !w.isCode() && strings.ContainsFunc(w.typed, unicode.IsUpper)
	})
}

// ordersSteps tells "write the test first" and "lint before you commit" from "the first test".
func (c clause) ordersSteps(i int) bool {
	if c.body[i].plain == "before" || c.body[i].plain == "after" {
		return len(actionsIn(c.body[i:])) > 0 && (len(actionsIn(c.body[:i])) > 0 || in(" run ask check ", c.body[0].plain))
	}
	return i > 0 && !words.Stop(c.body[i-1].plain) && len(actionsIn(c.body[:i])) > 0
}

// describesAction recognises "draft" in "a draft PR", but not "billing" in "the billing tests".
func (c clause) describesAction(i int) bool {
	described := false
	for j := i + 1; j < min(len(c.body), i+3) && !c.body[j-1].endsPhrase() && !words.Stop(c.body[j].plain); j++ {
		name, _ := actionAt(c.body, j)
		described = described || name != ""
	}
	start := i
	for start > 1 && !words.Stop(c.body[start-1].plain) {
		start--
	}
	before := max(0, start-1)
	return described && !c.body[i].isCode() && !c.definiteAt(before) && !isPreposition(c.body[before])
}

// completes recognises "draft" in "make it a draft" and "make the PR a draft".
func (c clause) completes(i int) bool {
	return c.body[0].plain == "make" && i == len(c.body)-1 && i > 2 && c.body[i-1].plain == "a"
}

// asAWhole is the qualifier of a clause that has no manner of its own, but that
// is itself one when it comes with other work: "and update the changelog".
func (c clause) asAWhole(main string, opensPrompt bool) []Qualifier {
	const mostWords = 8
	for i := range c.body {
		if isPreposition(c.body[i]) && c.definiteAt(i+1) && main != action.Docs {
			return nil // it is about one particular thing
		}
	}
	chore := main == action.Docs || !opensPrompt && (main == action.Test || main == action.Lint || main == action.Build)
	if !c.foreign && (len(c.body) > mostWords || in(taskVerbs, c.body[0].plain) || c.momentary() || !chore && countSubjects(c.body) == 0) {
		return nil
	}
	var terms []string
	for _, w := range c.body {
		if !words.Stop(w.plain) && !in(filler, w.plain) {
			terms = append(terms, words.Stem(w.plain))
		}
	}
	return []Qualifier{{Action: main, Term: strings.Join(terms, " ") + " "}}
}

// Typed is the word of a text that a qualifier stands for, or else the whole text.
func (q Qualifier) Typed(text string) string {
	for _, w := range split(text) {
		if term(w.plain) == q.Term {
			return w.plain
		}
	}
	return text
}

// Whole reports whether a qualifier stands for all of its clause.
func (q Qualifier) Whole() bool { return strings.HasSuffix(q.Term, " ") }

// lasting reports whether a request is worded to hold from now on.
func (c clause) lasting() bool {
	if c.foreign || holds(c.words, fleetingPhrases[:]...) || countSubjects(c.body)+len(actionsIn(c.body)) == 0 {
		return false
	}
	// "move the queue, and never touch the old tables" is a condition of that one task.
	particular := slices.ContainsFunc(c.body, func(w word) bool { return in(definite, w.plain) })
	if c.words[0].plain == "and" && c.words[0].start > 0 && particular && len(actionsIn(c.body)) == 0 {
		return false
	}
	going := holds(c.words, "going forward") && !holds(c.words, "going forward with")
	prefers := (c.body[0].plain == "prefer" || holds(c.words, "i prefer", "we prefer")) && !c.momentary()
	enough := c.against && (holds(c.words, "anymore", "any more", "ever again") || holds(c.words, "stop") && !c.momentary())
	scoped := holds(c.words, "in this repo", "in this project", "in this codebase")
	manner := c.against || c.insistent || in(mannerVerbs, c.body[0].plain)
	each := manner && slices.ContainsFunc(c.body, func(w word) bool { return w.plain == "each" || w.plain == "every" })
	each = each && len(actionsIn(c.body)) > 0 && !c.momentary()
	return c.forever || each || c.forbidsAKind() || going || prefers || enough || holds(c.words, lastingPhrases[:]...) && (!scoped || manner)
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
		if c.words[i].plain == "" || c.words[i].plain == "because" || c.words[i-1].endsPhrase() && in(" it it's they too ", c.words[i].plain) {
			return c.words[:i]
		}
	}
	return c.words
}

// momentary reports whether a request points at the screen or at the present moment.
func (c clause) momentary() bool {
	for i, w := range c.withoutReason() {
		numbered := strings.HasPrefix(w.plain, "#") || strings.Contains(w.plain, "://") || w.plain != "" && strings.Trim(w.plain, "0123456789") == ""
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
