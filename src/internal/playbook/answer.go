package playbook

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
	"carryover/src/internal/model"
)

const (
	// MaxAnswer is the longest answer, in bytes.
	MaxAnswer = 1 << 20
	// maxChanges is far more than the sessions of one request can show.
	maxChanges = 100
	// maxEntry is the longest text of an entry, in characters.
	maxEntry = 1200
)

// ErrUnusable wraps every reason for which an answer as a whole is of no use.
var ErrUnusable = errors.New("the answer cannot be used")

func unusable(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrUnusable, fmt.Sprintf(format, args...))
}

var errSaysNothing = unusable("it fills in the form, and says nothing of these sessions")

// op says what a change does.
type op string

const (
	add     op = "add"
	confirm op = "confirm"
	rewrite op = "rewrite"
	retire  op = "retire"
)

// answer is what a model sends back.
type answer struct {
	Changes  []change  `json:"changes"`
	Misfires []misfire `json:"misfires"`
	Sessions []account `json:"sessions"`
}

// change is one change to the playbook. What is nil or empty is not given.
type change struct {
	Op    op          `json:"op"`
	Quote string      `json:"quote"`
	ID    string      `json:"id"`
	Kind  memory.Kind `json:"kind"`
	Text  string      `json:"text"`

	Always   *bool   `json:"always"`
	Until    *string `json:"until"`
	Branch   *string `json:"branch"`
	Personal bool    `json:"personal"`
	// Everywhere quotes the words in which the user said that it holds in all their projects.
	Everywhere string `json:"everywhere"`

	Words    []string `json:"words"`
	Files    []string `json:"files"`
	Commands []string `json:"commands"`
	Errors   []string `json:"errors"`

	Merges      []string `json:"merges"`
	Contradicts string   `json:"contradicts"`

	// Guard is the command by which a rule was broken, and Needs the check that should have come before it.
	Guard string `json:"guard"`
	Needs string `json:"needs"`
}

// account is what a model makes of one session.
type account struct {
	Session string   `json:"session"`
	Title   string   `json:"title"`
	Outcome string   `json:"outcome"`
	Open    []string `json:"open"`
	Minor   bool     `json:"minor"`
}

const (
	aText  = `{"type":"string"}`
	aList  = `{"type":"array","items":{"type":"string"}}`
	aFlag  = `{"type":"boolean"}`
	orNull = `{"anyOf":[{"type":"string"},{"type":"null"}]}`
)

// schema is the JSON Schema of an answer. quote comes before text, so that a model finds its evidence before it makes its claim.
const schema = `{"type":"object","additionalProperties":false,"required":["changes","misfires","sessions"],"properties":{` +
	`"changes":{"type":"array","items":{"type":"object","additionalProperties":false,` +
	`"required":["op","quote","id","kind","text","always","until","branch","personal","everywhere",` +
	`"words","files","commands","errors","merges","contradicts","guard","needs"],"properties":{` +
	`"op":{"type":"string","enum":["add","confirm","rewrite","retire"]},"quote":` + aText + `,"id":` + aText + `,` +
	`"kind":{"type":"string","enum":["preference","fact","decision","failure","pitfall","procedure",""]},"text":` + aText + `,` +
	`"always":{"anyOf":[{"type":"boolean"},{"type":"null"}]},"until":` + orNull + `,"branch":` + orNull + `,` +
	`"personal":` + aFlag + `,"everywhere":` + aText + `,` +
	`"words":` + aList + `,"files":` + aList + `,"commands":` + aList + `,"errors":` + aList + `,` +
	`"merges":` + aList + `,"contradicts":` + aText + `,"guard":` + aText + `,"needs":` + aText + `}}},` +
	`"misfires":{"type":"array","items":{"type":"object","additionalProperties":false,` +
	`"required":["id","cue","instead"],"properties":{"id":` + aText + `,"cue":` + aText + `,"instead":` + aList + `}}},` +
	`"sessions":{"type":"array","items":{"type":"object","additionalProperties":false,` +
	`"required":["session","title","outcome","open","minor"],"properties":{` +
	`"session":` + aText + `,"title":` + aText + `,"outcome":` + aText + `,"open":` + aList + `,"minor":` + aFlag + `}}}}}`

// readAnswer reads the JSON object in a text, which a model may have put in a code fence. Its errors never quote the text.
func readAnswer(text []byte) (a answer, err error) {
	start, end := bytes.IndexByte(text, '{'), bytes.LastIndexByte(text, '}')
	if start < 0 || end < start {
		return a, unusable("it holds no whole JSON object")
	}
	err = json.Unmarshal(model.LongestObject(text), &a)
	mismatch, isMismatch := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case isMismatch:
		return a, unusable("its %s cannot be a JSON %s", mismatch.Field, mismatch.Value)
	case err != nil:
		return a, unusable("its JSON is broken")
	case a.Changes == nil:
		return a, unusable(`it has no list of "changes"`)
	case len(a.Changes) > maxChanges:
		return a, unusable("it has more than %d changes", maxChanges)
	}
	return a, nil
}
