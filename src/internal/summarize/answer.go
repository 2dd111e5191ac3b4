package summarize

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-json"

	"carryover/src/internal/learn/rules"
	"carryover/src/internal/memory"
)

const (
	maxItems = 12
	maxClaim = 500
	// minQuote, in bytes, is the least that proves anything.
	minQuote = 12
)

// ErrShape says that the model's JSON is not an answer to the question.
var ErrShape = errors.New("the model's JSON does not fit the schema")

// claim is anything that the model asserts.
type claim struct {
	Kind       string   `json:"kind"`
	Text       string   `json:"text"`
	Quote      string   `json:"quote"`
	Supersedes []string `json:"supersedes"`
	Memory     string   `json:"memory"`
}

// Finding is a claim that passed the check.
type Finding struct {
	memory.Memory
	// Retires are the ids of the known memories that it supersedes or closes.
	Retires []string

	voice Voice
}

// Findings are what is left of an answer.
type Findings struct {
	Items []Finding
	// Closings have no text, only evidence and what they close.
	Closings []Finding
	Summary  *Finding
	// Dropped counts the claims that failed the check.
	Dropped int
}

// Kept counts the claims that passed.
func (f Findings) Kept() int {
	if f.Summary != nil {
		return len(f.Items) + len(f.Closings) + 1
	}
	return len(f.Items) + len(f.Closings)
}

// voicesFor lists who can be quoted for a kind of item, the most trusted
// first. A kind that is not here, such as a command, is not the model's to write.
func voicesFor(kind memory.Kind) []Voice {
	switch kind {
	case memory.Constraint:
		return []Voice{UserVoice}
	case memory.Decision, memory.Question, memory.Todo:
		return []Voice{UserVoice, ChoiceVoice, ClaudeVoice}
	case memory.Failure:
		return anyVoice
	}
	return nil
}

var anyVoice = []Voice{UserVoice, ChoiceVoice, ClaudeVoice, ToolVoice}

// Check reads the model's answer and keeps what the digest bears out.
func (q Question) Check(raw []byte) (Findings, error) {
	var answer struct {
		Items   []claim `json:"items"`
		Closes  []claim `json:"closes"`
		Summary *claim  `json:"summary"`
	}
	if json.Unmarshal(raw, &answer) != nil || answer.Items == nil && answer.Summary == nil {
		return Findings{}, ErrShape
	}
	var f Findings
	all := newWording(q.Prompt())
	claims := len(answer.Items) + len(answer.Closes)
	for _, c := range answer.Items[:min(len(answer.Items), maxItems)] {
		kind := memory.Kind(strings.ToLower(c.Kind))
		item, ok := q.prove(c, kind, voicesFor(kind), all)
		if ok {
			item.Retires = q.retired(c.Supersedes, item)
			f.Items = append(f.Items, item)
		}
	}
	for _, c := range answer.Closes[:min(len(answer.Closes), MaxKnown)] {
		closing, _, ok := q.quoted(c.Quote, "", anyVoice)
		closing.Retires = q.retired([]string{c.Memory}, closing)
		if ok && closing.Retires != nil {
			f.Closings = append(f.Closings, closing)
		}
	}
	if answer.Summary != nil && answer.Summary.Text != "" {
		claims++
		summary, ok := q.prove(*answer.Summary, memory.Summary, anyVoice, all)
		if ok {
			summary.LastSeen = q.Piece[len(q.Piece)-1].step.At
			f.Summary = &summary
		}
	}
	f.Dropped = claims - f.Kept()
	return f, nil
}

// quoted finds the passage that holds a quote word for word.
func (q Question) quoted(quote string, kind memory.Kind, voices []Voice) (Finding, Passage, bool) {
	quote = memory.OneLine(quote)
	for _, voice := range voices {
		bare := strings.TrimPrefix(quote, string(voice)+": ")
		for _, p := range slices.Backward(q.Piece) {
			if p.Voice == voice && len(bare) >= minQuote && strings.Contains(p.Text, bare) {
				m := p.step.Memory(kind, 0, "", memory.Clip(bare, memory.MaxQuote))
				m.Source, m.SessionID = memory.ByModel, p.Turn.Session
				return Finding{Memory: m, voice: voice}, p, true
			}
		}
	}
	return Finding{}, Passage{}, false
}

// prove also holds the text against the digest, since a true quote can be
// pinned to an invented claim.
func (q Question) prove(c claim, kind memory.Kind, voices []Voice, all wording) (Finding, bool) {
	f, passage, ok := q.quoted(c.Quote, kind, voices)
	f.Text = rules.Safe(c.Text, maxClaim)
	if !ok || !all.bearsOut(f.Text) {
		return f, false
	}
	said := sentencesAround(passage.Text, strings.TrimSuffix(f.Evidence.Quote, "…"))
	astray := func(text string) bool { return all.lacksSubject(text) || reverses(text, said) }
	switch {
	case kind == memory.Constraint:
		if !newWording(passage.Text).bearsOut(f.Text) {
			return f, false
		}
		// A rule is obeyed for good, so neither a word of it nor their order may be the model's own.
		if !lastClause(f.Text, said) {
			f.Text = said
		}
	case kind == memory.Summary: // one quoted sentence is no account of a session
		f.Text = strings.Join(slices.DeleteFunc(rules.Sentences(f.Text), astray), " ")
		if f.Text == "" {
			return f, false
		}
	case astray(f.Text):
		f.Text = said
	}
	f.ID = memory.NewID(f.ID, "model", f.Evidence.Quote)
	f.Files = rules.NamedFiles(f.Text)
	return f, true
}

// sentencesAround widens a quote to whole sentences, so that a "never" just
// before it is not lost.
func sentencesAround(text, quote string) string {
	start := strings.Index(text, quote)
	var around []string
	at := 0
	for _, sentence := range rules.Sentences(text) {
		if at < start+len(quote) && at+len(sentence) > start {
			around = append(around, sentence)
		}
		at += len(sentence) + 1
	}
	whole := strings.Join(around, " ")
	if utf8.RuneCountInString(whole) <= maxClaim {
		return whole
	}
	// Of a sentence that is too long to keep, the few words before matter most.
	const leadWords = 8
	before := strings.SplitAfter(text[:start], " ")
	if len(before) <= leadWords {
		return text[:start] + quote
	}
	return "…" + strings.Join(before[len(before)-leadWords:], "") + quote
}

// retired turns labels into the ids of those known memories that f may retire.
func (q Question) retired(labels []string, f Finding) (ids []string) {
	for i, known := range q.Known {
		if slices.Contains(labels, label(i)) && f.MayRetire(known) {
			ids = append(ids, known.ID)
		}
	}
	return ids
}

// MayRetire reports whether the finding can put an end to m. What somebody
// asked to have saved is theirs to retire, and only the user lifts a rule.
func (f Finding) MayRetire(m memory.Memory) bool {
	task := func(k memory.Kind) bool { return k == memory.Todo || k == memory.Question }
	switch {
	case m.Status != memory.Active || m.LastSeen.After(f.CreatedAt) || m.ID == f.ID:
		return false
	case m.Source == memory.ByUser || m.Source == memory.ByAgent || m.Pinned || m.SharedFile != "":
		return false
	case task(m.Kind):
		return true
	case f.Kind == "" || task(f.Kind) || f.voice == ToolVoice:
		return false
	}
	return slices.Contains(Retirable, m.Kind) && (m.Kind != memory.Constraint || f.voice == UserVoice)
}

// Retirable are the kinds of memory that the model is shown.
var Retirable = []memory.Kind{memory.Decision, memory.Constraint, memory.Failure, memory.Question, memory.Todo, memory.Fact}
