package rules

import (
	"strings"

	"carryover/src/internal/words"
)

const forgottenMark = "[forgotten]"

// Without blanks forgotten phrases out of a text: also where they are worded a
// little differently, or where clipping has left only their start.
func Without(text string, phrases ...string) string {
	for _, phrase := range phrases {
		if phrase = strings.TrimSuffix(phrase, "…"); len(phrase) < 6 {
			continue
		}
		parts := strings.Split(strings.ReplaceAll(text, phrase, forgottenMark), "…")
		statement := len(words.Terms(phrase)) > 1
		for i, part := range parts {
			if statement {
				part = words.ReplaceStatement(part, phrase, forgottenMark)
			}
			if parts[i] = part; i < len(parts)-1 {
				parts[i] = withoutStart(part, phrase)
			}
		}
		text = strings.Join(parts, "…")
	}
	return text
}

func withoutStart(clipped, phrase string) string {
	for n := min(len(phrase), len(clipped)); n >= 12; n-- {
		if strings.EqualFold(clipped[len(clipped)-n:], phrase[:n]) {
			return clipped[:len(clipped)-n] + forgottenMark
		}
	}
	return clipped
}
