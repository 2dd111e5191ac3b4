package instruction

import (
	"slices"
	"strings"
	"unicode"

	"carryover/src/internal/words"
)

// clause is one request of a sentence.
type clause struct {
	text string
	// words are all of it, and body those from its verb on.
	words, body []word
	// continues is the step of work of the clause before it, if it only says how that is to be done.
	continues string
	// condition is what stands before it, such as "when you open a PR".
	condition []word
	opening
}

// clauses finds the requests in a sentence. What follows one and is no request stays part of it.
func clauses(sentence string) []clause {
	all := split(sentence)
	var found []clause
	var starts []int
	for i := 0; i < len(all); i++ {
		o, request := opening{}, false
		if mayStart(all, i) {
			o, request = open(all[i:])
		}
		if !request || len(found) > 0 && continuesList(found[len(found)-1], all, i) {
			continue
		}
		found = append(found, clause{opening: o})
		starts = append(starts, i)
		i += o.verb
	}
	if len(found) == 0 && isForeign(all) && !strings.ContainsAny(sentence, "?？:") {
		return []clause{{text: strings.TrimRight(sentence, ".!。"), words: all, body: all, opening: opening{foreign: true}}}
	}
	starts = append(starts, len(all))
	for i := range found {
		found[i].fill(sentence, all[starts[i]:starts[i+1]])
		if i > 0 && in(mannerVerbs, found[i].body[0].plain) && len(found[i-1].actions()) > 0 {
			found[i].continues = found[i-1].actions()[0]
		}
	}
	if len(found) > 0 && starts[0] > 0 {
		found[0].addCondition(sentence, all[:starts[0]])
	}
	isTrailing := func(r rune) bool { return !unicode.IsPunct(r) && !unicode.IsLetter(r) }
	asks := strings.HasSuffix(strings.TrimRightFunc(sentence, isTrailing), "?")
	if asks && len(found) > 0 && !found[0].polite && (starts[0] > 0 || found[0].against) {
		return nil
	}
	return found
}

// mayStart reports whether a new clause can start at word i.
func mayStart(all []word, i int) bool {
	if i == 0 || all[i-1].endsPhrase() || opensWith(all[i:], "i'd like", "let's", "we always", "we never") > 0 {
		return true
	}
	if all[i].plain == "please" && i+1 < len(all) && in(verbs, all[i+1].plain) {
		return true
	}
	if opensWith(all[max(0, i-3):i], "from now on") > 0 || opensWith(all[max(0, i-2):i], "going forward", "next time", "in future") > 0 {
		return true
	}
	return in(" and then but ", all[i].plain) || opensWith(all[:i], scopes[:]...) == i
}

// continuesList keeps "don't commit and push" and "always lint and test" in one piece.
func continuesList(previous clause, all []word, i int) bool {
	bare := i+1 < len(all) && in(verbs, all[i+1].plain)
	return all[i].plain == "and" && bare && (previous.against || previous.forever) && !all[i-1].endsPhrase()
}

func (c *clause) fill(sentence string, all []word) {
	// What follows a pause and opens with "I" is an aside, and no part of the request.
	for i := c.verb + 2; i < len(all); i++ {
		if all[i-1].endsPhrase() && in(" i i'm i'll i've we we'll also ", all[i].plain) {
			all = all[:i]
		}
	}
	for len(all) > c.verb+1 && trails(all[len(all)-1]) {
		all = all[:len(all)-1]
	}
	c.words = all
	c.body = all[c.verb:]
	c.text = strings.TrimRight(sentence[all[c.skipped].start:all[len(all)-1].end], " .,;:!?")
	if strings.Count(c.text, ")") > strings.Count(c.text, "(") {
		c.text = strings.TrimSuffix(c.text, ")")
	}
}

// trails reports whether a word at a clause's end adds nothing.
func trails(w word) bool {
	return w.plain == "" || in(" please pls thanks thx ok okay yeah and then ", w.plain)
}

// addCondition joins what stands before a request to it, if that says when the request applies.
func (c *clause) addCondition(sentence string, before []word) {
	for len(before) > 0 && (before[0].plain == "" || in(smallTalk, before[0].plain) && opensWith(before, "next time") == 0) {
		before = before[1:]
	}
	const conditions = " when whenever before after if for in every each from going next once "
	if len(before) == 0 || !in(conditions, before[0].plain) {
		return
	}
	c.condition = before
	c.text = sentence[before[0].start:c.words[c.skipped].start] + c.text
	c.words = slices.Concat(before, c.words)
}

// isForeign reports whether a short sentence has no common English word.
func isForeign(all []word) bool {
	english := 0
	for _, w := range all {
		if w.isCode() {
			return false
		}
		if words.Stop(w.plain) && w.plain[0] < unicode.MaxASCII || in(verbs, w.plain) ||
			len(w.plain) > 1 && !words.Distinctive(words.Stem(w.plain)) {
			english++
		}
	}
	unspaced := len(all) == 1 && len(all[0].plain) > 12 && all[0].plain[0] > unicode.MaxASCII
	return unspaced || len(all) >= 3 && len(all) <= 12 && english*5 < len(all)
}
