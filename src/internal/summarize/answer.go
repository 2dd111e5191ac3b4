package summarize

import (
	"errors"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-json"

	"carryover/src/internal/action"
	"carryover/src/internal/learn/rules"
	"carryover/src/internal/memory"
	"carryover/src/internal/words"
)

const (
	maxItems   = 12
	maxClaim   = 500
	maxMoments = 3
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
	When       []string `json:"when"`
	Repeats    string   `json:"repeats"`
	Supersedes []string `json:"supersedes"`
	Memory     string   `json:"memory"`
}

// Finding is a claim that passed the check.
type Finding struct {
	memory.Memory
	// Retires are the ids of the known memories that it supersedes or closes.
	Retires []string
	// Repeats is the id of the known memory that says the same.
	Repeats string

	voice Voice
}

// Findings are what is left of an answer.
type Findings struct {
	Items []Finding
	// Closings have no text, only evidence and what they close.
	Closings []Finding
	Summary  *Finding
	Verdicts
}

// voicesFor lists who can be quoted for a kind of item, the most trusted
// first. A kind that is not here, such as a command, is not the model's to write.
func voicesFor(kind memory.Kind) []Voice {
	switch kind {
	case memory.Constraint, memory.Preference:
		return []Voice{UserVoice}
	case memory.Decision, memory.Question, memory.Todo, memory.Fact:
		return []Voice{UserVoice, ChoiceVoice, ClaudeVoice}
	case memory.Failure, memory.Pitfall:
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
	for i, c := range answer.Items {
		item, why := q.item(c, all)
		if i >= maxItems {
			why = tooMany
		}
		if f.note("items", i, why) {
			f.Items = append(f.Items, item)
		}
	}
	for i, c := range answer.Closes {
		closing, why := q.closing(c)
		if i >= MaxKnown {
			why = tooMany
		}
		if f.note("closes", i, why) {
			f.Closings = append(f.Closings, closing)
		}
	}
	if answer.Summary != nil && answer.Summary.Text != "" {
		summary, why := q.prove(*answer.Summary, memory.Summary, anyVoice, all)
		if f.note("summary", 0, why) {
			summary.LastSeen = q.Piece[len(q.Piece)-1].step.At
			f.Summary = &summary
		}
	}
	return f, nil
}

func (q Question) item(c claim, all wording) (Finding, fault) {
	kind := memory.Kind(strings.ToLower(c.Kind))
	if kind == location {
		kind = memory.Fact
	}
	voices := voicesFor(kind)
	if voices == nil {
		return Finding{}, wrongKind
	}
	item, why := q.prove(c, kind, voices, all)
	if !why.passes() {
		return item, why
	}
	item.Cues.Actions = actionsFor(kind, c.When, all)
	item.Retires = q.retired(c.Supersedes, item)
	known, repeats := labelled(q.Known, c.Repeats)
	if repeats && !slices.Contains(item.Retires, known.ID) && !reverses(item.Text, known.Text) {
		item.Repeats = known.ID
	}
	return item, why
}

func (q Question) closing(c claim) (Finding, fault) {
	closing, _, ok := q.quoted(c.Quote, "", anyVoice)
	if !ok {
		return closing, noQuote
	}
	closing.Retires = q.retired([]string{c.Memory}, closing)
	if closing.Retires == nil {
		return closing, notItsOwn
	}
	return closing, sound
}

// actionsFor turns the moments that a model names into actions. A program or file counts only if it was spoken of.
func actionsFor(kind memory.Kind, moments []string, spoken wording) (actions []string) {
	if kind.Open() {
		return nil
	}
	for _, moment := range moments[:min(len(moments), maxMoments)] {
		name, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(moment)), " ")
		switch {
		case slices.Contains(action.Names(), name):
			actions = append(actions, name)
		case !strings.Contains(spoken.lower, strings.TrimPrefix(name, "*")):
		case words.SourceFile(name):
			actions = append(actions, action.OfRule(path.Base(name))...)
		default:
			actions = append(actions, action.OfRule("`"+name+"`")...)
		}
	}
	if kind == memory.Fact {
		actions = append(actions, memory.Place)
	}
	if kind == memory.Preference && len(actions) == 0 {
		actions = append(actions, memory.Anytime)
	}
	return distinct(actions)
}

// distinct keeps the first of each.
func distinct(all []string) (kept []string) {
	for _, one := range all {
		if !slices.Contains(kept, one) {
			kept = append(kept, one)
		}
	}
	return kept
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
func (q Question) prove(c claim, kind memory.Kind, voices []Voice, all wording) (Finding, fault) {
	f, passage, ok := q.quoted(c.Quote, kind, voices)
	if !ok {
		_, _, anybodys := q.quoted(c.Quote, kind, anyVoice)
		if anybodys {
			return f, wrongSpeaker
		}
		return f, noQuote
	}
	f.Text = rules.Safe(c.Text, maxClaim)
	if !all.bearsOut(f.Text) {
		return f, invented
	}
	said := sentencesAround(passage.Text, strings.TrimSuffix(f.Evidence.Quote, "…"))
	astray := func(text string) bool {
		return all.lacksSubject(text, said) || !reproaches(said) && reverses(text, said)
	}
	var strays bool
	switch kind {
	case memory.Constraint:
		if !newWording(passage.Text).bearsOut(f.Text) {
			return f, offQuote
		}
		// A rule is obeyed for good, so neither a word of it nor their order may be the model's own.
		strays = !lastClause(f.Text, said)
	case memory.Preference:
		if !q.occasion(passage).speaksOf(f.Text) {
			return f, offQuote
		}
		strays = !reproaches(said) && reverses(f.Text, said)
	case memory.Pitfall: // its cure says the opposite of its error, and in other words
		f.Cues = passage.cues
	case memory.Summary: // one quoted sentence is no account of a session
		f.Text = strings.Join(slices.DeleteFunc(rules.Sentences(f.Text), astray), " ")
		if f.Text == "" {
			return f, invented
		}
	case memory.Question: // it takes no side
		strays = all.lacksSubject(f.Text, said)
	default:
		strays = astray(f.Text)
	}
	if strays && !standsAlone(said, kind) {
		return f, offQuote
	}
	f.ID = memory.NewID(f.ID, "model", f.Evidence.Quote)
	why := sound
	if strays {
		f.Text = said
		why = reworded
	}
	f.Files = rules.NamedFiles(f.Text)
	return f, why
}

// standsAlone reports whether quoted sentences could be a memory: a question or a row of a table says nothing by itself.
func standsAlone(said string, kind memory.Kind) bool {
	asks := strings.HasSuffix(said, "?") && kind != memory.Question && kind != memory.Constraint
	return !asks && !strings.Contains(said, " | ")
}

// occasion is the wording of what the user typed, and of the call that they had just turned down.
func (q Question) occasion(typed Passage) wording {
	at := slices.IndexFunc(q.Piece, func(p Passage) bool { return p.Key() == typed.Key() })
	text := typed.Text
	for _, before := range q.Piece[max(0, at-2):at] {
		if strings.HasPrefix(before.Text, turnedDown) && before.Voice == ToolVoice {
			text += " " + before.Text
		}
	}
	return newWording(text)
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
	case m.Source == memory.ByUser || m.Source == memory.ByAgent || m.Pinned || m.Edited || m.SharedFile != "":
		return false
	case task(m.Kind):
		return true
	case f.Kind == "" || task(f.Kind) || f.voice == ToolVoice:
		return false
	}
	usersRule := m.Kind == memory.Constraint || m.Kind == memory.Preference
	return slices.Contains(Retirable, m.Kind) && (!usersRule || f.voice == UserVoice)
}

// Retirable are the kinds of memory that the model is shown.
var Retirable = []memory.Kind{
	memory.Decision, memory.Constraint, memory.Preference, memory.Pitfall, memory.Failure, memory.Question, memory.Todo, memory.Fact,
}
