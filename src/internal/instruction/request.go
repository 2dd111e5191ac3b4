package instruction

import (
	"slices"
	"strings"

	"carryover/src/internal/action"
)

// Request is what a prompt asks for.
type Request struct {
	// Actions are the steps of work that it asks for.
	Actions []string
	// OnlyWorkflow says that it names no subject beside them, like "commit and push".
	OnlyWorkflow bool
	// LooksBack says that it asks about earlier work.
	LooksBack bool
}

// Read says what a prompt asks for.
func Read(prompt string) Request {
	var request Request
	subjects := 0
	for _, typed := range Typed(prompt) {
		sentence := typed.Text
		all := split(sentence)
		mentioned := actionsIn(all)
		brief := len(all) <= briefRemark
		for _, c := range clauses(sentence) {
			request.Actions = unite(request.Actions, c.actions())
			if in(" fix implement refactor add change ", c.body[0].plain) && len(c.actions()) == 0 {
				request.Actions = unite(request.Actions, []string{action.Code})
			}
		}
		// "lint is failing" and "more review comments" ask for work without a verb.
		if brief && !strings.HasSuffix(sentence, "?") {
			request.Actions = unite(request.Actions, slices.DeleteFunc(mentioned, needsVerb))
		}
		request.LooksBack = request.LooksBack || holds(all, pastPhrases[:]...)
		if labelLength(all) == 1 && sentence[0] == '/' { // a slash command is named after its work
			request.Actions = unite(request.Actions, actionsIn(split(strings.NewReplacer("-", " ", ":", " ").Replace(all[0].plain))))
			all = all[1:]
		}
		subjects += countSubjects(all)
	}
	request.OnlyWorkflow = action.When(request.Actions) != "" && subjects == 0 && len(prompt) < 200
	return request
}

// briefRemark is the most words of a sentence that asks for an action by merely naming it.
const briefRemark = 8

// needsVerb reports whether an action's name is so common a noun that naming it asks for nothing.
func needsVerb(name string) bool {
	return name == action.Branch || name == action.Issue || name == action.Commit || name == action.PR
}

func unite(names, more []string) []string {
	for _, name := range more {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Complains reports whether a prompt objects to something that keeps happening,
// without saying in a lasting instruction what should happen instead.
func Complains(prompt string) bool {
	sentences := Typed(prompt)
	complains := func(s Sentence) bool { return holds(split(s.Text), complaints[:]...) }
	isLearned := func(s Sentence) bool {
		return holds(split(s.Text), "remember") ||
			slices.ContainsFunc(s.Instructions(), func(found Instruction) bool { return found.Lasting })
	}
	return slices.ContainsFunc(sentences, complains) && !slices.ContainsFunc(sentences, isLearned)
}

// Settles reports whether a choice answers a question about the product ("Which currency is the
// default?"), and not one about what to do next ("How should I go on?").
func Settles(question, choice string) bool {
	const mostWords = 3
	asked, chosen := split(question), split(choice)
	ofTheMoment := func(w word) bool { return in(pointers+"i me you proceed approach option next first yes no ", w.plain) }
	return opensWith(asked, "which", "what") > 0 && len(chosen) <= mostWords && len(actionsIn(asked)) == 0 &&
		!slices.ContainsFunc(slices.Concat(asked, chosen), ofTheMoment)
}
