package playbook

import (
	"errors"
	"fmt"
	"slices"

	"carryover/src/internal/curate/guard"
	"carryover/src/internal/evidence/stale"
	"carryover/src/internal/memory"
	"carryover/src/internal/store"
)

// editor makes proved changes, inside the project's transaction.
type editor struct {
	*Keeper
	project *store.Tx
	guards  []guard.Guard
}

// editor reads entries, and with a transaction changes them.
func (k *Keeper) editor(tx *store.Tx) editor {
	guards, _ := guard.Load(k.w.Env) // status reports a file that cannot be read
	return editor{Keeper: k, project: tx, guards: guards}
}

// find looks an entry up in the project and in the user's personal memory.
func (e editor) find(id string) (entry, error) {
	return e.first(func(st *store.Store) ([]store.Row, error) {
		row, err := st.Get(id)
		if errors.Is(err, store.ErrNotFound) {
			return nil, nil
		}
		return []store.Row{row}, err
	})
}

// first is the first entry that a look-up gives, of those that have not ended.
func (e editor) first(lookUp func(*store.Store) ([]store.Row, error)) (entry, error) {
	stores, err := e.w.Stores()
	if err != nil {
		return entry{}, err
	}
	for _, st := range stores {
		rows, err := lookUp(st.Store)
		if err != nil {
			return entry{}, err
		}
		for _, row := range rows {
			ended := row.Status == memory.Superseded || row.Status == memory.Done
			if !ended && (row.Entry() || row.Guess()) {
				return e.entryOf(st, row, e.guards), nil
			}
		}
	}
	return entry{}, store.ErrNotFound
}

// in writes to the project, or with global to the personal memory.
func (e editor) in(global bool, write func(*store.Tx) error) error {
	if !global {
		return write(e.project)
	}
	personal, err := e.w.Target(true)
	if err != nil {
		return fmt.Errorf("open the personal memory: %w", err)
	}
	return personal.Write(write)
}

// make makes one change, and returns its entry.
func (e editor) make(p proved) (m memory.Memory, err error) {
	if p.Op == add {
		p.target, err = e.first(func(st *store.Store) ([]store.Row, error) { return st.Alike(e.newEntry(p)) })
		if errors.Is(err, store.ErrNotFound) {
			return e.addUnlessReworded(p)
		}
		if err == nil {
			err = p.checkSpeaker() // the entry that says the same may be a wish
		}
		if err != nil {
			return m, err
		}
	}
	err = e.in(p.target.Global, func(tx *store.Tx) error {
		switch p.Op {
		case rewrite:
			m, err = e.rewrite(tx, p)
		case retire:
			m, err = e.retire(tx, p)
		default:
			m, err = e.confirm(tx, p)
		}
		return err
	})
	return m, err
}

// newEntry is the entry that a change words. Its id comes from the quoted message, so an answer can be applied twice.
func (e editor) newEntry(p proved) memory.Memory {
	m := memory.Memory{
		ID: memory.NewID("entry", p.said.message, p.Text, p.target.ID), Kind: p.Kind, Source: memory.ByModel, Text: p.Text,
		CreatedAt: p.said.at, LastSeen: p.said.at, SessionID: p.said.session, Personal: p.Personal && !p.everywhere,
		Evidence: memory.Evidence{MessageID: p.said.message, Branch: p.said.branch, Quote: memory.Clip(p.Quote, memory.MaxQuote)},
	}
	e.setCues(&m, p.change)
	p.setLimits(&m)
	return m
}

// The least length of a cue, in bytes.
const shortestWord, shortestError = 2, 5

// setCues gives an entry the cues that a change has, and leaves it its others.
func (e editor) setCues(m *memory.Memory, c change) {
	set := func(list *[]string, given []string) {
		if len(given) > 0 {
			*list = given
		}
	}
	set(&m.Cues.Words, tidyCues(shortestWord, c.Words))
	set(&m.Cues.Commands, tidyCues(shortestWord, c.Commands))
	set(&m.Cues.Errors, tidyCues(shortestError, c.Errors))
	set(&m.Files, e.tidyFiles(c.Files))
	if c.Always != nil {
		m.Always = *c.Always
	}
}

// offers reports whether a change puts one of the project's entries forward for the user's other projects.
func (p proved) offers() bool { return (p.Personal || p.everywhere) && !p.target.Global }

func (c change) setLimits(m *memory.Memory) {
	if c.Until != nil {
		m.Until = *c.Until
	}
	if c.Branch != nil {
		m.Branch = *c.Branch
	}
}

// addUnlessReworded takes the old wording of an entry that the user has corrected for no more than another occasion of it.
func (e editor) addUnlessReworded(p proved) (m memory.Memory, err error) {
	p.target, err = e.first(func(st *store.Store) ([]store.Row, error) {
		former, err := st.FormerlyAlike(e.newEntry(p))
		if err != nil {
			return nil, err
		}
		return st.WithIDs([]string{former.ID})
	})
	if errors.Is(err, store.ErrNotFound) {
		return e.add(p)
	}
	if err != nil {
		return m, err
	}
	err = e.in(p.target.Global, func(tx *store.Tx) error {
		row, err := e.count(tx, p)
		m = row.Memory
		return err
	})
	return m, err
}

func (e editor) add(p proved) (memory.Memory, error) {
	m := e.newEntry(p)
	returns, err := e.mayAdd(p, m)
	if err != nil {
		return m, err
	}
	global := p.everywhere && p.said.voice == typed && m.Branch == ""
	err = e.in(global, func(tx *store.Tx) error {
		var outcome store.Outcome
		m, outcome, err = tx.Save(m)
		switch {
		case err != nil:
			return err
		case outcome == store.Forgotten || m.Status != memory.Active:
			return forbidden("it was forgotten, corrected or withdrawn after these words")
		case returns:
			return tx.OweNews(m.ID, store.Returned)
		case global:
			return tx.OweNews(m.ID, store.Everywhere)
		}
		return stale.Anchor(e.w.Project.Root, tx.Store, m)
	})
	return m, err
}

// mayAdd refuses what the user forgot or dismissed, but on their own later words. It reports whether m is such a return.
func (e editor) mayAdd(p proved, m memory.Memory) (returns bool, err error) {
	stores, err := e.w.Stores()
	if err != nil {
		return false, err
	}
	for _, st := range stores {
		forgotten, err := st.ForgottenAt(m)
		if err != nil {
			return false, fmt.Errorf("look up what was forgotten: %w", err)
		}
		if !forgotten.IsZero() && (p.said.voice != typed || !p.said.at.After(forgotten)) {
			return false, forbidden("the user had it forgotten, and only their own later words bring it back")
		}
		returns = returns || !forgotten.IsZero()
		if err := refuseDismissedWords(st.Store, p); err != nil {
			return false, err
		}
	}
	return returns, nil
}

// refuseDismissedWords refuses an entry that rests on the same words as a dismissed one, however it is worded.
func refuseDismissedWords(st *store.Store, p proved) error {
	dismissed, err := st.Dismissed(dismissedWeighed)
	if err != nil {
		return err
	}
	for _, row := range dismissed {
		sightings, err := st.Sightings(row)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(sightings, func(s memory.Sighting) bool { return s.MessageID == p.said.message }) {
			return forbidden("the user dismissed what these words taught")
		}
	}
	return nil
}

// count adds the quoted line to an entry's occasions, unless it is among them.
func (e editor) count(tx *store.Tx, p proved) (store.Row, error) {
	row, err := tx.Get(p.target.ID)
	if err != nil {
		return row, err
	}
	sightings, err := tx.Sightings(row)
	if err != nil || slices.ContainsFunc(sightings, func(s memory.Sighting) bool { return s.MessageID == p.said.message }) {
		return row, err
	}
	row, err = tx.AddOccasions(row.ID, e.newEntry(p).OwnSighting())
	if err != nil {
		return row, fmt.Errorf("count the occasion: %w", err)
	}
	return row, nil
}

// confirm counts another occasion. The keeper's own entry may gain cues by it, and a guess comes into force.
func (e editor) confirm(tx *store.Tx, p proved) (memory.Memory, error) {
	was := p.target
	if was.Status == memory.Dismissed {
		if err := p.mayAlter(was); err != nil {
			return was.Memory, err
		}
		if err := tx.OweNews(was.ID, store.Returned); err != nil {
			return was.Memory, err
		}
	}
	row, err := e.count(tx, p)
	if err != nil || was.SharedFile != "" || was.protected() && was.Status != memory.Dismissed {
		return row.Memory, err
	}
	return tx.Extend(row.ID, p.said.session, func(m *memory.Memory) {
		more := p.change
		more.Words = slices.Concat(m.Cues.Words, more.Words)
		more.Commands = slices.Concat(m.Cues.Commands, more.Commands)
		more.Errors = slices.Concat(m.Cues.Errors, more.Errors)
		more.Files = slices.Concat(m.Files, more.Files)
		e.setCues(m, more)
		m.Always = m.Always || row.Always
		m.Personal = m.Personal || p.offers()
		if m.Status == memory.Dismissed || m.Status == memory.Stale {
			m.Status, m.StaleReason = memory.Active, ""
		}
		if m.Guess() {
			m.Source = memory.ByModel
		}
		if p.Op == add && m.Limited() && !p.said.at.Before(was.LastSeen) { // it is said anew, with its limits of today
			m.Until, m.Branch = "", ""
			p.setLimits(m)
		}
	})
}

// rewrite rewords an entry under its own id, so that its pin and guards stay. The earlier wording stays in its history.
func (e editor) rewrite(tx *store.Tx, p proved) (memory.Memory, error) {
	if err := p.mayAlter(p.target); err != nil {
		return p.target.Memory, err
	}
	row, err := e.count(tx, p)
	if err != nil {
		return row.Memory, err
	}
	if err := e.takeIn(tx, p, row); err != nil {
		return row.Memory, err
	}
	m, err := tx.Extend(row.ID, p.said.session, func(m *memory.Memory) {
		m.Always = m.Always || m.Claim() == memory.AsAsked
		m.Kept = m.Kept || m.Source == memory.ByUser // it stays theirs in a model's words
		m.Kind, m.Text, m.Source = p.Kind, p.Text, memory.ByModel
		m.Status, m.StaleReason, m.SupersededBy = memory.Active, "", ""
		m.Evidence = e.newEntry(p).Evidence
		m.SessionID = p.said.session // so that the wording is forgotten with that session
		m.Personal = m.Personal || p.offers()
		m.UpdatedAt = memory.Later(m.UpdatedAt, p.said.at).Add(1) // it changed when that was said, and not when it was read
		e.setCues(m, p.change)
		p.setLimits(m)
	})
	if err != nil || !p.target.protected() {
		return m, err
	}
	return m, tx.OweNews(m.ID, store.Reworded)
}

// takeIn ends the entries that a rewrite merges, and counts their occasions for the one that stays.
func (e editor) takeIn(tx *store.Tx, p proved, into store.Row) error {
	if p.target.Global {
		return nil
	}
	for _, merged := range p.merged {
		theirs, err := tx.Sightings(merged.Row)
		if err != nil {
			return err
		}
		if _, err := tx.AddOccasions(into.ID, theirs...); err != nil {
			return fmt.Errorf("count the occasions of %s: %w", merged.ID, err)
		}
		_, err = tx.Update(merged.ID, func(m *memory.Memory) { m.Status, m.StaleReason, m.SupersededBy = memory.Superseded, "", into.ID })
		if err != nil {
			return fmt.Errorf("merge %s: %w", merged.ID, err)
		}
	}
	return nil
}

func (e editor) retire(tx *store.Tx, p proved) (memory.Memory, error) {
	if p.target.Status == memory.Dismissed {
		return p.target.Memory, forbidden("the entry is dismissed already")
	}
	if err := p.mayAlter(p.target); err != nil {
		return p.target.Memory, err
	}
	m, err := tx.Update(p.target.ID, func(m *memory.Memory) {
		m.Status, m.StaleReason = memory.Superseded, ""
		m.LastSeen = memory.Later(m.LastSeen, p.said.at) // so that older sessions cannot teach it again
	})
	if err != nil || !p.target.protected() {
		return m, err
	}
	return m, tx.OweNews(m.ID, store.Retired)
}
