package memory

import (
	"path"
	"slices"
	"time"
)

// EntryKinds are the kinds of which a playbook is made. The keeper writes the first six.
var EntryKinds = []Kind{Preference, Fact, Decision, Failure, Pitfall, Procedure, Constraint, Fix}

// Cues name the moments at which a memory is worth hearing.
type Cues struct {
	// Words are phrases of a prompt, Commands the starts of command lines, and Errors pieces of a failure's output.
	Words    []string `json:"words,omitempty"`
	Commands []string `json:"commands,omitempty"`
	Errors   []string `json:"errors,omitempty"`

	// Command and Error are the exact line and the error's signature of a failure whose cure was proved.
	Command string `json:"command,omitempty"`
	Error   string `json:"error,omitempty"`
	// Actions are the forms of the commands that failed in that way, such as "form:git push --force".
	Actions []string `json:"actions,omitempty"`
}

// Written reports whether somebody chose words, commands or errors that call the memory up.
func (c Cues) Written() bool { return len(c.Words)+len(c.Commands)+len(c.Errors) > 0 }

// Clone is a copy that shares no list with c.
func (c Cues) Clone() Cues {
	c.Words = slices.Clone(c.Words)
	c.Commands = slices.Clone(c.Commands)
	c.Errors = slices.Clone(c.Errors)
	c.Actions = slices.Clone(c.Actions)
	return c
}

// Entry reports whether a memory belongs to the playbook: somebody saved it, the keeper worded it, or the user adopted it.
func (m Memory) Entry() bool {
	return slices.Contains(EntryKinds, m.Kind) && (m.Source != ByRule || m.Adopted())
}

// Adopted reports whether the user has kept, edited or pinned a memory.
func (m Memory) Adopted() bool { return m.Kept || m.Edited || m.Pinned }

// Saved reports whether a memory was stored on request: the user's, or their agent's.
func (m Memory) Saved() bool { return m.Source == ByUser || m.Source == ByAgent }

// Guess reports whether the rules of an earlier release took a memory for a wish, and nobody has confirmed that.
func (m Memory) Guess() bool {
	if m.Source != ByRule || m.Adopted() {
		return false
	}
	switch m.Kind {
	case Preference, Constraint, Decision:
		return true
	case Fact:
		return len(m.Cues.Actions) > 0
	case Pitfall:
		return m.Cues.Error == ""
	}
	return false
}

// Reports says that a memory is an account of work that was copied down, such as a commit's message.
func (m Memory) Reports() bool {
	return m.Kind == Fact && m.Source == ByRule && len(m.Cues.Actions) == 0
}

// InUsersWords reports whether the user wrote an entry's text themselves.
func (m Memory) InUsersWords() bool { return m.Entry() && m.Source == ByUser && m.SharedFile == "" }

// Lasting reports whether a memory is meant to steer later sessions, so that the user should know of it.
func (m Memory) Lasting() bool { return m.Entry() || m.Kind == Pitfall && !m.Guess() }

// Limited reports whether an entry holds only until a day, or only on a branch.
func (m Memory) Limited() bool { return m.Until != "" || m.Branch != "" }

// Expired reports whether an entry's last day lies before now's.
func (m Memory) Expired(now time.Time) bool {
	return m.Until != "" && m.Until < now.Format(time.DateOnly)
}

// Holds reports whether a memory is in force at a time, on a branch.
func (m Memory) Holds(now time.Time, branch string) bool {
	fitsPattern, _ := path.Match(m.Branch, branch) // a name that is no pattern stands for itself
	onBranch := m.Branch == "" || m.Branch == branch || fitsPattern
	return m.Status == Active && onBranch && !m.Expired(now)
}

// Claim says how strong an entry's claim to a place in the briefing is.
type Claim int

// The claims, from none to the strongest.
const (
	// OnCue entries wait for their moment.
	OnCue Claim = iota
	// IfRoom entries have no cue that could call them up.
	IfRoom
	// AsAsked entries were saved or adopted without cues, and so are meant to be known.
	AsAsked
	// Always entries are marked for every briefing.
	Always
)

// Claim is the memory's claim to a place in the briefing.
func (m Memory) Claim() Claim {
	cued := m.Cues.Written() || m.Cues.Command != "" || m.Cues.Error != ""
	switch {
	case !m.Entry():
		return OnCue
	case m.Always:
		return Always
	case cued:
		return OnCue
	case m.Saved() || m.Adopted():
		return AsAsked
	case len(m.Files) > 0:
		return OnCue
	}
	return IfRoom
}

// IsEarlierWording reports whether sync made a memory, in format 2, of an edit that another had overwritten.
func (m Memory) IsEarlierWording() bool {
	return m.Status == Superseded && m.ID == NewID("edit", m.SupersededBy, m.Text)
}
