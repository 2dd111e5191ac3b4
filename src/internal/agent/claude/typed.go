package claude

import (
	"strings"

	"carryover/src/internal/agent"
)

const (
	notificationTag  = "task-notification"
	pastedTag        = "pasted_content"
	interruptionMark = "[Request interrupted by user"
)

// wrappers are the tags in which the client puts its own words into a user message.
var wrappers = []string{
	agent.InjectedTag, notificationTag, "system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics",
	"local-command-stdout", "local-command-stderr", "local-command-caveat", "command-message",
	"bash-input", "bash-stdout", "bash-stderr", "bash-notification",
	"user-prompt-submit-hook", "session-start-hook", "post-tool-use-hook", "teammate-message", "claude-mem-context",
	"system_instruction", "system-instruction", // from Conductor, which drives the client
}

// Typed splits a user message into what a person typed and what they pasted,
// and drops what the client added. A slash command comes back as it was typed.
func Typed(message string) (typed, pasted string) {
	typed = message
	if strings.Contains(typed, "<") {
		typed, pasted = cutPasted(typed)
		typed = withoutWrappers(typed)
	}
	typed = strings.TrimSpace(typed)
	if strings.HasPrefix(typed, interruptionMark) {
		_, typed, _ = strings.Cut(typed, "]")
	}
	if agent.HasPrefix(typed, "Caveat: The messages below",
		"Stop hook feedback:", "Operation stopped by hook:", "Base directory for this skill:") {
		return "", ""
	}
	return strings.TrimSpace(typed), pasted
}

// cutPasted takes the pasted passages out of a message. Each ends at the closing
// tag with its own id, so a passage may itself hold such tags.
func cutPasted(message string) (rest, pasted string) {
	var kept, passages strings.Builder
	for {
		before, element, found := strings.Cut(message, "<"+pastedTag+" ")
		id, body, opened := strings.Cut(element, ">")
		if !found || !opened {
			return kept.String() + message, strings.TrimSpace(passages.String())
		}
		passage, after, closed := strings.Cut(body, "</"+pastedTag+" "+id+">")
		if !closed {
			passage, after, _ = strings.Cut(body, "</"+pastedTag+">")
		}
		kept.WriteString(before + "\n")
		passages.WriteString(passage + "\n")
		message = after
	}
}

func withoutWrappers(text string) string {
	text = agent.WithoutTags(withoutTrailers(text), wrappers...)
	name := agent.Inside(text, "command-name")
	if name != "" {
		text = "/" + strings.TrimPrefix(name, "/") + " " + agent.Inside(text, "command-args")
	}
	note := agent.Inside(text, "user-memory-input")
	if note != "" {
		text = "remember: " + note
	}
	return text
}

// withoutClientTags drops what the client, or carryover through it, may add to any text.
func withoutClientTags(text string) string {
	return agent.WithoutTags(text, "system-reminder", agent.InjectedTag)
}

// withoutTrailers drops the lines after a notification that say where its output is.
func withoutTrailers(text string) string {
	parts := strings.SplitAfter(text, "-notification>")
	for i := 1; i < len(parts); i++ {
		for {
			row, rest, _ := strings.Cut(strings.TrimSpace(parts[i]), "\n")
			if !isTrailer(row) {
				break
			}
			parts[i] = "\n" + rest
		}
	}
	return strings.Join(parts, "")
}

func isTrailer(row string) bool {
	if agent.HasPrefix(row, "Full transcript available at", "Read the output file") {
		return true
	}
	label, place, _ := strings.Cut(strings.TrimSpace(row), ": ")
	absolute := strings.HasPrefix(place, "/") || strings.Index(place, `:\`) == 1
	return absolute && !strings.Contains(place, " ") && !strings.Contains(label, "<")
}

// planIn recognises the prompt that the client writes when the user approves a plan and clears the context.
func planIn(prompt string) (string, bool) {
	plan, ok := strings.CutPrefix(prompt, "Implement the following plan:")
	plan, _, _ = strings.Cut(plan, "If you need specific details from before exiting plan mode")
	return strings.TrimSpace(plan), ok
}
