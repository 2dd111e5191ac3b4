package rules

import (
	"strings"

	"carryover/src/internal/memory"
)

// retracts reports whether a reply opens by taking back what the agent said before.
func retracts(reply string) bool {
	opening := strings.NewReplacer(".", " ", "—", " ").Replace(memory.Clip(reply, 200))
	return hasAny(opening, "i was wrong", "i was mistaken", "i got that wrong", "my mistake", "i misread", "i misspoke",
		"i stand corrected", "i take that back", "i need to correct", "i have to correct", "scratch that") ||
		opensWith(strings.TrimLeft(opening, "*"), "Correction") ||
		hasAny(opening, "my earlier", "my previous", "my last", "what i said") && hasAny(opening, "was wrong", "was incorrect")
}

// retraction retires the turn before one that takes its answer back. The
// correction inherits that turn's question, by which it will be looked for.
// A turn that changed files stays: its work was done, whatever was said of it.
func (s *Session) retraction(t *Turn) []Change {
	if !t.retracts || !t.answered() || len(s.Latest) == 0 {
		return nil
	}
	before := s.Latest[len(s.Latest)-1]
	if before.Changed {
		return nil
	}
	t.inherited = before.Prompt
	wrong := memory.Memory{ID: EpisodeID(before.Turn), Kind: memory.Episode, SupersededBy: EpisodeID(t.ID)}
	return []Change{{Overrule, wrong}}
}
