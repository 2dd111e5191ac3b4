package distill

import (
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
	"carryover/src/internal/words"
)

const (
	maxItems   = 12
	maxClaim   = 500
	maxAccount = 450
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
		if item, ok := q.prove(c, kind, voicesFor(kind), all); ok {
			item.Retires = q.retired(c.Supersedes, item)
			f.Items = append(f.Items, item)
		}
	}
	for _, c := range answer.Closes[:min(len(answer.Closes), MaxKnown)] {
		if closing, _, ok := q.quoted(c.Quote, "", anyVoice); ok {
			if closing.Retires = q.retired([]string{c.Memory}, closing); closing.Retires != nil {
				f.Closings = append(f.Closings, closing)
			}
		}
	}
	if c := answer.Summary; c != nil && c.Text != "" {
		claims++
		if summary, ok := q.prove(*c, memory.Summary, anyVoice, all); ok {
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
				m := p.step.memory(kind, 0, "", memory.Clip(bare, memory.MaxQuote))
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
	if f.Text = safe(c.Text, maxClaim); !ok || !all.bearsOut(f.Text) {
		return f, false
	}
	if kind == memory.Constraint {
		if !newWording(passage.Text).bearsOut(f.Text) {
			return f, false
		}
		// A rule is obeyed for good, so not one word of it may be the model's own.
		said := sentencesAround(passage.Text, strings.TrimSuffix(f.Evidence.Quote, "…"))
		if newWording(said).share(f.Text) < 1 || negates(f.Text) != negates(said) || negates(f.Text) != negates(f.Evidence.Quote) {
			f.Text = said
		}
	}
	f.ID = memory.NewID(f.ID, "model", f.Evidence.Quote)
	f.Files = statement(kind, f.Source, f.Text, "").Files
	return f, true
}

// sentencesAround widens a quote to whole sentences, so that a "never" just
// before it is not lost.
func sentencesAround(text, quote string) string {
	start := strings.Index(text, quote)
	var around []string
	at := 0
	for _, sentence := range sentences(text) {
		if at < start+len(quote) && at+len(sentence) > start {
			around = append(around, sentence)
		}
		at += len(sentence) + 1
	}
	if whole := strings.Join(around, " "); utf8.RuneCountInString(whole) <= maxClaim {
		return whole
	}
	return quote
}

func negates(text string) bool {
	for word := range words.Split(text) {
		switch word {
		case "no", "not", "never", "t", "dont", "cannot", "avoid", "without", "stop", "不", "别":
			return true
		}
	}
	return false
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

// wording is the vocabulary of a text.
type wording struct {
	lower string
	terms map[string]bool
}

func newWording(text string) wording {
	w := wording{strings.ToLower(text), map[string]bool{}}
	for word := range words.Split(text) {
		w.terms[words.Stem(word)] = true
	}
	return w
}

// share is the part of text's terms that the wording has.
func (w wording) share(text string) float64 {
	terms, held := words.Terms(text), 0
	for _, term := range terms {
		if w.terms[term] {
			held++
		}
	}
	return float64(held) / float64(max(len(terms), 1))
}

// bearsOut lets a text be reworded, but not bring in a name, number, path or address.
func (w wording) bearsOut(text string) bool {
	for _, sentence := range sentences(text) {
		for i, word := range strings.Fields(sentence) {
			word = strings.TrimFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
			first, _ := utf8.DecodeRuneInString(word)
			literal := strings.ContainsAny(word, "0123456789_@") || strings.Contains(word, "://") || word != "" && words.SourceFile(word)
			if literal && !strings.Contains(w.lower, strings.ToLower(word)) && w.share(word) < 1 ||
				i > 0 && unicode.IsUpper(first) && !words.Stop(strings.ToLower(word)) && w.share(word) < 1 {
				return false
			}
		}
	}
	return w.share(text) >= 0.5
}

// Recount puts the model's summary in place of an older recap.
func (s *Session) Recount(summary Finding) {
	if !s.RecapAt.After(summary.LastSeen) {
		s.Recap, s.RecapAt, s.RecapQuote = memory.Clip(summary.Text, maxAccount), summary.LastSeen, summary.Evidence.Quote
	}
}

// Unrecount drops the model's summary, which may tell in other words of
// something that is being forgotten.
func (s *Session) Unrecount() {
	if s.RecapQuote != "" {
		s.Recap, s.RecapQuote = "", ""
	}
}
