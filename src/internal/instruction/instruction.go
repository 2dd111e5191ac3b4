// Package instruction reads what a person asks for in the words that they type:
// which clauses are requests, which step of work each is about, how they want
// it done, and whether that is meant to last. It knows English grammar, and
// nothing of any one project.
package instruction

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"carryover/src/internal/action"
)

// maxWords is the length above which a clause describes a task, and is no instruction.
const maxWords = 36

// Instruction is one clause in which the user asks for something.
type Instruction struct {
	// Text is the clause in the user's words, without its "can you please".
	Text string
	// Actions are the steps of work that it is about, the main one first.
	Actions []string
	// Qualifiers say how it is to be done.
	Qualifiers []Qualifier
	// Lasting says that it is worded to hold from now on.
	Lasting bool
	// Momentary says that it points at something on the screen, or at the present moment.
	Momentary bool
	// General says that it would be a rule if it were said as a correction.
	General bool
}

// Qualifier is one word that says how something is to be done: "draft" in
// "open a draft PR". Two instructions that share one ask for the same thing.
type Qualifier struct {
	Action, Term string
	// Against says that the user does not want it.
	Against bool
}

// Sentence is one sentence that the user typed.
type Sentence struct {
	Text string
	// Later says that others came before it in its prompt.
	Later bool
}

// Typed lists the sentences of a prompt that a person wrote, and none that they pasted.
func Typed(prompt string) []Sentence {
	var all []Sentence
	for _, line := range typedLines(prompt) {
		for _, text := range sentences(line) {
			all = append(all, Sentence{Text: text, Later: len(all) > 0})
		}
	}
	return all
}

// Instructions lists what a sentence asks for.
func (s Sentence) Instructions() []Instruction {
	var found []Instruction
	for i, c := range clauses(s.Text) {
		if len(c.words) <= maxWords {
			found = append(found, c.instruction(i == 0 && !s.Later))
		}
	}
	return found
}

// Find lists the instructions in what the user typed.
func Find(prompt string) []Instruction {
	var found []Instruction
	for _, sentence := range Typed(prompt) {
		found = append(found, sentence.Instructions()...)
	}
	return found
}

func (c clause) instruction(opensPrompt bool) Instruction {
	in := Instruction{Text: capitalised(c.text), Actions: c.actions(), Momentary: c.momentary()}
	main := ""
	if len(in.Actions) > 0 {
		main = in.Actions[0]
	}
	in.Qualifiers = c.qualifiers(main)
	in.Lasting = c.lasting()
	in.General = !in.Momentary && c.general(in)
	if len(in.Qualifiers) == 0 {
		in.Qualifiers = c.asAWhole(main, opensPrompt)
	}
	return in
}

// capitalised starts a text with a capital, unless its first word is a name in code.
func capitalised(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	word, _, _ := strings.Cut(text, " ")
	if strings.ContainsFunc(word[size:], unicode.IsUpper) || strings.ContainsAny(word, "/._") {
		return text
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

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
	complains := false
	for _, sentence := range Typed(prompt) {
		all := split(sentence.Text)
		if holds(all, "remember") || slices.ContainsFunc(sentence.Instructions(), func(found Instruction) bool { return found.Lasting }) {
			return false
		}
		complains = complains || holds(all, complaints[:]...)
	}
	return complains
}

// Like reports whether two qualifiers ask for the same, though one may not say at which step.
func (q Qualifier) Like(other Qualifier) bool {
	return q.Term == other.Term && q.Against == other.Against && (q.Action == other.Action || q.Action == "" || other.Action == "")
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
