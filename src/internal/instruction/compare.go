package instruction

import (
	"slices"

	"carryover/src/internal/words"
)

// Like reports whether two qualifiers ask for the same, though one may not say at which step.
func (q Qualifier) Like(other Qualifier) bool {
	return q.Term == other.Term && q.Against == other.Against && (q.Action == other.Action || q.Action == "" || other.Action == "")
}

// Opposes reports whether one text asks for a manner that the other turns down:
// "open a draft PR" and "don't open PRs as drafts".
func Opposes(one, other string) bool {
	asked := QualifiersOf(one)
	for _, q := range QualifiersOf(other) {
		q.Against = !q.Against
		if slices.ContainsFunc(asked, q.Like) {
			return true
		}
	}
	return false
}

// Agrees reports whether two texts ask for the same manner.
func Agrees(one, other string) bool {
	asked := QualifiersOf(one)
	return slices.ContainsFunc(QualifiersOf(other), func(q Qualifier) bool { return slices.Contains(asked, q) })
}

// QualifiersOf lists the qualifiers of all the instructions in a text.
func QualifiersOf(text string) []Qualifier {
	var all []Qualifier
	for _, found := range (Sentence{Text: text, Later: true}).Instructions() {
		all = append(all, found.Qualifiers...)
	}
	return all
}

// Covers reports whether a line of a document says all that a rule does.
func Covers(line, rule string) bool {
	wanted := readClaim(rule)
	needed := slices.DeleteFunc(slices.Clone(wanted.terms), words.Everyday)
	if len(needed) < 2 {
		needed = wanted.terms
	}
	for _, sentence := range sentences(line) {
		said := readClaim(sentence)
		if len(needed) > 0 && said.against == wanted.against && len(without(needed, said.terms)) == 0 {
			return true
		}
	}
	return false
}
