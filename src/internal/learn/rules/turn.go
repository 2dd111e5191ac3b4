package rules

import (
	"slices"
	"strings"
	"time"

	"carryover/src/internal/agent"
	"carryover/src/internal/memory"
	"carryover/src/internal/secret"
)

const (
	maxChanged = 20
	maxRead    = 8
	// pleasantry is the length below which a reply to "thanks" says nothing.
	pleasantry = 300
)

// Turn is a prompt and all that followed it, as far as it has been read.
type Turn struct {
	ID      string
	Session string
	Offset  int64
	// Steps counts the steps taken. The count of a turn read again, or copied
	// into another file, tells which steps are new.
	Steps int

	opener   Step
	last     time.Time
	outcome  string
	changed  []string
	read     []string
	commit   string
	withheld bool
	// secrets are values that a prompt gave away, and forgotten are statements
	// that the user has since forgotten. Neither may be repeated.
	secrets, forgotten []string
	// worked says that Claude opened a file of the project, or ran a check.
	worked bool
	// echoing is set while replies would only repeat memory, and idle while
	// they answer a mere "ok".
	echoing, idle bool
}

// NewTurn starts a turn at its first step, which is yet to be taken.
func NewTurn(first Step) *Turn {
	return &Turn{ID: first.ID, Session: first.Session, Offset: first.Offset, opener: first}
}

// Take adds the next step, and returns it without what the turn may not keep.
func (t *Turn) Take(s Step) Step {
	t.Steps++
	t.last = s.At
	t.withheld = t.withheld || s.Withheld
	s.Session = t.Session
	if t.secrets = append(t.secrets, s.secrets...); len(t.secrets)+len(t.forgotten) > 0 {
		s.rewrite(t.Blank)
	}
	switch s.Kind {
	case agent.Prompt:
		t.idle = !s.Opens
	case agent.Reply:
		if t.withheld || t.echoing || t.idle && len(s.Text) < pleasantry && !strings.HasSuffix(t.outcome, "?") || t.opener.OnlySaid && !t.worked {
			s.Text = ""
		} else if s.Text != "" {
			t.outcome = s.Text
		}
	case agent.Recap, agent.Compaction:
	default:
		t.idle = false
		t.worked = t.worked || s.File != "" || len(s.Checks) > 0
		t.echoing = s.Ours || t.echoing && !s.Alters && len(s.Checks) == 0
		if s.Commit.Hash != "" {
			t.commit = s.Commit.Hash
		}
		if s.File != "" && s.Alters {
			t.changed = addFirst(t.changed, s.File, maxChanged)
		} else if s.File != "" {
			t.read = addFirst(t.read, s.File, maxRead)
		}
	}
	return s
}

// Withheld reports whether none of the turn's words may be kept.
func (t *Turn) Withheld() bool { return t.withheld }

// Forget keeps a statement's words out of what the turn stores from here on.
func (t *Turn) Forget(said Statement) { t.forgotten = append(t.forgotten, said.Quote, said.Text) }

// Blank is text without what the turn may not repeat.
func (t *Turn) Blank(text string) string {
	return Without(secret.Hide(text, t.secrets), t.forgotten...)
}

// real reports whether a person asked for something and got it, or some of it.
func (t *Turn) real() bool {
	return t.opener.Opens && !t.withheld && (t.outcome != "" || len(t.changed) > 0)
}

// Episode is the turn's own memory, or its retraction if it has none.
func (t *Turn) Episode() Change {
	m := t.opener.Memory(memory.Episode, 0, t.Blank(t.opener.Text), "")
	if !t.real() {
		return Change{Retract, m}
	}
	if t.outcome != "" {
		m.Text += memory.OutcomeMark + t.outcome
	}
	m.SessionID, m.LastSeen, m.Evidence.Commit = t.Session, t.last, t.commit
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
	list = append(slices.DeleteFunc(list, func(old string) bool { return old == item }), item)
	return list[max(0, len(list)-most):]
}
