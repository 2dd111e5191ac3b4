package rules

import (
	"slices"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/secret"
)

// MaxLine bounds a short thing, such as a todo or a commit's subject.
const MaxLine = 200

// Safe redacts before it clips: half a secret would no longer be recognised.
func Safe(text string, limit int) string {
	if secret.IsDump(text) {
		return ""
	}
	return Line(secret.Redact(text), limit)
}

func Line(text string, limit int) string {
	fields := strings.Fields(memory.Printable(memory.Clip(text, 8*limit)))
	return memory.Clip(strings.Join(slices.DeleteFunc(fields, ruling), " "), limit)
}

// ruling reports whether a word only draws a line, or continues one.
func ruling(word string) bool {
	return word == `\` || len(word) > 5 && strings.Trim(word, "_-=*─━") == ""
}

// planLead opens the prompt that the client writes when a plan is accepted.
const planLead = "Implement the following plan:"

// request is a prompt on one line. A plan is given as prose, without its markup.
func request(prompt string) string {
	if plan, ok := strings.CutPrefix(prompt, planLead); ok {
		prompt = "Implement the plan: " + strings.TrimPrefix(strings.TrimPrefix(prose(plan), "Plan: "), "Plan ")
	}
	return Line(prompt, memory.MaxPrompt)
}

// conclusion is a reply's prose on one line, or "" if the reply only announces
// the next tool call.
func conclusion(reply string) string {
	if len(reply) < 400 && announces(reply) || secret.IsDump(reply) {
		return ""
	}
	return Line(withoutCheer(prose(secret.Redact(reply))), memory.MaxOutcome)
}

// withoutCheer drops the exclamations and announcements with which replies open.
func withoutCheer(reply string) string {
	for _, cheer := range []string{"Perfect!", "Excellent!", "Great!", "Done!", "You're welcome!", "You're absolutely right!", "Good question!", "Great question!", "Good catch!"} {
		if rest, ok := strings.CutPrefix(reply, cheer+" "); ok {
			reply = rest
		}
	}
	for _, lead := range []string{"Here's a summary", "Let me provide", "Let me summarize"} {
		before, rest, _ := strings.Cut(reply, lead)
		if announcement, after, ok := strings.Cut(rest, ": "); ok && len(announcement) < 40 {
			reply = before + after
		}
	}
	return reply
}

// prose runs the start of a Markdown text together, for reading on one line.
func prose(markdown string) string {
	var text strings.Builder
	fenced := false
	for row := range strings.Lines(markdown) {
		row = strings.TrimSpace(row)
		switch {
		case strings.HasPrefix(row, "```"):
			fenced = !fenced
		case strings.Trim(row, "-=|:*_ ") == "":
		case fenced && len(row) > 100:
		case !fenced && strings.HasPrefix(row, "#"):
			text.WriteString(strings.TrimRight(strings.TrimLeft(row, "# "), ":") + ": ")
		default:
			text.WriteString(row + " ")
		}
		if text.Len() > 4*memory.MaxOutcome {
			break
		}
	}
	return strings.ReplaceAll(text.String(), "**", "")
}

func announces(reply string) bool {
	if strings.HasSuffix(reply, ":") {
		return true
	}
	parts := Sentences(strings.ToLower(reply))
	last := parts[len(parts)-1]
	for _, lead := range []string{"now, ", "now ", "first, ", "next, "} {
		last = strings.TrimPrefix(last, lead)
	}
	return !strings.HasPrefix(last, "let me know") && opensWith(last, "let me ", "let's ", "i'll ", "i will ", "i need to ", "i'm going to ")
}

// Sentences splits at line ends, and after a full stop that a space follows.
// It returns at least one element.
func Sentences(text string) []string {
	var parts []string
	start := 0
	for i := 0; i < len(text); i++ {
		if text[i] == '\n' || text[i] == ' ' && i > 0 && strings.IndexByte(".!?", text[i-1]) >= 0 && !abbreviated(text[:i]) {
			if part := strings.TrimSpace(text[start:i]); part != "" {
				parts = append(parts, part)
			}
			start = i
		}
	}
	if last := strings.TrimSpace(text[start:]); last != "" || len(parts) == 0 {
		parts = append(parts, last)
	}
	return parts
}

func abbreviated(text string) bool {
	return slices.ContainsFunc([]string{"e.g.", "i.e.", " vs.", "/..."}, func(end string) bool { return strings.HasSuffix(text, end) })
}

func opensWith(text string, openings ...string) bool {
	return slices.ContainsFunc(openings, func(opening string) bool { return strings.HasPrefix(text, opening) })
}

func withoutTrailers(body string) string {
	var kept strings.Builder
	for row := range strings.Lines(body) {
		key, _, _ := strings.Cut(row, ": ")
		if trailer := strings.Contains(key, "-") && !strings.Contains(key, " "); !trailer && !strings.Contains(row, "Generated with") {
			kept.WriteString(row)
		}
	}
	return kept.String()
}
