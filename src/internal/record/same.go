package record

import (
	"strconv"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/search/words"
)

// Same reports whether two statements say the same.
func Same(a, b memory.Memory) bool {
	switch {
	case sortOf(a) != sortOf(b), a.Kind.History():
		return false
	case a.Kind == memory.Command:
		return strings.TrimSpace(a.Text) == strings.TrimSpace(b.Text)
	}
	return a.Text == b.Text || words.SameStatement(a.Text, b.Text)
}

// sortOf joins the kinds among which those who save a statement choose differently.
func sortOf(m memory.Memory) memory.Kind {
	switch m.Kind {
	case memory.Decision, memory.Constraint, memory.Preference, memory.Procedure:
		return memory.Fact
	case memory.Pitfall:
		return memory.Failure
	}
	return m.Kind
}

// Gist is what statements are filed under, to find those that may be the Same.
func Gist(m memory.Memory) string {
	if m.Kind == memory.Command {
		return strings.TrimSpace(m.Text)
	}
	return words.Gist(m.Text)
}

// Key is the name under which machines that hear one statement write it, without knowing of each other.
// A statement that is made anew, after it had ended or was forgotten, takes the next generation.
func Key(m memory.Memory, generation int) string {
	spelled := strings.TrimSpace(m.Text)
	if m.Kind != memory.Command {
		spelled = words.Sequence(m.Text)
	}
	return "=" + memory.NewID(string(sortOf(m)), spelled, strconv.Itoa(generation))
}

// PersonalKey takes the place of a memory's keys in the personal store, when it moves there.
func PersonalKey(id string) string { return "=personal " + id }

// ForgottenWith lists the names by whose tombstones a record is erased. A forget names all the statements that it knows of,
// and by their wording it also reaches what was learned elsewhere. What a person saved or set there is not its to take.
func (r Record) ForgottenWith() (statement, key string) {
	ofWording := strings.HasPrefix(r.Key, "=") && !strings.HasPrefix(r.Key, PersonalKey(""))
	byHand := r.ByUser || r.Type == Said && r.Value != nil && r.Value.Saved()
	if ofWording && byHand {
		return r.Of, ""
	}
	return r.Of, r.Key
}
