package main

import (
	"regexp"
	"strings"
)

// moment is when Claude is told something.
type moment string

const (
	atStart    moment = "start"
	atSubagent moment = "subagent"
	// atCatchUp is a prompt, for the lines that only bring its window up to date.
	atCatchUp moment = "catch-up"
	atPrompt  moment = "prompt"
	atFile    moment = "file"
	atCommand moment = "command"
	atError   moment = "error"
)

// cues are the moments at which a line is called up by its cause.
var cues = []moment{atPrompt, atFile, atCommand, atError}

// role is what a line's heading makes of it.
type role string

const (
	entry       role = "entry"
	lastSession role = "record of a session"
	withdrawal  role = "no longer holds"
)

// told is one line of an injected block. Its text has no tag.
type told struct {
	Session string `json:"session"`
	Date    string `json:"date"`
	Moment  moment `json:"moment"`
	Cause   string `json:"cause,omitempty"`
	Role    role   `json:"role"`
	Text    string `json:"text"`
}

var (
	tag        = regexp.MustCompile(`(?m) *\(([^()\n]*, )?(id \w+|\w+ ago|just now)\)$`)
	closingTag = regexp.MustCompile(`(?m)^</[\w-]+>$`)
)

// parseTold reads what one hook injected. Blocks end in a closing tag or, if there is none, in an empty line.
func parseTold(injected string, at moment) []told {
	injected = tag.ReplaceAllString(injected, "")
	injected = strings.ReplaceAll(injected, "\n  ", " / ")
	blocks := closingTag.Split(injected, -1)
	if len(blocks) == 1 {
		blocks = strings.Split(injected, "\n\n")
	}
	var lines []told
	for _, block := range blocks {
		next := told{Moment: at, Role: entry}
		for line := range strings.Lines(block) {
			text, isItem := strings.CutPrefix(strings.TrimSpace(line), "- ")
			if isItem {
				next.Text = text
				lines = append(lines, next)
			} else if text != "" {
				next.comeUnder(strings.ToLower(text))
			}
		}
	}
	return lines
}

// comeUnder applies a heading. A role lasts until the next heading, and catching up until the block's end.
func (t *told) comeUnder(heading string) {
	switch {
	case strings.HasPrefix(strings.TrimLeft(heading, "# "), "last session"), strings.HasPrefix(heading, "this session"):
		t.Role = lastSession
	case strings.Contains(heading, "no longer"):
		t.Role = withdrawal
	default:
		t.Role = entry
	}
	if t.Moment == atPrompt && (t.Role == withdrawal || strings.Contains(heading, "briefing")) {
		t.Moment = atCatchUp
	}
}

// clip puts text on one line of at most limit characters.
func clip(text string, limit int) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) <= limit {
		return string(runes)
	}
	return string(runes[:limit-1]) + "…"
}
