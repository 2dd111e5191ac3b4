package brief

import (
	"cmp"
	"fmt"
	"slices"

	"carryover/src/internal/curate/guard"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/rank"
	"carryover/src/internal/store"
)

// How many of the newest entries with each claim are weighed for a briefing.
const (
	alwaysWeighed  = 150
	asAskedWeighed = 40
	ifRoomWeighed  = 10
	pinsWeighed    = 40
)

const (
	// besideEntries is the part of a briefing that is kept for its frames, the last session and the usual commands.
	besideEntries = 1300
	// trialSessions is for how many sessions an entry stays in the briefing if nothing confirms it or calls it up.
	trialSessions = 50
	// askToSaveKey is what the ledger knows the request to save a change of mind by.
	askToSaveKey = "ask to save"
)

// briefingEntries are what every window is to know: the pins, and then the entries with the strongest claims that have room.
// The choice does not depend on what a window holds, so asking again never draws weaker ones.
func (r *request) briefingEntries(budget int) ([]Hit, error) {
	hits, err := r.gather(func(st workspace.Store, found *rank.Numbers) {
		found.Add(st.Marked(pinsWeighed))
		found.Add(st.Cued(store.BriefingCue(memory.Always), alwaysWeighed))
		found.Add(st.Cued(store.BriefingCue(memory.AsAsked), asAskedWeighed))
		found.Add(st.Cued(store.BriefingCue(memory.IfRoom), ifRoomWeighed))
	})
	if err != nil {
		return nil, err
	}
	guarded, err := r.guardedGuesses()
	if err != nil {
		return nil, err
	}
	hits = slices.DeleteFunc(hits, func(h Hit) bool { return !h.Pinned && !h.Entry() }) // a shared command or todo has its own section
	hits, err = r.withoutFaded(append(hits, guarded...))
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(hits, func(a, b Hit) int {
		return cmp.Or(cmp.Compare(precedence(b), precedence(a)), cmp.Compare(b.Sessions, a.Sessions), b.LastSeen.Compare(a.LastSeen))
	})
	var chosen []Hit
	room := max(budget-besideEntries, budget/2)
	sharedRoom := budget / 4
	for _, h := range hits {
		size := chars(r.entryLine(h)) + 1
		repeated := slices.ContainsFunc(chosen, func(other Hit) bool { return other.ID == h.ID || other.Text == h.Text })
		crowds := !h.Pinned && (size > room || h.SharedFile != "" && size > sharedRoom)
		if repeated || crowds || size > budget || !r.stillTrue(h) || !r.window.Held[h.ID] && r.alreadyWritten(h) {
			continue
		}
		room -= size
		if h.SharedFile != "" {
			sharedRoom -= size
		}
		h.Why = "in the briefing"
		if h.Pinned {
			h.Why = "pinned"
		}
		chosen = append(chosen, h)
	}
	return chosen, nil
}

// precedence orders the candidates for a briefing: the user's own choices come before a model's.
func precedence(h Hit) int {
	switch {
	case h.Pinned:
		return 5
	case h.SharedFile != "":
		return 1
	case h.InUsersWords() || h.Adopted():
		return 4
	case h.Always:
		return 3
	case h.Saved():
		return 2
	}
	return 0
}

// guardedGuesses are the guesses of an earlier release that the user has made their own by guarding them.
func (r *request) guardedGuesses() (hits []Hit, err error) {
	guards, _ := guard.Load(r.w.Env) // status reports a file that cannot be read
	var ids []string
	for _, g := range guards {
		if g.HoldsIn(r.w.Project.ID) {
			ids = append(ids, g.Memory)
		}
	}
	all, err := r.withIDs(ids)
	for _, h := range all {
		if h.Guess() && h.Holds(r.Now, r.Branch) {
			h.Kept = true
			hits = append(hits, h)
		}
	}
	return hits, err
}

// withIDs loads the memories with these ids, of any status.
func (r *request) withIDs(ids []string) (hits []Hit, err error) {
	if len(ids) == 0 {
		return nil, nil
	}
	for _, st := range r.stores {
		rows, err := st.WithIDs(ids)
		if err != nil {
			return nil, fmt.Errorf("look memories up: %w", err)
		}
		for _, row := range rows {
			hits = append(hits, rank.HitOf(st, row))
		}
	}
	return hits, nil
}

// onTrial recognises the entries that have only one session and a model's judgement behind their place in the briefing.
func onTrial(h Hit) bool {
	own := !h.Global && h.Project == ""
	return own && h.Source == memory.ByModel && h.Sessions < 2 && h.Claim() != memory.OnCue && !h.Adopted()
}

// withoutFaded leaves out the entries whose trial has passed without a cue calling them up. They are still told on their cues.
func (r *request) withoutFaded(hits []Hit) ([]Hit, error) {
	st := r.w.Own.Store
	if st == nil || !slices.ContainsFunc(hits, onTrial) {
		return hits, nil
	}
	trialBegan, err := st.SessionsAgo(trialSessions)
	if err != nil || trialBegan.IsZero() {
		return hits, err
	}
	calledUp, err := st.CalledUpSince(trialBegan)
	if err != nil {
		return nil, fmt.Errorf("list the entries that were called up: %w", err)
	}
	return slices.DeleteFunc(hits, func(h Hit) bool {
		return onTrial(h) && h.LastSeen.Before(trialBegan) && !slices.Contains(calledUp, h.ID)
	}), nil
}

// askToSave asks the agent, once in a window that is told of entries, to keep a change of mind at once.
func (r *request) askToSave() Section {
	const text = "When the user changes or withdraws one of these, call carryover's `save` at once with what holds now, " +
		"and its id as `supersedes`."
	if r.inSubagent || r.window.Held[askToSaveKey] || r.w.MaySave() != nil {
		return Section{}
	}
	return Section{Frame: "From carryover:", Share: 0.1, First: true, Lines: []Line{{Key: askToSaveKey, Text: text}}}
}
