package transcript

import "strings"

// injectedTag encloses what carryover hands to Claude, which must never be
// learned a second time.
const injectedTag = "carryover"

// wrappers are the tags in which the client puts its own words into a user message.
var wrappers = []string{
	injectedTag, "system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics",
	"local-command-stdout", "local-command-stderr", "local-command-caveat", "command-message",
	"bash-input", "bash-stdout", "bash-stderr", "task-notification", "bash-notification",
	"user-prompt-submit-hook", "session-start-hook", "post-tool-use-hook", "teammate-message", "claude-mem-context",
}

// Typed is the part of a user message that a person wrote, or "". A slash
// command comes back as it was typed.
func Typed(text string) string {
	if strings.Contains(text, "<") {
		for _, tag := range wrappers {
			text = withoutTags(text, tag)
		}
		if name := inside(text, "command-name"); name != "" {
			text = "/" + strings.TrimPrefix(name, "/") + " " + inside(text, "command-args")
		}
		if note := inside(text, "user-memory-input"); note != "" {
			text = "remember: " + note
		}
	}
	text = strings.TrimSpace(text)
	if hasPrefix(text, "[Request interrupted by user", "Caveat: The messages below", "Stop hook feedback:",
		"Operation stopped by hook:", "Base directory for this skill:") {
		return ""
	}
	return text
}

func inside(text, tag string) string {
	_, after, _ := strings.Cut(text, "<"+tag+">")
	body, _, _ := strings.Cut(after, "</"+tag+">")
	return strings.TrimSpace(body)
}

// withoutTags removes every element of the given name. One that is not closed
// is a person writing about the tag, unless it opens the text.
func withoutTags(text, tag string) string {
	open, end := "<"+tag, "</"+tag+">"
	if !strings.Contains(text, open) {
		return text
	}
	var kept strings.Builder
	for first := true; ; first = false {
		before, element, found := strings.Cut(text, open)
		_, after, closed := strings.Cut(element, end)
		if opens := found && first && strings.TrimSpace(before) == ""; !closed && !opens {
			kept.WriteString(text)
			return kept.String()
		}
		kept.WriteString(before)
		text = after
	}
}
