// Package playbook has a model keep a project's playbook. Code digests the sessions, checks the model's answer against
// them, and applies the changes. One request and one answer serve every model: a background one, or the user's own session.
package playbook

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"carryover/src/internal/evidence/learn"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
)

// Choice picks the waiting transcripts that a keeper is to read.
type Choice func(store.Cursor) bool

// Recent is all that waits, but for the older sessions that a first start left out.
func Recent(d store.Cursor) bool { return d.Schedule != store.Older }

// All is all that waits.
func All(store.Cursor) bool { return true }

// Keeper makes the requests of one project, and applies their answers.
type Keeper struct {
	w *workspace.Workspace
	// st is nil for a project that has no store yet.
	st     *store.Store
	choice Choice
	room   room
	// unasked says that it runs in the background, where the auto_ settings apply.
	unasked bool
}

// NewKeeper makes a keeper, unless the settings forbid learning.
func NewKeeper(w *workspace.Workspace, choice Choice) (*Keeper, error) {
	if err := w.MaySave(); err != nil {
		return nil, err
	}
	st, err := w.Store()
	return &Keeper{w: w, st: st, choice: choice, room: roomWithin(0)}, err
}

func (k *Keeper) waiting() ([]store.Cursor, error) {
	if k.st == nil {
		return nil, nil
	}
	all, err := k.st.Undigested()
	return inTimeOrder(slices.DeleteFunc(all, func(d store.Cursor) bool { return !k.choice(d) })), err
}

// next is the request that waits, or nil.
func (k *Keeper) next() (*batch, error) {
	waiting, err := k.waiting()
	if err != nil {
		return nil, err
	}
	// A session that has also drawn a useless answer by itself goes last, so that it holds no other back.
	slices.SortStableFunc(waiting, func(a, b store.Cursor) int { return cmp.Compare(max(a.Failures, 1), max(b.Failures, 1)) })
	b := new(batch)
	for _, cursor := range waiting {
		// The session's state and its secrets' places must be known first.
		if err := learn.FromTranscriptIfAny(k.w, cursor.Path, cursor.Dir, false); err != nil {
			return nil, err
		}
		cursor, err := k.st.Cursor(cursor.Path)
		if err != nil {
			return nil, fmt.Errorf("look up how far the transcript was learned: %w", err)
		}
		d, err := k.readDigest(cursor)
		if err != nil {
			return nil, err
		}
		worthwhile, err := k.worthAsking(d)
		if err != nil {
			return nil, err
		}
		if worthwhile && !b.take(d, k.room.digests) {
			break
		}
		if !worthwhile && (len(d.turns) == 0 || !cursor.Live) {
			if err := d.saveCursor(k.st, nil); err != nil {
				return nil, err
			}
		}
	}
	if len(b.parts) == 0 {
		return nil, nil
	}
	return b, nil
}

// askedFact holds the extent of the request that Next gave last, or once that is answered a hash of the answer.
const askedFact = "keeper's request"

// Next is the request that waits, whole and in words, or "".
func (k *Keeper) Next() (string, error) {
	b, err := k.next()
	if b == nil {
		return "", err
	}
	prompt, err := k.word(b)
	if err != nil {
		return "", err
	}
	encoded, _ := json.Marshal(b.extent()) // it holds only strings
	if err := k.st.SetFact(askedFact, string(encoded)); err != nil {
		return "", fmt.Errorf("note the request: %w", err)
	}
	return instructions + "\n" + prompt, nil
}

// ErrNoRequest says that there is nothing for an answer to be about.
var ErrNoRequest = errors.New("no request waits for this answer; `carryover learn --next` prints the next one")

// Apply takes an answer to the request that Next gave. If it fails, nothing is changed and the request still waits.
func (k *Keeper) Apply(text []byte) (Result, error) {
	a, err := readAnswer(text)
	if err != nil {
		return Result{}, err
	}
	hash := memory.NewID(string(text))
	asked, err := k.asked(a, hash)
	if err != nil {
		return Result{}, err
	}
	result, err := k.apply(asked, a)
	if err != nil {
		return result, err
	}
	k.w.Changed()
	return result, k.st.SetFact(askedFact, hash)
}

// asked is the extent of the request that Next gave. Without one, only a new answer with quotes can show what it is about.
func (k *Keeper) asked(a answer, hash string) (asked []extent, err error) {
	if k.st == nil {
		return nil, ErrNoRequest
	}
	fact, err := k.st.Fact(askedFact)
	if err != nil {
		return nil, fmt.Errorf("look up the request: %w", err)
	}
	if strings.HasPrefix(fact, "[") {
		return asked, json.Unmarshal([]byte(fact), &asked)
	}
	if len(a.Changes) == 0 || fact == hash {
		return nil, ErrNoRequest
	}
	b, err := k.next()
	if b == nil {
		return nil, errors.Join(err, ErrNoRequest)
	}
	return b.extent(), nil
}
