package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"carryover/src/internal/agent"
	"carryover/src/internal/instruction"
	"carryover/src/internal/memory"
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
	// Actions are given only where the text does not name them.
	Actions []string
}

// Statements finds what a redacted prompt asks to have remembered or decides,
// and reports whether the prompt says nothing else.
func Statements(prompt string) (said []Statement, only bool) {
	only = true
	fenced := false
	// under counts the rows taken below a bare "Remember:", and is -1 elsewhere.
	under, bulleted := -1, false
	for row := range strings.Lines(prompt) {
		row = strings.TrimSpace(row)
		if strings.HasPrefix(row, "```") {
			fenced, under = !fenced, -1
		}
		item, marked := listItem(row)
		if under > 0 && (bulleted && !marked && row != "" || !bulleted && (row == "" || asksForWork(row))) {
			under = -1
		}
		if row == "" {
			continue
		}
		if fenced || strings.HasPrefix(row, ">") || len(said) >= maxSaid {
			only = false
			continue
		}
		if under >= 0 {
			row, under, bulleted = "remember: "+item, under+1, marked
		}
		found, whole, opensList := statementsIn(row, len(prompt) <= shortPrompt)
		said, only = append(said, found...), only && whole
		if opensList {
			under = 0
		}
	}
	return said, only && len(said) > 0
}

func statementsIn(row string, short bool) (said []Statement, whole, opensList bool) {
	parts := Sentences(row)
	for i := 0; i < len(parts); i++ {
		sentence, bare := parts[i], withoutLead(parts[i])
		rest, explicit, asked := askedToRemember(bare)
		switch {
		case asked && rest == "":
			whole, opensList = len(parts) == 1, true
		case asked && (explicit || len(row) <= shortPrompt):
			first := i
			// "remember:" takes the rest of its line, up to a question or a request.
			for explicit && strings.HasSuffix(sentence, rest) && i+1 < len(parts) && !asksForWork(parts[i+1]) {
				i++
				rest, sentence = rest+" "+parts[i], sentence+" "+parts[i]
			}
			said = append(said, statement(KindOf(rest), memory.ByUser, rest, sentence))
			before, _, _ := cutVerb(bare)
			whole = first == 0 && i == len(parts)-1 && before == ""
		case standing(bare) && len(row) <= shortPrompt:
			said = append(said, statement(memory.Constraint, memory.ByRule, bare, sentence))
		case short && chooses(bare):
			said = append(said, statement(memory.Decision, memory.ByRule, bare, sentence))
		}
	}
	return said, whole, opensList
}

func statement(kind memory.Kind, source memory.Source, text, quote string) Statement {
	return Statement{Kind: kind, Source: source, Text: Line(text, memory.MaxOutcome), Quote: Line(quote, memory.MaxQuote),
		Files: NamedFiles(text)}
}

// NamedFiles lists the first few of a project's files that a statement names.
func NamedFiles(text string) []string {
	files := slices.DeleteFunc(words.Paths(text), func(p string) bool { return !words.SourceFile(p) })
	return files[:min(len(files), 10)]
}

// withoutLead drops the small talk before a sentence's point.
func withoutLead(sentence string) string {
	for {
		word, rest, ok := strings.Cut(sentence, " ")
		switch strings.ToLower(strings.TrimRight(word, ",.")) {
		case "ok", "okay", "yes", "yeah", "no", "fine", "please", "also", "and", "so", "oh", "btw", "actually", "alright", "great",
			"good", "then", "-":
			if ok {
				sentence = rest
				continue
			}
		}
		return sentence
	}
}

func standing(sentence string) bool {
	lower := strings.ToLower(sentence)
	return opensWith(lower, "from now on", "going forward") && !opensWith(lower, "going forward with ", "going forward is ") &&
		!strings.HasSuffix(sentence, "?") && len(strings.Fields(sentence)) > 4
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
			object, ok := strings.CutPrefix(strings.TrimPrefix(rest, "just "), verb)
			if ok {
				return !strings.Contains(object, "?") && !pointsAt(object) && !fleeting(object)
			}
		}
	}
	return false
}

// pointsAt reports whether words mean nothing without the screen before them.
func pointsAt(object string) bool {
	first, _, _ := strings.Cut(strings.TrimPrefix(object, "the "), " ")
	first = strings.Trim(first, ".,!")
	switch first {
	case "it", "that", "this", "those", "these", "them", "your", "option", "approach", "first", "second", "third", "last", "latter",
		"former", "same", "other", "both", "what":
		return true
	}
	return len(first) < 2 || strings.Trim(first, "#0123456789") == ""
}

// fleeting reports whether a choice is only the next step: a branch to check
// out, or a tool to look with.
func fleeting(object string) bool {
	return slices.Contains([]string{"main", "master"}, strings.Trim(object, ".!")) ||
		strings.HasSuffix(strings.Trim(object, ".!"), " branch") ||
		hasAny(object, "to see", "to check", "to find out", "to figure", "to debug", "to verify", "to look", "to investigate")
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
	return KindOf(text) == memory.Constraint ||
		opensWith(strings.ToLower(withoutLead(text)), "stop ", "put ", "skip ", "follow ", "stick ") ||
		opensWith(strings.ToLower(text), "no ") ||
		hasAny(text, "only", "make sure", "keep", "instead", "rather than", "prefer", "without", "leave", "use", "should", "shouldn't",
			"no more", "no need", "whenever", "every time", "before you")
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

// rejection keeps what the user said in turning a call down, with what it was.
// A question settles nothing, and "do that first" is only about this moment.
func rejection(call *agent.Call, file, feedback string) []Statement {
	lower := strings.ToLower(feedback)
	if len(strings.Fields(feedback)) < 2 || words.Trivial(feedback) || strings.HasSuffix(feedback, "…") ||
		strings.Contains(feedback, "?") ||
		opensWith(withoutLead(lower), "can ", "could ", "why ", "what ", "how ", "is ", "are ", "did ", "do we ", "wait", "hold on",
			"i ") || hasAny(lower, "first", "can we", "can you", "could you") {
		return nil
	}
	what := "a " + call.Tool + " call"
	switch {
	case call.Asked == agent.Command:
		what = "`" + cmp.Or(Safe(call.Command, 80), "a command") + "`"
	case call.Asked == agent.Plan:
		what = "a plan"
	case file != "":
		what = "a change to " + file
	}
	s := Statement{Kind: memory.Decision, Source: memory.ByRule, Text: fmt.Sprintf("%s (said when turning down %s)", feedback, what),
		Quote: feedback}
	if slices.ContainsFunc(instruction.Find(feedback), func(found instruction.Instruction) bool { return found.Lasting || found.General }) {
		s.Kind = memory.Constraint
		if call.Asked != agent.Command {
			return nil // a rule for all work is not about the one change that brought it up, and is kept by itself
		}
	}
	if file != "" {
		s.Files = []string{file}
	}
	return []Statement{s}
}

func answers(given []agent.Answer) []Statement {
	var said []Statement
	for _, a := range given {
		question, choice := Safe(a.Question, MaxLine), strings.TrimSuffix(Safe(a.Choice, memory.MaxQuote), " (Recommended)")
		if question != "" && choice != "" && !strings.HasSuffix(choice, "?") {
			said = append(said,
				Statement{Kind: memory.Decision, Source: memory.ByRule, Text: question + memory.AnswerMark + choice, Quote: choice})
		}
	}
	return said
}
