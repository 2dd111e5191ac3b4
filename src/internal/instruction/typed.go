package instruction

import (
	"strings"
	"unicode"
)

const (
	// longPrompt is the length from which a prompt is taken to hold a pasted
	// document, so that only its first and last paragraphs are the user's own.
	longPrompt = 1500
	// longLine is the length from which a line was not typed by hand.
	longLine = 700
)

func typedLines(prompt string) []string {
	prompt = strings.TrimSpace(strings.ReplaceAll(prompt, "\r\n", "\n"))
	lastParagraph := strings.LastIndex(prompt, "\n\n")
	var typed []string
	var fenced, pasted, document bool
	offset, paragraph := 0, 0
	for line := range strings.Lines(prompt) {
		offset += len(line)
		text := strings.TrimSpace(line)
		inMiddle := len(prompt) > longPrompt && paragraph > 0 && offset <= lastParagraph+1
		switch {
		case strings.HasPrefix(text, "```"):
			fenced = !fenced
			pasted = false
		case text == "":
			pasted = false
			paragraph++
		case fenced || inMiddle || document:
		case isHeading(text):
			document = true
		case pasted || isOutput(line):
			pasted = true
		default:
			typed = append(typed, withoutBullet(text))
			pasted = introducesPaste(text)
		}
	}
	return typed
}

func isHeading(line string) bool {
	return strings.HasPrefix(line, "#") && strings.HasPrefix(strings.TrimLeft(line, "#"), " ")
}

// introducesPaste recognises "I get this error:" and "the reviewer says:".
func introducesPaste(line string) bool {
	const reported = " says said wrote error errors output log logs warning message comment feedback get getting got see seeing this " +
		"fails failed "
	all := split(line)
	return strings.HasSuffix(line, ":") && len(all) > 0 && in(reported, all[len(all)-1].plain)
}

// isOutput reports whether a program printed a line. The rest of its paragraph is output too.
func isOutput(line string) bool {
	const labels = " error err fatal warning warn hint note info debug trace traceback panic fail failed exception remote usage at "
	text := strings.TrimSpace(line)
	indented := strings.HasPrefix(line, "\t") || strings.HasPrefix(line, "    ")
	if len(text) > longLine || indented && withoutBullet(text) == text || strings.ContainsRune(">$[{<|❯⏺⎿│✗✖×", []rune(text)[0]) {
		return true
	}
	fields := strings.Fields(text)
	label, labelled := strings.CutSuffix(fields[0], ":")
	lower := strings.ToLower(label)
	// "debug: it hangs" and "note: use tabs" are typed too.
	if labelled && (in(labels, lower) && lower != "debug" && lower != "note" || strings.HasSuffix(lower, "error")) {
		return true
	}
	for _, field := range fields[:min(len(fields), 2)] {
		shouted := field == strings.ToUpper(field) && in(labels, strings.ToLower(strings.Trim(field, "!:")))
		place := strings.Count(field, ":") >= 2 && strings.ContainsFunc(field, unicode.IsDigit) && !strings.Contains(field, "://")
		if shouted || place {
			return true
		}
	}
	return fields[0] == "npm" && len(fields) > 1 && in(labels+"notice ", fields[1])
}

func withoutBullet(line string) string {
	marker, rest, _ := strings.Cut(line, " ")
	numbered := len(marker) <= 3 && strings.ContainsAny(marker[len(marker)-1:], ".)") && !in(" no. ok. ", strings.ToLower(marker))
	if rest != "" && (numbered || marker == "-" || marker == "*" || marker == "•") {
		return strings.TrimSpace(rest)
	}
	return line
}

// sentences splits a line after each full stop, question mark and exclamation mark.
func sentences(line string) []string {
	var all []string
	start, quoted := 0, false
	for i := 0; i < len(line); i++ {
		if line[i] == '`' {
			quoted = !quoted
		}
		ends := !quoted && strings.IndexByte(".?!", line[i]) >= 0 && i+1 < len(line) && line[i+1] == ' '
		if ends && !strings.HasSuffix(line[:i], "e.g") && !strings.HasSuffix(line[:i], "i.e") && !strings.HasSuffix(line[:i], " vs") {
			all = append(all, strings.TrimSpace(line[start:i+1]))
			start = i + 1
		}
	}
	rest := strings.TrimSpace(line[start:])
	if rest != "" {
		all = append(all, rest)
	}
	return all
}
