package instruction

import (
	"slices"
	"strings"
	"unicode"

	"carryover/src/internal/action"
	"carryover/src/internal/words"
)

// word is one word of a sentence.
type word struct {
	// typed is the word as it stands, and plain is it in lower case without the punctuation around it.
	typed, plain string
	// start and end are its place in the sentence.
	start, end int
}

// endsPhrase reports whether a pause follows the word.
func (w word) endsPhrase() bool {
	return w.plain == "" || strings.ContainsAny(w.typed[len(w.typed)-1:], ",;:")
}

// isCode reports whether a word is a path, an identifier, an address or a number.
func (w word) isCode() bool {
	camel := len(w.typed) > 2 && strings.ContainsFunc(w.typed[1:], unicode.IsUpper) && strings.ContainsFunc(w.typed[1:], unicode.IsLower)
	constant := len(w.plain) > 5 && w.typed == strings.ToUpper(w.typed) && w.typed != strings.ToLower(w.typed)
	return constant || camel && !strings.HasSuffix(w.plain, "rs") || strings.ContainsAny(w.plain, "/._#@0123456789")
}

func split(sentence string) []word {
	var all []word
	offset := 0
	for field := range strings.FieldsSeq(sentence) {
		start := offset + strings.Index(sentence[offset:], field)
		offset = start + len(field)
		// "Project:Troy" is two words.
		if label, value, found := strings.Cut(field, ":"); found && isWord(label) && value != "" && unicode.IsUpper([]rune(value)[0]) {
			all = append(all, newWord(label, start))
			start, field = start+len(label)+1, value
		}
		all = append(all, newWord(field, start))
	}
	return all
}

func isWord(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}

func newWord(typed string, start int) word {
	plain := strings.TrimFunc(typed, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '#' })
	plain = strings.ToLower(strings.ReplaceAll(plain, "’", "'"))
	return word{typed: typed, plain: plain, start: start, end: start + len(typed)}
}

// opensWith is the number of words in the first of the phrases that the words start with, or 0.
func opensWith(all []word, phrases ...string) int {
	for _, phrase := range phrases {
		length := 0
		for want := range strings.SplitSeq(phrase, " ") {
			if length == len(all) || all[length].plain != want {
				length = 0
				break
			}
			length++
		}
		if length > 0 {
			return length
		}
	}
	return 0
}

func holds(all []word, phrases ...string) bool {
	for i := range all {
		if opensWith(all[i:], phrases...) > 0 {
			return true
		}
	}
	return false
}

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

// opening is how a request starts.
type opening struct {
	// skipped counts the words before its text, and verb those before its body.
	skipped, verb int
	// against marks a prohibition, insistent a "make sure", and forever an "always" or a "never".
	against, insistent, forever bool
	// polite marks "can you", after which a question mark asks nothing.
	polite bool
	// foreign marks a clause that is not English, of which nothing more is known.
	foreign bool
}

// open reads the start of a request, and reports whether the words are one.
func open(all []word) (opening, bool) {
	var o opening
	for o.verb < len(all) {
		rest := all[o.verb:]
		request := opensWith(rest, requestLeads[:]...)
		insistent := opensWith(rest, insistentLeads[:]...)
		negation := opensWith(rest, negations[:]...)
		plain := o.skipped == o.verb
		switch {
		case insistent > 0:
			o.insistent = true
			o.forever = o.forever || holds(rest[:insistent], "always")
			o.verb += insistent
		case negation > 0 && negates(rest, negation, o):
			o.against = true
			o.forever = o.forever || holds(rest[:negation], "never", "ever")
			o.verb += negation
		case request > 0:
			o.polite = true
			o.verb += request
		case opensWith(rest, "i think") > 0:
			o.verb += 2
		case o.verb == 0 && labelLength(rest) > 0:
			o.verb = labelLength(rest)
		case rest[0].plain == "" || in(smallTalk, rest[0].plain) && opensWith(rest, "wait for", "wait until") == 0:
			o.verb++
		default:
			return o, o.polite || isVerb(rest) || o.against && !o.forever || o.insistent && !o.forever && all[o.verb-1].plain != "only"
		}
		// "let's not" and "we should never" need their first words.
		if plain && !o.against && !o.insistent && opensWith(all[o.verb:], "not") == 0 && !isGerund(all[o.verb:]) {
			o.skipped = o.verb
		}
	}
	return o, false
}

// labelLength counts the words of a slash command, or of a label such as "follow up:", that words start with.
func labelLength(all []word) int {
	if strings.HasPrefix(all[0].typed, "/") && strings.Count(strings.TrimLeft(all[0].typed, "/"), "/") == 0 {
		return 1
	}
	return 1 + slices.IndexFunc(all[:min(len(all), 2)], func(w word) bool { return strings.HasSuffix(w.typed, ":") })
}

// negates tells "no emojis" from "no, use tabs", and "stop adding" from "stop the server".
func negates(all []word, length int, before opening) bool {
	last, rest := all[length-1], all[length:]
	if len(rest) == 0 || last.endsPhrase() {
		return false
	}
	switch last.plain {
	case "no":
		_, request := open(rest)
		return !request && !words.Stop(rest[0].plain) && len(rest) <= 5 && !in(" idea problem worries luck change longer ", rest[0].plain)
	case "not":
		return before.polite
	case "stop":
		return isGerund(rest)
	case "don't", "dont", "never":
		return isVerb(rest) || length == 1 && !in(" know think see understand mind you we i ", rest[0].plain)
	}
	return true
}

func isGerund(all []word) bool { return len(all) > 0 && strings.HasSuffix(all[0].plain, "ing") }

// isVerb reports whether words start with a command, and not with a noun of the same spelling, as "build is failing" does.
func isVerb(all []word) bool {
	step, _ := actionAt(all, 0)
	clipped := step != "" && len(all) <= 4 // "tests first"
	if !in(verbs, all[0].plain) && !clipped {
		return false
	}
	const statement = " is are was were has have fails failed failing broke works worked looks seems still isn't doesn't didn't "
	for i, next := range all[1:min(len(all), 3)] {
		if in(statement, next.plain) && (i == 0 || !words.Stop(all[1].plain)) {
			return false
		}
	}
	return all[0].plain != "do" || len(all) > 1 && !in(" we you i they these those ", all[1].plain)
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
	if len(found) == 0 && isForeign(all) && !strings.ContainsAny(sentence, "?？") {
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
	asks := strings.HasSuffix(strings.TrimRightFunc(sentence, func(r rune) bool { return !unicode.IsPunct(r) && !unicode.IsLetter(r) }), "?")
	if asks && len(found) > 0 && !found[0].polite && (starts[0] > 0 || found[0].against) {
		return nil
	}
	return found
}

// mayStart reports whether a new clause can start at word i.
func mayStart(all []word, i int) bool {
	if i == 0 || all[i-1].endsPhrase() || opensWith(all[i:], "i'd like", "let's") > 0 {
		return true
	}
	if all[i].plain == "please" && i+1 < len(all) && in(verbs, all[i+1].plain) {
		return true
	}
	if opensWith(all[max(0, i-3):i], "from now on") > 0 || opensWith(all[max(0, i-2):i], "going forward", "next time", "in future") > 0 {
		return true
	}
	return in(" and then but ", all[i].plain)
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
		if words.Stop(w.plain) && w.plain[0] < unicode.MaxASCII || in(verbs, w.plain) || words.Everyday(words.Stem(w.plain)) {
			english++
		}
	}
	unspaced := len(all) == 1 && len(all[0].plain) > 12 && all[0].plain[0] > unicode.MaxASCII
	return unspaced || len(all) >= 3 && len(all) <= 12 && english*5 < len(all)
}

// actionAt names the action whose words start at word i.
func actionAt(all []word, i int) (name string, length int) {
	pair := []string{all[i].plain}
	if i+1 < len(all) && !all[i].endsPhrase() {
		pair = append(pair, all[i+1].plain)
	}
	return action.At(pair)
}

// actionsIn names the actions that words mention, in their order.
func actionsIn(all []word) []string {
	var names []string
	for i := 0; i < len(all); i++ {
		name, length := actionAt(all, i)
		if name != "" {
			names = unite(names, []string{name})
			i += length - 1
		}
	}
	return names
}

// actions names the steps of work that a clause is about. "the commit" and "this
// branch" only say which thing is meant, unless the clause makes a rule of them.
func (c clause) actions() []string {
	names := actionsIn(c.condition)
	ruling := c.against || c.insistent || in(mannerVerbs, c.body[0].plain)
	for i := 0; i < len(c.body); i++ {
		if in(" that which because so about since where ", c.body[i].plain) && i > 1 {
			break
		}
		name, length := actionAt(c.body, i)
		made := in(makingVerbs, c.body[0].plain) && !slices.ContainsFunc(c.body[:i], isPreposition)
		ordered := slices.ContainsFunc(c.body[:i], func(w word) bool { return in(" before after each every ", w.plain) })
		within := (name == action.Plan || name == action.Debug) && opensWith(c.body[max(0, i-2):], "in the", "to the", "at the") > 0
		if name != "" && !within && (i == 0 || ruling || made || ordered || !needsVerb(name)) {
			names = unite(names, []string{name})
		}
		i += max(0, length-1)
	}
	if c.continues == action.Review || c.continues != "" && len(names) == 0 {
		names = unite(names, []string{c.continues})
	}
	if slices.Contains(names, action.Review) {
		return unite([]string{action.Review}, slices.DeleteFunc(names, func(name string) bool { return name == action.PR }))
	}
	return names
}

func isPreposition(w word) bool { return in(" about at by for from in into of on to with ", w.plain) }

// countSubjects counts the words that could tell one piece of work from another.
func countSubjects(all []word) int {
	count := 0
	for i := 0; i < len(all); i++ {
		name, length := actionAt(all, i)
		if name == "" && isContent(all[i]) && !in(verbs, all[i].plain) && !in(smallTalk, all[i].plain) {
			count++
		}
		i += max(0, length-1)
	}
	return count
}

// isContent reports whether a word says more than any request would.
func isContent(w word) bool {
	base, _, _ := strings.Cut(w.plain, "'")
	if words.Stop(base) || in(filler, base) || in(workflowWords, base) || in(pointers, base) {
		return false
	}
	return strings.ContainsFunc(base, unicode.IsLetter) && !words.Everyday(words.Stem(base))
}
