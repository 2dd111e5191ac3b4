package playbook

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"carryover/src/internal/evidence/learn"
	"carryover/src/internal/evidence/stale"
	"carryover/src/internal/memory"
	"carryover/src/internal/session"
	"carryover/src/internal/store"
)

// Result is what an answer came to.
type Result struct {
	Sessions int       `json:"sessions"`
	Kept     []Kept    `json:"kept"`
	Dropped  []Dropped `json:"dropped"`
}

// Kept is a change that was made, with its entry as it is now.
type Kept struct {
	Op   string `json:"op"`
	ID   string `json:"id"`
	Text string `json:"text"`
}

// Dropped is a change that failed a check.
type Dropped struct {
	// Change is its place in the answer, from 1.
	Change int    `json:"change"`
	Why    string `json:"why"`
	// Name is what its text named without evidence.
	Name string `json:"name,omitempty"`

	sound bool
}

func (d Dropped) String() string {
	text := fmt.Sprintf("change %d: %s", d.Change, d.Why)
	if d.Name != "" {
		text += ": " + memory.Clip(d.Name, 100)
	}
	return text
}

// note enters what became of a change. It returns an error that is no fault of the change.
func (r *Result) note(place int, err error) error {
	f, isFault := errors.AsType[*fault](err)
	switch {
	case isFault:
		r.Dropped = append(r.Dropped, Dropped{Change: place + 1, Why: f.why, Name: f.name, sound: f.sound})
	case errors.Is(err, store.ErrRefused):
		r.Dropped = append(r.Dropped, Dropped{Change: place + 1, Why: err.Error()})
	case err != nil:
		return fmt.Errorf("apply change %d: %w", place+1, err)
	}
	return nil
}

// absurd reports whether an answer had changes, and none of them was true to the digest.
func (r *Result) absurd() bool {
	return len(r.Dropped) > 0 && len(r.Kept) == 0 && !slices.ContainsFunc(r.Dropped, func(d Dropped) bool { return d.sound })
}

// apply checks an answer, and in one transaction makes its changes and marks its sessions as read.
func (k *Keeper) apply(asked []extent, a answer) (Result, error) {
	result := Result{Kept: []Kept{}, Dropped: []Dropped{}}
	b, err := k.reread(asked)
	if err != nil {
		return result, err
	}
	l, err := learn.NewLearner(k.w, !k.unasked)
	if err != nil {
		return result, err
	}
	err = l.Write(func() error {
		e := k.editor(l.Tx)
		if err := e.takeBack(a.Misfires, b); err != nil {
			return err
		}
		if err := e.makeChanges(b, a.Changes, &result); err != nil {
			return err
		}
		if result.absurd() {
			return unusable("none of its changes passed the checks")
		}
		saysNothing := len(a.Changes) == 0 && len(a.Sessions) > 0
		for i, p := range b.parts {
			given := a.accountOf(i, p)
			saysNothing = saysNothing && given == nil
			if err := p.keepAccount(l, given); err != nil {
				return fmt.Errorf("keep the account of a session: %w", err)
			}
			if err := p.markRead(k.st); err != nil {
				return fmt.Errorf("note what the keeper has read: %w", err)
			}
		}
		if saysNothing {
			return errSaysNothing
		}
		return nil
	})
	if err == nil {
		result.Sessions = len(b.parts)
		if err := stale.CheckNames(k.w); err != nil { // upkeep tries again
			k.w.Log.Warn("the playbook could not be checked against the code", "error", err)
		}
	}
	return result, err
}

// makeChanges proves all changes against the playbook as it was, and then makes them in the order in which their words were said.
func (e editor) makeChanges(b *batch, changes []change, result *Result) error {
	c := checker{evidence: evidenceOf(b.parts...), find: e.find, cited: map[string][]string{}}
	all := make([]proved, len(changes))
	var order []int
	for i, asked := range changes {
		var err error
		all[i], err = c.prove(asked)
		if err == nil {
			order = append(order, i)
		}
		if err := result.note(i, err); err != nil {
			return err
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return all[a].said.at.Compare(all[b].said.at) })
	for _, i := range order {
		m, err := e.make(all[i])
		if err == nil {
			err = e.noteContradiction(all[i], m)
		}
		if err == nil {
			result.Kept = append(result.Kept, Kept{Op: string(all[i].Op), ID: m.ID, Text: m.Text})
			err = e.propose(all[i], c.evidence)
		}
		if err := result.note(i, err); err != nil {
			return err
		}
	}
	return nil
}

// accountOf finds the account of one of a request's sessions, or nil. One that has no word of its digest tells of something else.
func (a answer) accountOf(place int, p part) *account {
	for _, given := range a.Sessions {
		switch {
		case !p.intact || !strings.EqualFold(strings.TrimSpace(given.Session), label(place)):
		case evidenceOf(p).sourcesFor(p.session(), false).shareWord(given.Title + " " + given.Outcome):
			return &given
		case given.Minor:
			return &account{Minor: true}
		}
	}
	return nil
}

// keepAccount gives a session the title, outcome and open work that name nothing which its digest lacks.
func (p part) keepAccount(l *learn.Learner, given *account) error {
	const titleChars, mostOpen = 120, 5
	if given == nil || !l.Gates.Summaries {
		return nil
	}
	var s session.Session
	known, err := l.St.LoadSession(p.session(), &s)
	if err != nil || !known {
		return err
	}
	sources := evidenceOf(p).sourcesFor(p.session(), false)
	sources = append(sources, plain(s.Account.Title), plain(s.Account.Outcome), plain(strings.Join(s.Account.Open, " ")))
	checked := func(text string, limit int) string {
		if sources.lacks(text) != "" {
			return ""
		}
		return session.Safe(text, limit)
	}
	last := p.shown[len(p.shown)-1].lines
	s.Account = session.Account{At: last[len(last)-1].at, Minor: given.Minor}
	s.Account.Title = checked(given.Title, titleChars)
	s.Account.Outcome = checked(given.Outcome, session.MaxRecap)
	for _, open := range given.Open[:min(len(given.Open), mostOpen)] {
		open = checked(open, session.MaxLine)
		if open != "" {
			s.Account.Open = append(s.Account.Open, open)
		}
	}
	if err := l.St.SaveSession(s.ID, &s); err != nil {
		return err
	}
	l.Apply(s.Summary())
	return nil
}
