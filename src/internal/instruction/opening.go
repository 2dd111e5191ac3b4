package instruction

import (
	"slices"
	"strings"

	"carryover/src/internal/words"
)

// opening is how a request starts.
type opening struct {
	// skipped counts the words before its text, and verb those before its body.
	skipped, verb int
	// against marks a prohibition, insistent a "make sure", and forever an "always" or a "never".
	against, insistent, forever bool
	// polite marks "can you", after which a question mark asks nothing.
	polite bool
	// convention marks "we use" and "we don't use", which tell how things are done here.
	convention bool
	// subject counts the words before a "should" or "must".
	subject int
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
		o.convention = o.convention || opensWith(rest, "we use", "we don't use", "we do not use") > 0
		switch {
		case opensWith(rest, "we use") > 0:
			o.insistent = true
			o.verb++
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
			return o.before(all)
		}
		// "let's not" and "we should never" need their first words.
		if plain && !o.against && !o.insistent && opensWith(all[o.verb:], "not") == 0 && !isGerund(all[o.verb:]) {
			o.skipped = o.verb
		}
	}
	return o, false
}

// before completes an opening at its first other word, and reports whether a request follows.
func (o opening) before(all []word) (opening, bool) {
	rest := all[o.verb:]
	switch {
	case o.forever:
		return o, isVerb(rest) || mayBeVerb(rest[0].plain)
	case o.against || o.insistent && all[o.verb-1].plain != "only":
		return o, true
	case o.polite:
		return o, !in(" that the this it we i you ", rest[0].plain)
	}
	modal := slices.IndexFunc(rest[:min(len(rest), 5)], func(w word) bool { return in(" should must shouldn't ", w.plain) })
	if modal < 1 || modal+2 >= len(rest) || slices.ContainsFunc(rest[:modal], word.endsPhrase) {
		return o, isVerb(rest)
	}
	// "tests should never sleep" is a rule. "the button should be blue" is a task.
	subject := rest[:modal]
	o.subject = modal
	o.insistent = true
	o.forever = in(" always never ", rest[modal+1].plain)
	o.against = rest[modal].plain == "shouldn't" || in(" not never ", rest[modal+1].plain)
	o.verb += modal + 1
	if in(" always never not ", rest[modal+1].plain) {
		o.verb++
	}
	return o, isGeneric(subject) || len(actionsIn(subject)) > 0 || subject[0].plain == "it" && len(actionsIn(rest)) > 0
}

// mayBeVerb reports whether a word that no list has could be a command.
func mayBeVerb(plain string) bool {
	inflected := strings.HasSuffix(plain, "ed") || strings.HasSuffix(plain, "ing") ||
		strings.HasSuffix(plain, "s") && !strings.HasSuffix(plain, "ss")
	return !inflected && !words.Stop(plain) &&
		!in(" got saw heard ran went came made said thought knew did found mind good been seen ", plain)
}

// isGeneric reports whether words name a whole kind of thing: "commit messages", "every handler".
func isGeneric(subject []word) bool {
	plural := strings.HasSuffix(subject[len(subject)-1].plain, "s")
	return in(" all every ", subject[0].plain) && !holds(subject, "the", "these") || plural && !words.Stop(subject[0].plain)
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
	if all[0].plain == "not" {
		return before.polite // "let's not", but no bare "not that one"
	}
	switch last.plain {
	case "no":
		_, request := open(rest)
		return !request && !words.Stop(rest[0].plain) && len(rest) <= 8 && !holds(rest, "is", "are", "was", "found") &&
			!in(" idea problem worries luck change longer ", rest[0].plain)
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
