package rules

import (
	"slices"
	"strconv"
	"strings"

	"carryover/src/internal/instruction"
	"carryover/src/internal/memory"
)

// maxAsked bounds the sentences that are observed in one prompt.
const maxAsked = 12

// instructions adds to a step what the user's own words ask for. corrects says
// that they have just broken in on the agent or turned one of its calls down.
func (r *Reducer) instructions(s *Step, dir, typed string, corrects bool) {
	for _, sentence := range instruction.Typed(typed) {
		if r.namesPath(dir, sentence.Text) || len(s.Asked) == maxAsked {
			continue
		}
		qualified := false
		for _, found := range sentence.Instructions() {
			qualified = qualified || len(found.Qualifiers) > 0
			if found.Lasting || corrects && found.General {
				s.say(statement(memory.Constraint, memory.ByRule, found.Text, sentence.Text))
			}
		}
		if qualified {
			s.Asked = append(s.Asked, sentence)
		}
	}
	for _, text := range instruction.Places(typed, r.outside) {
		s.say(Statement{
			Kind: memory.Fact, Source: memory.ByRule, Text: text, Quote: Line(text, memory.MaxQuote), Actions: []string{memory.Place},
		})
	}
}

// say adds a statement, unless another rule has already taken its words.
func (s *Step) say(said Statement) {
	taken := slices.ContainsFunc(s.Said, func(earlier Statement) bool {
		quote, text := strings.ToLower(earlier.Quote), strings.ToLower(said.Text)
		return strings.Contains(quote, text) || strings.Contains(text, strings.ToLower(strings.TrimRight(earlier.Text, ".!")))
	})
	if !taken && len(s.Said) < maxSaid {
		s.Said = append(s.Said, said)
	}
}

// outside reports whether a path that the user typed lies outside the checkout.
func (r *Reducer) outside(path string) bool {
	_, inside := r.Checkout.Rel("", path)
	return !inside || strings.HasPrefix(path, "~")
}

// Observations are what the step shows that counts only if other sessions repeat it.
func (s Step) Observations(turn string) []memory.Observation {
	var all []memory.Observation
	for i, sentence := range s.Asked {
		o := memory.Observation{
			ID: memory.NewID(memory.Asked, s.ID, strconv.Itoa(i)), Kind: memory.Asked, Text: sentence.Text,
			SessionID: s.Session, TurnID: turn, MessageID: s.ID, At: s.At,
		}
		if sentence.Later {
			o.Topic = memory.AskedLater
		}
		all = append(all, o)
	}
	return all
}
