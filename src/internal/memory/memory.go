// Package memory holds the domain types that every other package speaks in.
package memory

import (
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Limits on what one memory may hold, in characters.
const (
	MaxText     = 20_000
	MaxQuote    = 300
	MaxPrompt   = 600
	MaxOutcome  = 1_000
	MaxFiles    = 200
	MaxIDLength = 512
	MaxCues     = 20
	MaxCue      = 200
)

// RulesVersion numbers the rules that make memories from transcripts. Raising
// it makes every project learn its transcripts again, once.
const RulesVersion = 3

// Kind says what sort of thing a memory records.
type Kind string

// The kinds of memory.
const (
	Decision   Kind = "decision"
	Constraint Kind = "constraint"
	Command    Kind = "command"
	Fix        Kind = "fix"
	Failure    Kind = "failure"
	Question   Kind = "question"
	Todo       Kind = "todo"
	Fact       Kind = "fact"
	Summary    Kind = "summary"
	Episode    Kind = "episode"
	Note       Kind = "note"
	Preference Kind = "preference"
	Pitfall    Kind = "pitfall"
	Procedure  Kind = "procedure"
)

// Kinds lists every kind.
var Kinds = []Kind{
	Decision, Constraint, Command, Fix, Failure, Question, Todo, Fact, Summary, Episode, Note, Preference, Pitfall, Procedure,
}

// History reports whether the kind records what happened, which stays true,
// rather than a claim about the project, which can go stale.
func (k Kind) History() bool { return k == Episode || k == Summary }

// Open reports whether the kind is open work, which ends by being done.
func (k Kind) Open() bool { return k == Todo || k == Question }

// Status says whether a memory still holds. Only active ones are injected.
type Status string

// The statuses of a memory.
const (
	Active     Status = "active"
	Stale      Status = "stale"
	Superseded Status = "superseded"
	Done       Status = "done"
	// Dismissed memories were turned down by the user, and are not learned again.
	Dismissed Status = "dismissed"
)

// Statuses lists every status.
var Statuses = []Status{Active, Stale, Superseded, Done, Dismissed}

// Source says who wrote a memory.
type Source string

// The sources of a memory.
const (
	ByRule   Source = "rule"
	ByModel  Source = "model"
	ByUser   Source = "user"
	ByAgent  Source = "agent"
	ByImport Source = "import"
)

// Sources lists every source.
var Sources = []Source{ByRule, ByModel, ByUser, ByAgent, ByImport}

// Memory is one thing worth carrying into a later session. Its JSON form is
// the public format of --json, export and import.
type Memory struct {
	ID        string    `json:"id"`
	Kind      Kind      `json:"kind"`
	Status    Status    `json:"status"`
	Source    Source    `json:"source"`
	Text      string    `json:"text"`
	CreatedAt time.Time `json:"created_at"`
	SessionID string    `json:"session_id"`
	Files     []string  `json:"files"`
	Evidence  Evidence  `json:"evidence"`

	// LastSeen is when it was last said or proved. Count says how often, and
	// Sessions in how many sessions; the store derives both from its sightings.
	LastSeen time.Time `json:"last_seen"`
	Count    int       `json:"count"`
	Sessions int       `json:"sessions"`
	// UpdatedAt is when it last changed in a way that holds on every machine.
	UpdatedAt time.Time `json:"updated_at"`
	// Machine is where it was made, if that is known.
	Machine string `json:"machine,omitempty"`
	// Agent is the client in whose session it was first made, if any.
	Agent string `json:"agent,omitempty"`
	// Rules is the RulesVersion that made it, or 0 if no rule did.
	Rules int `json:"rules_version,omitempty"`
	// Edited says that the user corrected it, so learning leaves it alone.
	Edited bool `json:"edited,omitempty"`
	// Pinned memories are in every context pack.
	Pinned bool `json:"pinned,omitempty"`
	// Kept says that the user looked it over and let it stand.
	Kept bool `json:"kept,omitempty"`
	// Always entries are in every briefing. The others are told when a cue fires.
	Always bool `json:"always,omitempty"`
	// Until is the last day on which it holds, as 2006-01-02, and Branch the only branch. Either may be empty.
	Until  string `json:"until,omitempty"`
	Branch string `json:"branch,omitempty"`
	// Personal says that it would hold in the user's other projects too. It gets there only if they agree.
	Personal bool `json:"personal,omitempty"`
	// Contradicts is the id of an entry that it goes against, and that the keeper could not change.
	Contradicts string `json:"contradicts,omitempty"`
	// Verified marks a command whose output proved that it passed.
	Verified     bool   `json:"verified,omitempty"`
	SupersededBy string `json:"superseded_by,omitempty"`
	// StaleReason says why the status is stale.
	StaleReason string `json:"stale_reason,omitempty"`
	// Cues name the occasions on which it is worth hearing.
	Cues Cues `json:"cues,omitzero"`
	// SharedFile is the file in the repository that a team memory came from.
	SharedFile string `json:"shared_file,omitempty"`

	// Sightings are its occasions. The store fills them in only on request.
	Sightings []Sighting `json:"sightings,omitempty"`

	// Guards say what the user's guards on this machine watch for it. They are only shown: never stored, and never read back.
	Guards []string `json:"guards,omitempty"`
	// Gone are the names that it cites and that this checkout has lost. They too are only shown.
	Gone []string `json:"gone,omitempty"`
	// SharedAs is the file in the repository as which the user shared it. It too is only shown.
	SharedAs string `json:"shared_as,omitempty"`

	// Global and Project say where a result was found; they are not stored.
	Global  bool   `json:"global,omitempty"`
	Project string `json:"project,omitempty"`
}

// Evidence points to what a memory came from.
type Evidence struct {
	MessageID string `json:"message_id,omitempty"`
	Branch    string `json:"branch,omitempty"`
	Commit    string `json:"commit,omitempty"`
	Quote     string `json:"quote,omitempty"`
}

// NewID derives an id from what a memory came from, so that reading the same
// source again names the same memory.
func NewID(origin ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(origin, "\x00")))
	return strings.ToLower(base32.HexEncoding.EncodeToString(sum[:7])[:10])
}

// ParseKind reads a kind in any letter case.
func ParseKind(s string) (Kind, error) { return parseOne("kind", s, Kinds) }

// ParseStatus reads a status in any letter case.
func ParseStatus(s string) (Status, error) { return parseOne("status", s, Statuses) }

// ParseSource reads a source in any letter case.
func ParseSource(s string) (Source, error) { return parseOne("source", s, Sources) }

func parseOne[T ~string](what, s string, all []T) (T, error) {
	v := T(strings.ToLower(strings.TrimSpace(s)))
	if slices.Contains(all, v) {
		return v, nil
	}
	names := make([]string, len(all))
	for i, v := range all {
		names[i] = string(v)
	}
	return "", fmt.Errorf("unknown %s %q: use one of %s", what, Clip(s, 40), strings.Join(names, ", "))
}
