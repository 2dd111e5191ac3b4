package session

import (
	"slices"
	"strings"
	"time"

	"carryover/src/internal/agent"
	"carryover/src/internal/memory"
	"carryover/src/internal/search/words"
)

const (
	maxChanged = 20
	maxRead    = 8
	// shortReply is the length below which a reply that follows no new work is taken for a remark.
	shortReply = 300
)

// Turn is a prompt and all that followed it, as far as it has been read.
type Turn struct {
	ID      string
	Session string
	Offset  int64
	// Steps counts the steps that are no asides. The count of a turn read
	// again, or copied into another file, tells which steps are new.
	Steps int
	// Messages are all that was said and done in it, unless it is withheld. Only Source.Turns gathers them.
	Messages []Message

	opener Step
	// request is the opening prompt, with what the user added while the agent worked.
	request string
	outcome string
	last    time.Time
	changed []string
	read    []string
	commit  string

	withheld bool
	// headless says that a program sent the latest prompt, and so it also answers the agent's questions.
	headless bool
	// forgotten are statements that the user has since forgotten, which may not be repeated.
	forgotten []string
	// opened says that the agent opened a file of the project, and worked that it changed one or ran a check.
	opened, worked bool
	// echoing is set while replies would only repeat memory.
	echoing bool
	// concluded is set while nothing has happened that a short reply could be the result of.
	concluded bool
	// interrupted says that the user stopped the agent, so the outcome is not yet the last word.
	interrupted bool
	// replied stays set if the reply turns out to be a remark, so that reading on takes no episode back.
	replied bool
	// beforeRemark is the outcome that a short reply has replaced, while that reply is the last step.
	beforeRemark *string
}

// NewTurn starts a turn at its first step, which is yet to be added.
func NewTurn(first Step) *Turn {
	return &Turn{ID: first.ID, Session: first.Session, Offset: first.Offset, opener: first}
}

// Add adds the next step, and returns it without what the turn may not keep.
func (t *Turn) Add(s Step) Step {
	if !s.Aside {
		t.Steps++
		t.last = s.At
	}
	s.Session = t.Session
	t.withheld = t.withheld || s.Withheld
	if t.withheld {
		s.dropWords()
	} else if len(t.forgotten) > 0 {
		s.rewrite(t.blank)
	}
	t.dropRemarkBefore(s)
	switch {
	case s.Kind == agent.Prompt:
		t.addPrompt(s)
	case s.Kind == agent.Reply && s.Exposed:
		t.replied = true
	case s.Kind == agent.Reply && t.onlyRemark(s.Text):
		s.Text = ""
	case s.Kind == agent.Reply:
		t.concluded = len(s.Text) >= shortReply
		if !t.concluded {
			t.beforeRemark = new(t.outcome)
		}
		t.outcome = s.Text
		t.replied = true
		t.interrupted = false
	case s.Kind == agent.Interruption:
		t.interrupted = true
	default:
		t.addWork(s)
	}
	return s
}

// dropRemarkBefore takes back a short reply that a call follows: it only led up to that.
func (t *Turn) dropRemarkBefore(s Step) {
	if s.Aside {
		return
	}
	if t.beforeRemark != nil && s.Kind.Works() {
		t.outcome = *t.beforeRemark
	}
	t.beforeRemark = nil
}

func (t *Turn) addPrompt(s Step) {
	t.headless = s.Headless
	if s.Text != "" {
		t.request = memory.Clip(strings.TrimPrefix(t.request+" / "+s.Text, " / "), memory.MaxPrompt)
	}
	// A mere "ok" after a question is its answer, and after an interruption it asks for the rest.
	t.concluded = s.Text == "" && t.outcome != "" && !strings.HasSuffix(t.outcome, "?") && !t.interrupted
}

// onlyRemark reports whether a reply says nothing of what the turn came to.
func (t *Turn) onlyRemark(reply string) bool {
	acknowledges := t.opener.OnlySaid && !t.opened && !t.worked
	return reply == "" || t.echoing || acknowledges || t.concluded && len(reply) < shortReply
}

func (t *Turn) addWork(s Step) {
	checked := len(s.Checks) > 0
	if s.File != "" || s.Kind == agent.Command && !s.Ours || s.Kind == agent.Report || s.Kind == agent.Question {
		t.concluded = false
	}
	t.opened = t.opened || s.File != ""
	t.worked = t.worked || s.File != "" && s.Alters || checked
	if s.Ours {
		t.echoing = !t.worked
	} else if s.Alters || checked {
		t.echoing = false
	}
	if s.Commit.Hash != "" {
		t.commit = s.Commit.Hash
	}
	if s.File != "" && s.Alters {
		t.changed = addFirst(t.changed, s.File, maxChanged)
	} else if s.File != "" {
		t.read = addFirst(t.read, s.File, maxRead)
	}
}

// Opens reports whether the turn starts with a prompt that is more than a nod.
func (t *Turn) Opens() bool { return t.opener.Opens }

// Withheld reports whether none of the turn's words may be kept.
func (t *Turn) Withheld() bool { return t.withheld }

// Withhold keeps all of the turn's words out of what it stores from here on.
func (t *Turn) Withhold() { t.withheld = true }

// Forget keeps a statement's words out of what the turn stores from here on.
func (t *Turn) Forget(said Statement) { t.forgotten = append(t.forgotten, said.Quote, said.Text) }

// blank is text without what the user has forgotten of the turn.
func (t *Turn) blank(text string) string {
	for _, phrase := range t.forgotten {
		text, _ = words.Blank(text, phrase, memory.Forgotten.Mark())
	}
	return text
}

// answered reports whether a person asked for something and got it, or some of it.
func (t *Turn) answered() bool {
	return t.opener.Opens && !t.withheld && (t.replied || len(t.changed) > 0)
}

// Episode is the turn's own memory, or its retraction if it has none.
func (t *Turn) Episode() Change {
	m := t.opener.Memory(memory.Episode, 0, t.blank(t.request), "")
	if !t.answered() {
		return Change{Retract, m}
	}
	m.Text = memory.Turn{Prompt: m.Text, Outcome: t.outcome}.String()
	m.SessionID = t.Session
	m.LastSeen = t.last
	m.Evidence.Commit = t.commit
	m.Files = slices.Concat(t.changed, t.read)
	return Change{Put, m}
}

// addFirst keeps the first few distinct items.
func addFirst(list []string, item string, most int) []string {
	if len(list) == most || slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// addLast keeps the latest few distinct items, the newest at the end.
func addLast(list []string, item string, most int) []string {
	list = append(without(list, item), item)
	return list[max(0, len(list)-most):]
}

func without(list []string, item string) []string {
	return slices.DeleteFunc(list, func(old string) bool { return old == item })
}
