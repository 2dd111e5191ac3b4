package distill

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/transcript"
	"carryover/src/internal/words"
)

const (
	// shortPrompt is the length up to which a prompt is taken to be typed
	// rather than pasted, so that its looser phrases can be trusted.
	shortPrompt = 300
	maxSaid     = 10
)

// Statement is something that the user settled in their own words.
type Statement struct {
	Kind   memory.Kind
	Source memory.Source
	Text   string
	Quote  string
	Files  []string
}

// Statements finds what a redacted prompt asks to have remembered or decides,
// and reports whether the prompt says nothing else.
func Statements(prompt string) (said []Statement, only bool) {
	only = true
	fenced, listed := false, false
	for row := range strings.Lines(prompt) {
		row = strings.TrimSpace(row)
		if strings.HasPrefix(row, "```") {
			fenced = !fenced
		}
		if row == "" {
			listed = false
			continue
		}
		if listed { // the lines under a bare "Remember:"
			row = "remember: " + strings.TrimLeft(row, "-*• ")
		}
		if listed = listed || strings.EqualFold(row, "remember:") || strings.EqualFold(row, "remember this:"); fenced || strings.HasPrefix(row, ">") || len(said) == maxSaid {
			only = false
			continue
		}
		found, whole := statementsIn(row, len(prompt) <= shortPrompt)
		said, only = append(said, found...), only && (whole || listed)
	}
	return said, only && len(said) > 0
}

func statementsIn(row string, short bool) (said []Statement, whole bool) {
	parts := sentences(row)
	for i, sentence := range parts {
		bare := withoutLead(sentence)
		if rest, explicit, ok := remembered(bare); ok && (explicit || len(row) <= shortPrompt) {
			quote := sentence
			if explicit { // "remember:" takes the rest of its line, up to a question or a request
				more := parts[i+1:]
				if end := slices.IndexFunc(more, func(s string) bool {
					return strings.HasSuffix(s, "?") || opensWith(strings.ToLower(s), "now ", "then ", "please ", "remember")
				}); end >= 0 {
					more = more[:end]
				}
				rest, quote = strings.Join(append([]string{rest}, more...), " "), strings.Join(parts[i:i+1+len(more)], " ")
				whole = i == 0 && len(more) == len(parts)-1
			}
			said = append(said, statement(KindOf(rest), memory.ByUser, rest, quote))
			whole = whole || len(parts) == 1
		} else if standing(bare) && len(row) <= shortPrompt {
			said = append(said, statement(memory.Constraint, memory.ByRule, bare, sentence))
		} else if short && chooses(bare) {
			said = append(said, statement(memory.Decision, memory.ByRule, bare, sentence))
		}
	}
	return said, whole
}

func statement(kind memory.Kind, source memory.Source, text, quote string) Statement {
	files := slices.DeleteFunc(words.Paths(text), func(p string) bool { return !words.SourceFile(p) })
	return Statement{Kind: kind, Source: source, Text: line(text, memory.MaxOutcome), Quote: line(quote, memory.MaxQuote), Files: files[:min(len(files), 10)]}
}

// withoutLead drops the small talk before a sentence's point.
func withoutLead(sentence string) string {
	for {
		word, rest, ok := strings.Cut(sentence, " ")
		switch strings.ToLower(strings.TrimRight(word, ",.")) {
		case "ok", "okay", "yes", "yeah", "no", "fine", "please", "also", "and", "so", "oh", "btw", "actually", "alright", "great", "good", "then", "-":
			if ok {
				sentence = rest
				continue
			}
		}
		return sentence
	}
}

// remembered returns what a sentence asks to have remembered. It is explicit
// with a colon, which nobody types by the way.
func remembered(sentence string) (text string, explicit, ok bool) {
	const verb = "remember"
	lower := strings.ToLower(sentence)
	if at := strings.Index(lower, " "+verb+": "); at > 0 && len(lower) == len(sentence) && (strings.HasSuffix(lower[:at], " and") || strings.HasSuffix(lower[:at], ",") || strings.HasSuffix(lower[:at], ";")) {
		sentence = sentence[at+1:]
	}
	if len(sentence) <= len(verb) || !strings.EqualFold(sentence[:len(verb)], verb) || strings.IndexByte(" :,", sentence[len(verb)]) < 0 {
		return "", false, false
	}
	text = sentence[len(verb):]
	if lead, rest, found := strings.Cut(text, ":"); found && slices.Contains([]string{"", "this", "that", "for later", "for next time", "this for later", "for the future"}, strings.ToLower(strings.TrimSpace(lead))) {
		text = strings.TrimSpace(rest)
		return text, true, text != ""
	}
	text = strings.TrimLeft(text, ", -–—")
	if strings.HasSuffix(text, "?") || opensWith(strings.ToLower(text), "when ", "how ", "what ", "why ", "where ", "if ", "also ", "me", "this", "it ", "the time ", "you ") {
		return "", false, false
	}
	text = strings.TrimPrefix(strings.TrimPrefix(text, "that "), "to ")
	return text, false, len(strings.Fields(text)) >= 3
}

func standing(sentence string) bool {
	return opensWith(strings.ToLower(sentence), "from now on", "going forward") && !strings.HasSuffix(sentence, "?") && len(strings.Fields(sentence)) > 4
}

// chooses recognises "let's use X", where X is named and not just pointed at.
func chooses(sentence string) bool {
	lower := strings.ReplaceAll(strings.ToLower(sentence), "’", "'")
	for _, subject := range []string{"let's ", "lets ", "let us ", "we'll ", "we will ", "we decided to "} {
		rest, ok := strings.CutPrefix(lower, subject)
		if !ok {
			continue
		}
		for _, verb := range []string{"use ", "go with ", "switch to ", "stick with ", "stick to ", "standardize on ", "standardise on "} {
			if object, ok := strings.CutPrefix(strings.TrimPrefix(rest, "just "), verb); ok {
				return !strings.Contains(object, "?") && !pointsAt(object)
			}
		}
	}
	return false
}

// pointsAt reports whether words mean nothing without the screen before them.
func pointsAt(object string) bool {
	first, _, _ := strings.Cut(strings.TrimPrefix(object, "the "), " ")
	switch first = strings.Trim(first, ".,!"); first {
	case "it", "that", "this", "those", "these", "them", "your", "option", "approach", "first", "second", "third", "last", "latter", "former", "same", "other", "both", "what":
		return true
	}
	return len(first) < 2 || strings.Trim(first, "#0123456789") == ""
}

// KindOf tells a rule from a plain fact by its wording.
func KindOf(text string) memory.Kind {
	if hasAny(text, "never", "always", "must", "don't", "dont", "do not", "avoid") {
		return memory.Constraint
	}
	return memory.Fact
}

// Directs reports whether text tells Claude what to do or to avoid. Alone that
// is too weak a sign for a lasting memory; it only sorts what is kept anyway.
func Directs(text string) bool {
	return KindOf(text) == memory.Constraint || hasAny(text, "only", "make sure", "keep", "instead", "without", "leave", "use", "should")
}

// hasAny reports whether text has any of the phrases, as whole words.
func hasAny(text string, phrases ...string) bool {
	text = " " + strings.ReplaceAll(strings.ToLower(text), "’", "'") + " "
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, " "+phrase+" ") })
}

// rejection keeps what the user said in turning a call down, with what it was.
// A question settles nothing, and "do that first" is only about this moment.
func rejection(call *transcript.Call, file, feedback string) []Statement {
	lower := strings.ToLower(feedback)
	if len(strings.Fields(feedback)) < 2 || words.Trivial(feedback) || strings.HasSuffix(feedback, "…") || strings.Contains(feedback, "?") ||
		opensWith(withoutLead(lower), "can ", "could ", "why ", "what ", "how ", "is ", "are ", "did ", "do we ", "wait", "hold on", "i ") || hasAny(lower, "first", "can we", "can you", "could you") {
		return nil
	}
	what := "a " + call.Name + " call"
	switch {
	case call.Name == "Bash":
		what = "`" + cmp.Or(safe(call.Input.Command, 80), "a command") + "`"
	case call.Name == "ExitPlanMode":
		what = "a plan"
	case file != "":
		what = "a change to " + file
	}
	s := Statement{Kind: memory.Decision, Source: memory.ByRule, Text: fmt.Sprintf("%s (said when turning down %s)", feedback, what), Quote: feedback}
	if KindOf(feedback) == memory.Constraint {
		s.Kind = memory.Constraint
	}
	if file != "" {
		s.Files = []string{file}
	}
	return []Statement{s}
}

func answers(given []transcript.Answer) []Statement {
	var said []Statement
	for _, a := range given {
		question, choice := safe(a.Question, maxLine), strings.TrimSuffix(safe(a.Choice, memory.MaxQuote), " (Recommended)")
		if question != "" && choice != "" && !strings.HasSuffix(choice, "?") {
			said = append(said, Statement{Kind: memory.Decision, Source: memory.ByRule, Text: question + " → " + choice, Quote: choice})
		}
	}
	return said
}
