package playbook

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"carryover/src/internal/agent"
	"carryover/src/internal/memory"
	"carryover/src/internal/session"
	"carryover/src/internal/shell"
)

// voice says where a line of a digest comes from, and so what it can be evidence for.
type voice string

// The voices, as the digest labels them. Only the first is a person's own words.
const (
	typed   voice = "USER"
	pasted  voice = "PASTED"
	program voice = "PROGRAM"
	plan    voice = "PLAN"
	choice  voice = "CHOICE"
	replied voice = "AGENT"
	ran     voice = "RAN"
	failed  voice = "FAILED"
	edited  voice = "EDITED"
	stopped voice = "STOPPED"
)

// worth says which lines a long turn gives up first.
type worth int

const (
	routine worth = iota
	remark
	trouble
	conclusion
	request
)

// How many characters a line keeps.
const (
	typedChars      = 4000
	pastedChars     = 700
	planChars       = 1500
	conclusionChars = 1400
	remarkChars     = 500
	commandChars    = 200
)

// line is one line of a digest. It is redacted and holds no line break, so that no text can pass for another voice's.
type line struct {
	voice voice
	text  string
	worth worth

	message, session, branch string
	at                       time.Time
}

func (l line) String() string { return string(l.voice) + ": " + l.text }

// asks reports whether the line sets the agent to work.
func (l line) asks() bool { return l.voice == typed || l.voice == program || l.voice == plan }

// turn is a prompt and all that followed it, as the keeper reads it.
type turn struct {
	id, session string
	offset      int64
	lines       []line
	// opens says that its prompt is more than a nod.
	opens bool
	// messages are the ids of its steps, any of which the user may have had forgotten.
	messages []string

	state *session.Turn
	// afterFailure says that a call has failed, and that what cured it may be next.
	afterFailure bool
}

// key names the turn as far as it has been written, in every file that holds a copy of it.
func (t *turn) key() string { return t.id + " " + t.lines[len(t.lines)-1].message }

// askedKey names it as far as its last request.
func (t *turn) askedKey() string {
	for _, l := range slices.Backward(t.lines) {
		if l.asks() {
			return t.id + " " + l.message
		}
	}
	return t.id
}

// readTurns digests a transcript to its end. Turns that are withheld, or that the user rewound, are left out.
func readTurns(reducer *session.Reducer, transcript agent.Transcript) ([]*turn, error) {
	var turns []*turn
	var current *turn
	for e, err := range agent.Events(transcript) {
		if err != nil {
			return nil, err
		}
		step := reducer.Reduce(e)
		if step.Kind == agent.Rewind {
			dropUndone(turns, step.Undone)
			current = nil
			continue
		}
		if current == nil && step.Aside {
			continue
		}
		if current == nil || step.Opens {
			current = &turn{id: step.ID, session: step.Session, offset: step.Offset, opens: step.Opens, state: session.NewTurn(step)}
			turns = append(turns, current)
		}
		current.add(reducer, e, current.state.Add(step))
	}
	return slices.DeleteFunc(turns, func(t *turn) bool { return t.state.Withheld() || len(t.lines) == 0 }), nil
}

func dropUndone(turns []*turn, steps []session.Step) {
	undone := map[string]bool{}
	for _, step := range steps {
		undone[step.ID] = true
	}
	for _, t := range turns {
		t.lines = slices.DeleteFunc(t.lines, func(l line) bool { return undone[l.message] })
	}
}

// add words one event. step is the event's own.
func (t *turn) add(reducer *session.Reducer, e agent.Event, step session.Step) {
	if t.state.Withheld() || e.Call != nil && e.Call.Ours {
		return
	}
	say := func(who voice, rank worth, text string, limit int) {
		text = shorten(withoutRoot(reducer, reducer.Clean(e.Dir, text)), limit)
		told := func(l line) bool { return l.voice == who && l.text == text && rank < conclusion }
		if text != "" && !slices.ContainsFunc(t.lines[max(0, len(t.lines)-40):], told) {
			t.lines = append(t.lines, line{voice: who, text: text, worth: rank, message: step.ID, branch: step.Branch, at: step.At})
			t.messages = append(t.messages, step.ID)
		}
	}
	switch {
	case e.Kind == agent.Prompt && e.Headless:
		say(program, request, e.Text+"\n"+e.Pasted, pastedChars)
	case e.Kind == agent.Prompt:
		say(typed, request, e.Text, typedChars)
		say(pasted, conclusion, e.Pasted, pastedChars)
	case e.Kind == agent.Plan:
		say(plan, conclusion, e.Text, planChars)
	case e.Kind == agent.Interruption:
		say(stopped, conclusion, "the user interrupted the agent", commandChars)
	case e.Kind == agent.Reply && !e.Aside && !t.state.Echoing():
		say(replied, conclusion, e.Text, conclusionChars)
	case e.Call == nil:
	case e.Kind == agent.Rejection:
		say(stopped, conclusion, "the user turned down "+describeCall(e.Call), 2*commandChars)
		say(typed, request, e.Text, typedChars)
	case e.Kind == agent.Question:
		for _, answer := range e.Call.Answers {
			say(choice, request, answer.Question+" → "+answer.Choice, pastedChars)
		}
	case step.File != "" && step.Alters:
		t.demoteReply()
		say(edited, routine, step.File, commandChars)
	default:
		t.demoteReply()
		who, rank, text := t.describeWork(reducer, e, step)
		say(who, rank, text, 2*commandChars)
	}
}

// demoteReply shortens what the agent last said, since it only led up to more work. A few words that follow no failure go.
func (t *turn) demoteReply() {
	const fewWords = 160
	last := len(t.lines) - 1
	if last < 0 || t.lines[last].voice != replied || t.lines[last].worth != conclusion {
		return
	}
	reply := &t.lines[last]
	reply.text = shorten(reply.text, remarkChars)
	switch {
	case last > 0 && t.lines[last-1].voice == failed:
		reply.worth = trouble
	case len(reply.text) < fewWords:
		t.lines = t.lines[:last]
	default:
		reply.worth = remark
	}
}

// describeWork tells of a call that failed, or of one that did more than look. The text is empty for any other.
func (t *turn) describeWork(reducer *session.Reducer, e agent.Event, step session.Step) (voice, worth, string) {
	call := e.Call
	if e.Kind != agent.Command && e.Kind != agent.Tool || call.File != "" {
		return ran, routine, ""
	}
	// Each part is cleaned before it is cut, since half a secret would not be recognised.
	what := shorten(withoutRoot(reducer, reducer.Clean(e.Dir, describeCall(call))), commandChars)
	if step.Commit.Subject != "" {
		what = "`git commit`: " + step.Commit.Subject
	}
	var complaint string
	if call.Failed {
		output := reducer.Clean(e.Dir, call.Output)
		_, complaint = shell.Signature(output)
		if call.Command == "" {
			complaint = shorten(output, commandChars)
		}
	}
	switch {
	case what == "":
		return ran, routine, ""
	case !call.Unfinished && (step.CheckFailed() || complaint != ""):
		t.afterFailure = true
		return failed, trouble, what + " → " + cmp.Or(step.Error, complaint)
	case call.Command != "" && call.Line().ReadOnly() && len(step.Checks) == 0, call.Command == "" && len(call.Paths) > 0:
		return ran, routine, ""
	case t.afterFailure:
		t.afterFailure = false
		return ran, trouble, what
	}
	return ran, routine, what
}

// describeCall is a command, or a tool's name with its options. A tool's long texts are no options.
func describeCall(call *agent.Call) string {
	const longestOption = 60
	if call.Command != "" {
		return "`" + call.Command + "`"
	}
	parts := []string{call.Tool, call.File}
	for _, argument := range call.Named {
		if len(argument.Value) <= longestOption {
			parts = append(parts, argument.Name+"="+argument.Value)
		}
	}
	return strings.Join(parts, " ")
}

// withoutRoot spells paths from the checkout's root, so that entries hold in every checkout.
func withoutRoot(reducer *session.Reducer, text string) string {
	root := reducer.Checkout.Root
	if len(root) <= 1 {
		return text
	}
	return strings.ReplaceAll(text, root+string(filepath.Separator), "")
}

// shorten puts a text on one line and takes out its middle, since both how it starts and how it ends matter.
func shorten(text string, limit int) string {
	text = memory.OneLine(text)
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	characters := []rune(text)
	end := limit / 3
	return memory.Clip(text, limit-end) + " " + string(characters[len(characters)-end:])
}

// thin drops the lines of least worth, the middle ones first, until the turn fits. What was asked stays, if need be in part.
func (t *turn) thin(room int) {
	const workPerRequest = 900
	allowed := 0
	for _, l := range t.lines {
		if l.worth == request || l.voice == plan {
			allowed += workPerRequest + tokens(l.String())
		}
	}
	excess := t.tokens() - min(max(allowed, workPerRequest), room)
	order := make([]int, len(t.lines)-1) // the last line is part of the turn's key
	for i := range order {
		order[i] = i
	}
	fromMiddle := func(i int) int { return max(2*i-len(order), len(order)-2*i) }
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(t.lines[a].worth, t.lines[b].worth), cmp.Compare(fromMiddle(a), fromMiddle(b)))
	})
	for _, i := range order {
		l := &t.lines[i]
		if excess <= 0 {
			break
		}
		excess -= tokens(l.String())
		if l.asks() {
			l.text = shorten(l.text, remarkChars)
			excess += tokens(l.String())
		} else {
			l.text = ""
		}
	}
	t.lines = slices.DeleteFunc(t.lines, func(l line) bool { return l.text == "" })
}

func (t *turn) tokens() (sum int) {
	for _, l := range t.lines {
		sum += tokens(l.String())
	}
	return sum
}

// tokens errs on the high side: code takes about three and a half bytes a token, and other scripts than Latin up to a token a character.
func tokens(text string) int {
	ascii := 0
	for _, b := range []byte(text) {
		if b < utf8.RuneSelf {
			ascii++
		}
	}
	return 1 + ascii*2/7 + utf8.RuneCountInString(text) - ascii
}
