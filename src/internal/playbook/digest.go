package playbook

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"carryover/src/internal/session"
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
	typedChars      = 12000
	pastedChars     = 700
	planChars       = 1500
	conclusionChars = 1400
	remarkChars     = 500
	commandChars    = session.CallChars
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

	// ranWorth is what the next call is worth: more after a failure, since it may be the cure.
	ranWorth worth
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

// digestOf words a turn's messages. withoutRoot spells paths so that they hold in every checkout.
func digestOf(read *session.Turn, withoutRoot func(string) string) *turn {
	t := &turn{id: read.ID, session: read.Session, offset: read.Offset, opens: read.Opens()}
	for _, m := range read.Messages {
		m.Text = withoutRoot(m.Text)
		m.Pasted = withoutRoot(m.Pasted)
		t.add(m)
	}
	return t
}

func (t *turn) add(m session.Message) {
	say := func(who voice, rank worth, text string, limit int) {
		text = session.Shorten(text, limit)
		told := func(l line) bool { return l.voice == who && l.text == text && rank < conclusion }
		if text != "" && !slices.ContainsFunc(t.lines[max(0, len(t.lines)-40):], told) {
			t.lines = append(t.lines, line{voice: who, text: text, worth: rank, message: m.ID, branch: m.Branch, at: m.At})
			t.messages = append(t.messages, m.ID)
		}
	}
	switch m.Voice {
	case session.Sent:
		say(program, request, m.Text+"\n"+m.Pasted, pastedChars)
	case session.Typed, session.Remembered:
		own, quoted := splitQuoted(m.Text)
		say(typed, request, own, typedChars)
		say(pasted, conclusion, quoted+m.Pasted, pastedChars)
	case session.Planned:
		say(plan, conclusion, m.Text, planChars)
	case session.Chose:
		say(choice, request, m.Text, pastedChars)
	case session.Interrupted:
		say(stopped, conclusion, "the user interrupted the agent", commandChars)
	case session.TurnedDown:
		if m.Text != "" {
			say(stopped, conclusion, "the user turned down "+m.Text, 2*commandChars)
		}
	case session.Guarded:
		if m.Text != "" {
			say(stopped, trouble, "the user's guard stopped "+m.Text, 2*commandChars)
		}
	case session.Replied:
		if !m.Aside {
			say(replied, conclusion, m.Text, conclusionChars)
		}
	case session.Looked:
		t.demoteReply()
	case session.Edited:
		t.demoteReply()
		say(edited, routine, m.Text, commandChars)
	case session.Failed:
		t.demoteReply()
		say(failed, trouble, m.Text, 2*commandChars)
		t.ranWorth = trouble
	case session.Ran:
		t.demoteReply()
		say(ran, t.ranWorth, m.Text, 2*commandChars)
		t.ranWorth = routine
	}
}

// splitQuoted parts a prompt's own lines from those that it quotes with ">".
func splitQuoted(prompt string) (own, quoted string) {
	var ownLines, quotedLines strings.Builder
	for line := range strings.Lines(prompt) {
		if strings.HasPrefix(line, "> ") {
			quotedLines.WriteString(line + "\n")
		} else {
			ownLines.WriteString(line)
		}
	}
	if strings.TrimSpace(ownLines.String()) == "" { // with nothing said of it, it is no quotation
		return prompt, ""
	}
	return ownLines.String(), quotedLines.String()
}

// demoteReply shortens what the agent last said, since it only led up to more work. A few words that follow no failure go.
func (t *turn) demoteReply() {
	const fewWords = 160
	last := len(t.lines) - 1
	if last < 0 || t.lines[last].voice != replied || t.lines[last].worth != conclusion {
		return
	}
	reply := &t.lines[last]
	reply.text = session.Shorten(reply.text, remarkChars)
	switch {
	case last > 0 && t.lines[last-1].voice == failed:
		reply.worth = trouble
	case len(reply.text) < fewWords:
		t.lines = t.lines[:last]
	default:
		reply.worth = remark
	}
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
		size := tokens(l.String())
		fitting := utf8.RuneCountInString(l.text) * (size - excess) / size
		excess -= size
		if l.asks() {
			l.text = session.Shorten(l.text, max(remarkChars, fitting))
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
