package playbook

import (
	"errors"
	"fmt"
	"slices"

	"carryover/src/internal/evidence/learn"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/words"
	"carryover/src/internal/store"
)

// firstSessions is how many of a project's earlier sessions a first start learns.
const firstSessions = 30

// Begin chooses what a project's first start learns: its newest sessions. The rest wait for `learn --all`.
func Begin(w *workspace.Workspace) error {
	k, err := NewKeeper(w, func(d store.Cursor) bool { return !d.Live })
	if err != nil {
		return err
	}
	waiting, err := k.waiting()
	if len(waiting) == 0 {
		return err
	}
	newest := store.WhenAsked
	if InBackground(w) {
		newest = store.Due
	}
	return k.st.Write(func(tx *store.Tx) error {
		for i, d := range waiting {
			schedule := newest
			if i < len(waiting)-firstSessions {
				schedule = store.Older
			}
			if err := tx.SetSchedule(d.Path, schedule); err != nil {
				return fmt.Errorf("schedule %s: %w", d.Path, err)
			}
		}
		return nil
	})
}

// Cost is about what it takes to have some sessions read.
type Cost struct {
	Sessions int `json:"sessions"`
	Calls    int `json:"calls"`
	Tokens   int `json:"tokens"`
}

func (c Cost) String() string {
	return fmt.Sprintf("about %s and %d,000 tokens", words.Count(c.Calls, "model call"), (c.Tokens+999)/1000)
}

// callTokens is about what a call takes beside its digests: the instructions, a playbook of middling size, and the answer.
const callTokens = 6000

// Estimate digests what waits, and counts the calls that Run would make. imported are transcripts that may not be learned yet.
func (k *Keeper) Estimate(imported []learn.Transcript) (Cost, error) {
	k.fitModel()
	waiting, err := k.waiting()
	if err != nil {
		return Cost{}, err
	}
	for _, t := range imported {
		if !slices.ContainsFunc(waiting, func(d store.Cursor) bool { return d.Path == t.Path }) {
			waiting = append(waiting, store.Cursor{Path: t.Path, Dir: t.Dir})
		}
	}
	var cost Cost
	b := &batch{keys: map[string]bool{}}
	endCall := func() {
		if len(b.parts) > 0 {
			cost.Calls++
			cost.Tokens += callTokens + b.tokens
		}
		b = &batch{keys: b.keys}
	}
	for _, cursor := range waiting {
		d, err := k.readDigest(cursor)
		if err != nil {
			return cost, err
		}
		d.turns = slices.DeleteFunc(d.turns, func(t *turn) bool { return b.keys[t.key()] })
		worthwhile, err := k.worthAsking(d)
		if err != nil {
			return cost, err
		}
		if !worthwhile {
			continue
		}
		cost.Sessions++
		for len(d.turns) > 0 {
			if !b.take(d, k.room.digests) {
				endCall()
			}
			d.turns = slices.DeleteFunc(d.turns, func(t *turn) bool { return b.keys[t.key()] })
		}
	}
	endCall()
	return cost, nil
}

// Backlog is what waits for the keeper, judged from sizes alone. Sessions that are still running do not count.
type Backlog struct {
	Recent Cost `json:"recent"`
	// Older sessions wait for `learn --all`.
	Older Cost `json:"older"`
}

// ReadBacklog opens no transcript, so a hook may call it.
func ReadBacklog(st *store.Store) (Backlog, error) {
	// bytesPerToken is how much transcript makes one token of digest. It varies tenfold with the size of tools' output.
	const bytesPerToken = 100
	var b Backlog
	waiting, err := st.Undigested()
	room := roomWithin(0).digests
	for _, d := range waiting {
		cost := &b.Recent
		if d.Schedule == store.Older {
			cost = &b.Older
		}
		if !d.Live {
			cost.Sessions++
			cost.Tokens += min(int(max(0, d.Read-d.Digested.Resume)/bytesPerToken), room)
		}
	}
	for _, cost := range []*Cost{&b.Recent, &b.Older} {
		cost.Calls = max((cost.Sessions+sessionsPerCall-1)/sessionsPerCall, (cost.Tokens+room-1)/room)
		cost.Tokens += cost.Calls * callTokens
	}
	return b, err
}

// The facts that keep the user from being told of a backlog twice.
const (
	// refusedFact is set while the worker finds no model that it may use.
	refusedFact = "no background model"
	// noticeFact is the last notice that was given.
	noticeFact = "backlog notice"
)

// The notices, in the order in which they can be owed.
const (
	olderNotice   = "older"
	noModelNotice = "no model"
)

// NoteModel records whether the worker found a model that it may use.
func NoteModel(st *store.Store, found bool) error {
	if found {
		return st.SetFact(refusedFact, "")
	}
	return st.SetFact(refusedFact, "1")
}

// Notice says, once for a project, what waits for the keeper and how to have it learned. learnCommand is how the user's client does that.
func Notice(w *workspace.Workspace, learnCommand string) (string, error) {
	st := w.Own.Store
	if st == nil || !w.Learns() {
		return "", nil
	}
	given, givenErr := st.Fact(noticeFact)
	refused, refusedErr := st.Fact(refusedFact)
	if err := errors.Join(givenErr, refusedErr); err != nil || given == noModelNotice {
		return "", err
	}
	noModel := refused != "" || !InBackground(w)
	if !noModel && given == olderNotice {
		return "", nil
	}
	b, err := ReadBacklog(st)
	if err != nil {
		return "", err
	}
	older := ""
	if b.Older.Sessions > 0 {
		older = fmt.Sprintf(" `%s --all` also learns %s, for %s.", learnCommand, words.Count(b.Older.Sessions, "older session"), b.Older)
	}
	switch {
	case noModel && b.Recent.Sessions > 0:
		return fmt.Sprintf("No background model is allowed here, so your playbook has %s waiting. `%s` learns from what waits, "+
			"with this session's model, for %s.%s", words.Count(b.Recent.Sessions, "session"), learnCommand, b.Recent, older,
		), st.SetFact(noticeFact, noModelNotice)
	case older != "":
		return fmt.Sprintf("The playbook starts from your newest %d sessions.%s", firstSessions, older), st.SetFact(noticeFact, olderNotice)
	}
	return "", nil
}
