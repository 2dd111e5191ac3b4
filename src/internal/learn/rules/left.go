package rules

import (
	"slices"
	"strings"

	"carryover/src/internal/words"
)

// This file finds open work in what is said. It is kept only in the session's
// summary, so it is offered for as long as that session is the last.

// maxLeft bounds the open work of one reply, and what the user has put off.
const maxLeft = 3

// leftInReply lists what a reply says is still to be done: the items under a heading such as "Next steps".
func leftInReply(reply string) (left []string) {
	listing, fenced := false, false
	for row := range strings.Lines(strings.ReplaceAll(reply, "**", "")) {
		if strings.HasPrefix(strings.TrimSpace(row), "```") {
			fenced = !fenced
		}
		if fenced || strings.TrimSpace(row) == "" || listing && opensWith(row, "  ", "\t") {
			continue
		}
		item, marked := listItem(strings.TrimSpace(row))
		if listing && marked {
			left = append(left, item)
			continue
		}
		listing = false
		for _, sentence := range Sentences(item) {
			label, rest, _ := strings.Cut(strings.TrimLeft(sentence, "# "), ":")
			switch {
			case headsOpenWork(label) && strings.TrimSpace(rest) == "":
				listing = true
			case headsOpenWork(label):
				left = append(left, strings.TrimSpace(rest))
			case hasAny(sentence, "still needs to be", "still need to be", "remains to be", "remain to be", "is still to do",
				"for a follow-up", "for the next session", "not yet implemented") && !strings.HasPrefix(sentence, "|"):
				left = append(left, sentence)
			}
		}
	}
	left = slices.DeleteFunc(left, func(item string) bool { return !standsAlone(item) })
	return left[:min(len(left), maxLeft)]
}

func headsOpenWork(label string) bool {
	if len(label) > 40 {
		return false
	}
	switch strings.TrimPrefix(strings.ToLower(strings.TrimSpace(label)), "the ") {
	case "next step", "next steps", "next up", "what's next", "remaining", "remaining work", "remaining tasks", "remaining steps",
		"what's left", "what remains", "still to do", "left to do", "still open", "todo", "to do", "not done", "not done yet",
		"not yet done", "follow-up", "follow-ups", "follow-up work", "deferred", "left for later", "open items", "outstanding":
		return true
	}
	return false
}

// putOff lists the sentences in which the user leaves something for another time.
func putOff(typed string) (left []string) {
	if len(typed) > 2*shortPrompt {
		return nil
	}
	for _, sentence := range Sentences(typed) {
		// Without somebody who will do it or leave it, "later" and "tomorrow" are as often part of what is being built.
		defers := hasAny(sentence, "we'll", "i'll", "we will", "i will", "we can", "leave", "defer", "postpone", "park", "let's do")
		later := hasAny(sentence, "for later", "until later", "tomorrow", "next session", "another session", "in a follow-up",
			"in a separate pr", "in another pr") || strings.HasSuffix(strings.TrimRight(sentence, ".!"), " later")
		if defers && later && standsAlone(sentence) && !hasAny(sentence, "it", "this", "that", "them", "those", "these") {
			left = append(left, withoutLead(sentence))
		}
	}
	return left
}

// standsAlone reports whether a piece of open work can be understood without the text around it.
func standsAlone(item string) bool {
	if len(item) > MaxLine || strings.HasSuffix(item, "?") || strings.HasSuffix(item, ":") {
		return false
	}
	return len(words.Terms(item)) >= 3 && !opensWith(strings.ToLower(item), "none", "nothing", "no ", "[x]", "✅", "~~")
}

// addLeft brings the open work up to date with a turn. What a reply listed lapses with the next turn that does any work.
func (s *Session) addLeft(t *Turn) {
	if t.withheld {
		return
	}
	if len(t.left) > 0 || len(t.changed) > 0 {
		s.Left = slices.DeleteFunc(s.Left, func(task Task) bool { return task.Key == saidByAgent })
	}
	for _, text := range t.putOff {
		s.Left = append(s.Left, Task{Text: text, Turn: t.ID})
	}
	for _, text := range t.left {
		s.Left = append(s.Left, Task{Key: saidByAgent, Text: text, Turn: t.ID})
	}
	s.Left = s.Left[max(0, len(s.Left)-2*maxLeft):]
}

// saidByAgent is the key of open work that a reply named.
const saidByAgent = "agent"

// LeftOpen lists what the session's last replies, or its user, left for later.
func (s *Session) LeftOpen() (left []string) {
	for _, task := range s.Left {
		left = append(left, strings.TrimSuffix(task.Text, "."))
	}
	return left
}
