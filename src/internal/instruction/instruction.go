// Package instruction reads what a person asks for in the words that they type:
// which clauses are requests, which step of work each is about, how they want
// it done, and whether that is meant to last. It knows English grammar, and
// nothing of any one project.
package instruction

import (
	"strings"
	"unicode"
	"unicode/utf8"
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
