package rules

import (
	"slices"
	"strings"
	"unicode"

	"carryover/src/internal/memory"
)

const rememberVerb = "remember"

// askedToRemember finds a request to remember in a sentence, and returns what
// follows it. It is explicit with a colon, which nobody types by the way; the
// text is then empty if a list follows.
func askedToRemember(sentence string) (text string, explicit, ok bool) {
	before, after, found := cutVerb(strings.ReplaceAll(sentence, "**", ""))
	if !found {
		return "", false, false
	}
	before = strings.ReplaceAll(strings.ToLower(strings.TrimSpace(before)), "’", "'")
	if lead, rest, colon := strings.Cut(after, ":"); colon && announcesText(lead) {
		if end := strings.LastIndex(rest, ")"); end >= 0 && strings.HasSuffix(before, "(") {
			rest = rest[:end]
		}
		return strings.TrimSpace(rest), true, !recollects(before)
	}
	polite := slices.Contains([]string{"can you", "could you", "can you please", "could you please"}, before) && strings.HasPrefix(after, " that ")
	if !polite && !slices.Contains([]string{"", "always", "i want you to", "i need you to", "i'd like you to", "you should", "you must"}, before) {
		return "", false, false
	}
	if text = strings.TrimLeft(after, ", -–—"); polite {
		text = strings.TrimSuffix(text, "?")
	}
	if strings.HasSuffix(text, "?") || opensWith(strings.ToLower(text), "when ", "how ", "what ", "why ", "where ", "if ", "also ", "me ", "this", "it ", "the time ", "you ",
		"password ", "device ", "login ") { // the last are the labels of checkboxes
		return "", false, false
	}
	text = strings.TrimPrefix(strings.TrimPrefix(text, "that "), "to ")
	return text, false, len(strings.Fields(text)) >= 3 && !pastThing(text)
}

// cutVerb cuts a sentence around its first "remember", as a word of its own.
func cutVerb(sentence string) (before, after string, found bool) {
	for at := range max(0, len(sentence)-len(rememberVerb)) {
		if sentence[at]|0x20 != 'r' || !strings.EqualFold(sentence[at:at+len(rememberVerb)], rememberVerb) {
			continue
		}
		before, after = sentence[:at], sentence[at+len(rememberVerb):]
		if (at == 0 || sentence[at-1] == ' ' || sentence[at-1] == '(') && strings.IndexByte(" :,", after[0]) >= 0 {
			return before, after, true
		}
	}
	return "", "", false
}

// announcesText reports whether the words between "remember" and a colon only
// point ahead: "this for next time", "these rules".
func announcesText(lead string) bool {
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(lead)), func(word string) bool {
		return !slices.Contains([]string{"this", "that", "these", "the", "following", "rule", "rules", "things", "facts", "for", "later", "next", "time", "future",
			"sessions", "project", "repo", "please", "too", "also", "always", "going", "forward"}, strings.Trim(word, ","))
	})
}

// recollects reports whether the words before "remember" make it a report on
// someone's memory, or quote the word.
func recollects(before string) bool {
	last := before[strings.LastIndex(before, " ")+1:]
	return strings.HasSuffix(last, "n't") || strings.Count(before, "`")%2 == 1 || strings.Count(before, `"`)%2 == 1 ||
		slices.Contains([]string{"i", "we", "you", "they", "not", "cannot", "cant", "dont", "never", "even", "quite", "vaguely", "do", "trying", "say", "says", "type", "types", "with"}, last) &&
			!strings.HasSuffix(before, "can you") && !strings.HasSuffix(before, "could you") ||
		strings.HasSuffix(before, "trying to")
}

// pastThing recognises "bug we fixed yesterday", which recalls and states nothing.
func pastThing(text string) bool {
	w := strings.Fields(strings.ToLower(text))
	if w[0] == "the" && len(w) > 3 {
		w = w[1:]
	}
	return slices.Contains([]string{"we", "you", "i"}, w[1]) && !slices.Contains([]string{"yesterday", "today", "earlier", "here"}, w[0]) &&
		(strings.HasSuffix(w[2], "ed") && w[2] != "need" || slices.Contains([]string{"had", "did", "made", "saw", "found", "wrote", "were", "hit"}, w[2]))
}

// asksForWork reports whether a sentence after "remember: …" has moved on to the task.
func asksForWork(sentence string) bool {
	lower := strings.ToLower(sentence)
	return strings.HasSuffix(lower, "?") || opensWith(lower, "now ", "now, ", "then ", "next, ", "please ", "remember", "let's ", "can you ", "go ahead") ||
		KindOf(lower) == memory.Fact && opensWith(lower, "fix ", "implement ", "add ", "create ", "open ", "refactor ", "investigate ", "continue", "start ", "run the ", "write the ", "update the ", "look ")
}

// listItem takes the bullet or number off a row, and reports whether it had one.
func listItem(row string) (string, bool) {
	mark, rest, _ := strings.Cut(row, " ")
	number := strings.TrimRight(mark, ".)")
	if slices.Contains([]string{"-", "*", "•", "+"}, mark) || number != mark && number != "" && !strings.ContainsFunc(number, func(r rune) bool { return !unicode.IsDigit(r) }) {
		return strings.TrimSpace(rest), true
	}
	return row, false
}
