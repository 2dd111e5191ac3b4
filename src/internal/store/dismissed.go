package store

import (
	"fmt"
	"slices"

	"carryover/src/internal/instruction"
	"carryover/src/internal/memory"
)

// dismissedCompared is how many of the latest dismissed statements a new one is compared with. Any other is still found by its words.
const dismissedCompared = 300

// repeatsDismissed reports whether a rule or a model has found, in other words, something that the user dismissed.
func (s *Store) repeatsDismissed(m memory.Memory) (bool, error) {
	learned := m.Source == memory.ByRule || m.Source == memory.ByModel
	if !learned || m.Kind.History() || m.Kind == memory.Command {
		return false, nil
	}
	dismissed, err := s.rows(`INDEXED BY memories_kind WHERE status = 'dismissed'
		AND kind IN ('preference', 'constraint', 'decision', 'fact', 'pitfall', 'failure', 'fix', 'todo', 'question')
		ORDER BY updated DESC LIMIT ?`, dismissedCompared)
	if err != nil {
		return false, fmt.Errorf("read what was dismissed: %w", err)
	}
	for _, old := range dismissed {
		if sameSort(old.Kind, m.Kind) && saysNoMore(m, old.Memory) {
			return true, nil
		}
		if m.Source != memory.ByModel || m.Evidence.MessageID == "" {
			continue
		}
		// A model may word it in any way, but has to point to the same message.
		sightings, err := s.Sightings(old)
		if err != nil {
			return false, err
		}
		if slices.ContainsFunc(sightings, func(v memory.Sighting) bool { return v.MessageID == m.Evidence.MessageID }) {
			return true, nil
		}
	}
	return false, nil
}

// saysNoMore reports whether a statement adds nothing to an older one of its sort.
func saysNoMore(m, old memory.Memory) bool {
	sameError := m.Cues.Error != "" && m.Cues.Error == old.Cues.Error && m.Kind != memory.Fix
	return sameError || instruction.Covers(memory.Clip(old.Text, memory.MaxPrompt), m.Text)
}
