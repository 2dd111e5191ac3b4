package rules

import (
	"slices"
	"strings"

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
	lead, rest, hasColon := strings.Cut(after, ":")
	if !hasColon || !announcesText(lead) {
		text, ok = askedInPassing(before, after)
		return text, false, ok
	}
	closing := strings.LastIndex(rest, ")")
	if closing >= 0 && strings.HasSuffix(before, "(") {
		rest = rest[:closing]
	}
	return strings.TrimSpace(rest), true, !recollects(before)
}

// askedInPassing judges the words around a "remember" that has no colon.
func askedInPassing(before, after string) (text string, ok bool) {
	polite := isOneOf(before, "can you", "could you", "can you please", "could you please") && strings.HasPrefix(after, " that ")
	direct := isOneOf(before, "", "always", "i want you to", "i need you to", "i'd like you to", "you should", "you must")
	if !polite && !direct {
		return "", false
	}
	text = strings.TrimLeft(after, ", -–—")
	if polite {
		text = strings.TrimSuffix(text, "?")
	}
	lower := strings.ToLower(text)
	asks := strings.HasSuffix(text, "?") || opensWith(lower, "when ", "how ", "what ", "why ", "where ", "if ")
	pointsBack := opensWith(lower, "also ", "this", "it ", "the time ", "you ")
	labelsCheckbox := opensWith(lower, "me ", "password ", "device ", "login ")
	if asks || pointsBack || labelsCheckbox {
		return "", false
	}
	text = strings.TrimPrefix(strings.TrimPrefix(text, "that "), "to ")
	return text, len(strings.Fields(text)) >= 3 && !pastThing(text)
}

// cutVerb cuts a sentence around its first "remember", as a word of its own.
func cutVerb(sentence string) (before, after string, found bool) {
	for at := range max(0, len(sentence)-len(rememberVerb)) {
		end := at + len(rememberVerb)
		startsWord := at == 0 || sentence[at-1] == ' ' || sentence[at-1] == '('
		if startsWord && strings.IndexByte(" :,", sentence[end]) >= 0 && strings.EqualFold(sentence[at:end], rememberVerb) {
			return sentence[:at], sentence[end:], true
		}
	}
	return "", "", false
}

// announcesText reports whether the words between "remember" and a colon only
// point ahead: "this for next time", "these rules".
func announcesText(lead string) bool {
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(lead)), func(word string) bool {
		return !isOneOf(strings.Trim(word, ","), "this", "that", "these", "the", "following", "rule", "rules", "things", "facts",
			"for", "later", "next", "time", "future", "sessions", "project", "repo", "please", "too", "also", "always", "going", "forward")
	})
}

// recollects reports whether the words before "remember" make it a report on
// someone's memory, or quote the word.
func recollects(before string) bool {
	if strings.Count(before, "`")%2 == 1 || strings.Count(before, `"`)%2 == 1 {
		return true
	}
	if strings.HasSuffix(before, "can you") || strings.HasSuffix(before, "could you") {
		return false
	}
	last := before[strings.LastIndex(before, " ")+1:]
	return strings.HasSuffix(last, "n't") || strings.HasSuffix(before, "trying to") ||
		isOneOf(last, "i", "we", "you", "they", "not", "cannot", "cant", "dont", "never", "even", "quite", "vaguely", "do",
			"trying", "say", "says", "type", "types", "with")
}

// pastThing recognises "bug we fixed yesterday", which recalls and states nothing. The text has at least three words.
func pastThing(text string) bool {
	fields := strings.Fields(strings.ToLower(text))
	if fields[0] == "the" && len(fields) > 3 {
		fields = fields[1:]
	}
	thing, subject, verb := fields[0], fields[1], fields[2]
	past := strings.HasSuffix(verb, "ed") && verb != "need" || isOneOf(verb, "had", "did", "made", "saw", "found", "wrote", "were", "hit")
	return past && isOneOf(subject, "we", "you", "i") && !isOneOf(thing, "yesterday", "today", "earlier", "here")
}

// asksForWork reports whether a sentence after "remember: …" has moved on to the task.
func asksForWork(sentence string) bool {
	lower := strings.ToLower(sentence)
	movesOn := opensWith(lower, "now ", "now, ", "then ", "next, ", "please ", "remember", "let's ", "can you ", "go ahead")
	orders := opensWith(lower, "fix ", "implement ", "add ", "create ", "open ", "refactor ", "investigate ", "continue", "start ",
		"run the ", "write the ", "update the ", "look ")
	return strings.HasSuffix(lower, "?") || movesOn || orders && KindOf(lower) == memory.Fact
}

// listItem takes the bullet or number off a row, and reports whether it had one.
func listItem(row string) (string, bool) {
	mark, rest, _ := strings.Cut(row, " ")
	number := strings.TrimRight(mark, ".)")
	numbered := number != mark && number != "" && strings.Trim(number, "0123456789") == ""
	if numbered || isOneOf(mark, "-", "*", "•", "+") {
		return strings.TrimSpace(rest), true
	}
	return row, false
}

func isOneOf(text string, choices ...string) bool { return slices.Contains(choices, text) }
