package summarize

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"carryover/src/internal/agent"
	"carryover/src/internal/learn/rules"
	"carryover/src/internal/memory"
)

// maxTyped is how much of a prompt a model reads. What goes beyond is pasted.
const maxTyped = 2000

// Voice says whose words a passage holds, and so what it can be evidence for.
type Voice string

// The voices, as the digest labels them.
const (
	UserVoice   Voice = "USER"   // typed by a person
	ChoiceVoice Voice = "CHOICE" // picked by them, but written by Claude
	ClaudeVoice Voice = "CLAUDE"
	ToolVoice   Voice = "TOOL"
)

// Passage is one line of a digest: redacted, and never holding a line break,
// so that no text can pass itself off as another voice.
type Passage struct {
	Voice Voice
	Text  string
	// Turn is the turn that it belongs to.
	Turn *DigestTurn

	step rules.Step
	// cues are the command and the error of a call that failed.
	cues memory.Cues
}

// Key names the passage in every file that holds a copy of its session.
func (p Passage) Key() string { return p.step.ID + string(p.Voice) }

// DigestTurn is a turn as a model may read it.
type DigestTurn struct {
	ID      string
	Session string
	Offset  int64
	// Sources are the ids of its steps that a memory can have come from.
	Sources  []string
	Passages []Passage

	turn    *rules.Turn
	reducer *rules.Reducer
	// failing are the sorts of call that have failed and not worked since.
	failing []string
	// unexplained says that Claude has not spoken since a call failed.
	unexplained bool
	// undone are the steps that the user rewound just before this turn.
	undone []rules.Step
}

// withoutUndone drops the earlier passages that the user rewound before this turn.
func (t *DigestTurn) withoutUndone(earlier []Passage) []Passage {
	if len(t.undone) == 0 {
		return earlier
	}
	return slices.DeleteFunc(earlier, func(p Passage) bool {
		return slices.ContainsFunc(t.undone, func(s rules.Step) bool { return s.ID == p.step.ID })
	})
}

// Digest yields a transcript's turns. One that is withheld has no passages.
func Digest(reducer *rules.Reducer, transcript agent.Transcript) iter.Seq2[*DigestTurn, error] {
	return func(yield func(*DigestTurn, error) bool) {
		var current *DigestTurn
		var undone []rules.Step
		for e, err := range agent.Events(transcript) {
			if err != nil {
				yield(nil, err)
				return
			}
			step := reducer.Reduce(e)
			if step.Kind == agent.Rewind {
				undone = step.Undone
			}
			if step.Aside && current == nil {
				continue
			}
			if step.Opens || current == nil || undone != nil && !step.Aside {
				if current != nil && !yield(current, nil) {
					return
				}
				current = &DigestTurn{ID: step.ID, Session: step.Session, Offset: step.Offset, turn: rules.NewTurn(step), undone: undone}
				current.reducer = reducer
				undone = nil
			}
			current.add(current.turn.Add(step), e)
		}
		if current != nil {
			yield(current, nil)
		}
	}
}

// add leaves out what the rules leave out, and recaps, which only retell.
func (t *DigestTurn) add(s rules.Step, e agent.Event) {
	if t.turn.Withheld() {
		t.Passages = nil
		return
	}
	var cues memory.Cues
	known := len(t.Passages)
	add := func(voice Voice, text string) {
		latest := t.Passages[max(0, len(t.Passages)-40):]
		repeated := voice == ToolVoice && slices.ContainsFunc(latest, func(p Passage) bool { return p.Text == text })
		if text != "" && !repeated {
			origin := rules.Step{ID: s.ID, At: s.At, Branch: s.Branch}
			t.Passages = append(t.Passages, Passage{Voice: voice, Text: memory.OneLine(text), Turn: t, step: origin, cues: cues})
		}
	}
	switch {
	case s.Kind == agent.Prompt:
		add(UserVoice, rules.Line(s.Typed, maxTyped))
	case s.Kind == agent.Reply:
		add(ClaudeVoice, cmp.Or(s.Text, t.diagnosis(e)))
		t.unexplained = false
	case s.Kind == agent.Interruption:
		add(ToolVoice, "the user interrupted")
	case e.Call == nil:
	case s.Kind == agent.Rejection:
		add(ToolVoice, turnedDown+t.describeCall(e))
		add(UserVoice, s.Text)
	case len(s.Said) > 0:
		var choices []string
		for _, said := range s.Said {
			choices = append(choices, said.Text)
		}
		add(ChoiceVoice, strings.Join(choices, " "))
	default:
		cues = cuesOf(s, e, t.reducer)
		add(ToolVoice, t.describeTool(s, e))
	}
	if s.Kind == agent.Prompt || s.Text != "" || len(s.Said)+len(s.Checks) > 0 || len(t.Passages) > known && s.File == "" {
		t.Sources = append(t.Sources, s.ID)
	}
}

// Piece is the passages that go to the model in one call.
type Piece []Passage

// tokens errs on the high side: code takes about three and a half bytes a
// token, and other scripts than Latin up to a token a character.
func (p Passage) tokens() int {
	ascii := 0
	for _, b := range []byte(p.Text) {
		if b < utf8.RuneSelf {
			ascii++
		}
	}
	return 3 + ascii*2/7 + utf8.RuneCountInString(p.Text) - ascii
}

// Cut takes a piece of at most budget tokens off the front, and reports
// whether it is full. It ends with a turn if that wastes little.
func Cut(passages []Passage, budget int) (piece Piece, full bool) {
	used, boundary := 0, 0
	for i, p := range passages {
		if i > 0 && p.Turn != passages[i-1].Turn && used > budget*3/4 {
			boundary = i
		}
		used += p.tokens()
		if used > budget && i > 0 {
			if boundary == 0 {
				boundary = i
			}
			return passages[:boundary], true
		}
	}
	return passages, false
}

// Worthwhile reports whether enough was said to spend a call on.
func (p Piece) Worthwhile() bool {
	said := 0
	for _, passage := range p {
		if passage.Voice != ToolVoice {
			said += len(passage.Text)
		}
	}
	return said >= 60
}

// Session is the one that the piece ends in.
func (p Piece) Session() string { return p[len(p)-1].Turn.Session }

// String is the piece as the model reads it.
func (p Piece) String() string {
	var text strings.Builder
	for _, passage := range p {
		text.WriteString(string(passage.Voice) + ": " + passage.Text + "\n")
	}
	return text.String()
}
