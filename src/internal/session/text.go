package session

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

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

// Line puts a text on one line of at most limit characters.
func Line(text string, limit int) string {
	text = strings.ReplaceAll(memory.Printable(memory.Clip(text, 8*limit)), " \\\n", " ") // a line that is continued
	var line strings.Builder
	line.Grow(min(len(text), 2*limit))
	characters := 0
	for word := range strings.FieldsSeq(text) {
		if characters > limit+1 {
			break
		}
		if !ruling(word) {
			line.WriteString(word)
			line.WriteByte(' ')
			characters += utf8.RuneCountInString(word) + 1
		}
	}
	return memory.Clip(strings.TrimSuffix(line.String(), " "), limit)
}

// Shorten puts a text on one line and takes out its middle, since both how it starts and how it ends matter.
func Shorten(text string, limit int) string {
	text = memory.OneLine(text)
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	characters := []rune(text)
	end := limit / 3
	return memory.Clip(text, limit-end) + " " + string(characters[len(characters)-end:])
}

// ruling reports whether a word only draws a line.
func ruling(word string) bool {
	return len(word) > 5 && strings.Trim(word, "_-=*─━") == ""
}

// prose runs the start of a Markdown text together, for reading on one line.
func prose(markdown string) string {
	var text strings.Builder
	text.Grow(min(len(markdown), 4*memory.MaxOutcome) + 1)
	fenced := false
	for row := range strings.Lines(markdown) {
		row = strings.TrimSpace(row)
		switch {
		case strings.HasPrefix(row, "```"):
			fenced = !fenced
		case strings.Trim(row, "-=|:*_ ") == "":
		case fenced && len(row) > 100:
		case !fenced && heading(row) != "":
			text.WriteString(heading(row) + ": ")
		default:
			text.WriteString(row + " ")
		}
		if text.Len() > 4*memory.MaxOutcome {
			break
		}
	}
	return text.String()
}

// heading is the text of a row that is a Markdown heading, and "" for any other, such as "#12 is fixed".
func heading(row string) string {
	marks, text, _ := strings.Cut(row, " ")
	if marks == "" || strings.Trim(marks, "#") != "" {
		return ""
	}
	return strings.TrimRight(strings.TrimSpace(text), ":")
}

// Sentences splits at line ends, and after a full stop that a space follows.
// It returns at least one element.
func Sentences(text string) []string {
	var parts []string
	start := 0
	for i := 0; i < len(text); i++ {
		if text[i] == '\n' || text[i] == ' ' && i > 0 && strings.IndexByte(".!?", text[i-1]) >= 0 && !abbreviated(text[:i]) {
			part := strings.TrimSpace(text[start:i])
			if part != "" {
				parts = append(parts, part)
			}
			start = i
		}
	}
	last := strings.TrimSpace(text[start:])
	if last != "" || len(parts) == 0 {
		parts = append(parts, last)
	}
	return parts
}

func abbreviated(text string) bool {
	return slices.ContainsFunc([]string{"e.g.", "i.e.", " vs.", "/..."}, func(end string) bool { return strings.HasSuffix(text, end) })
}

// hasAny reports whether text has any of the phrases, as whole words.
func hasAny(text string, phrases ...string) bool {
	text = " " + strings.Map(func(r rune) rune {
		switch r {
		case '’':
			return '\''
		case ',', ';', ':', '!', '(', ')', '*', '\n':
			return ' '
		}
		return unicode.ToLower(r)
	}, strings.TrimRight(text, ".")) + " "
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, " "+phrase+" ") })
}
