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
	// What follows these is a reason or a quotation.
	end := slices.IndexFunc(c.body, func(w word) bool { return in(" which because so since say until unless ", w.plain) })
	if end < 1 {
		end = len(c.body)
	}
	for i, w := range c.body[:end] {
		name, _ := actionAt(c.body, i)
		switch {
		case i == 0 && verb == "draft" && opensWith(c.body[1:], "pr", "pull request") > 0:
			add(w)
		case i == 0 && (in(verbs, verb) || isGerund(c.body)):
			if how && name == "" && isContent(w) && words.Distinctive(words.Stem(verb)) && verb != "avoid" {
				add(w)
			}
		case in(contraryMarks, w.plain):
			how = true
			next.Against = true
		case in(mannerMarks, w.plain):
			// "with" is followed by a thing as often as by a manner.
			how = w.plain != "with" || how || main != "" && !c.definiteAt(i+1)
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
	if len(found) == 0 && !c.against && main == action.Branch && c.asksForOwnBranch() {
		add(word{plain: First})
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
	if i+1 == len(c.body) || in(verbs, c.body[i+1].plain) {
		return false
	}
	// "answer in German", "run it in Docker"
	if c.body[i].plain == "in" && in(" answer be explain reply respond run speak write ", c.body[0].plain) && !c.definiteAt(i+1) {
		return !c.body[i+1].isCode() || !strings.ContainsAny(c.body[i+1].plain, "./_")
	}
	if !in(" issue pr plan release push branch merge ", main) {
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
		return len(actionsIn(c.body[i:])) > 0 && (len(actionsIn(c.body[:i])) > 0 || in(" run ask check show tell wait ", c.body[0].plain))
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
		if isPreposition(c.body[i]) && c.definiteAt(i+1) && main != action.Docs && !in(choreVerbs, c.body[0].plain) {
			return nil // it is about one particular thing
		}
	}
	check := main == action.Test || main == action.Lint || main == action.Build
	chore := main == action.Docs || in(choreVerbs, c.body[0].plain) || check && !opensPrompt
	if !c.foreign && (len(c.body) > mostWords || in(taskVerbs, c.body[0].plain) || !chore && c.momentary() ||
		!chore && countSubjects(c.body) == 0) {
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
