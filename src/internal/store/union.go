package store

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/record"
	"carryover/src/internal/search/words"
	"carryover/src/internal/shell"
)

// United says what a union came to.
type United struct {
	// Records counts those that were new.
	Records int
	// Refused says why a record was malformed or unfit to store, if any was.
	Refused error
	// Added, Changed and Removed are the ids of memories.
	Added, Changed, Removed []string
	// Forgotten has the removed memories that a forget erased, once in each wording, so that their echoes can go too.
	Forgotten []Row
	// Blanked names the sessions out of which words were forgotten.
	Blanked []string
	// Erased says that some text was deleted for good, of which no trace may stay.
	Erased bool
}

// Union takes in records from elsewhere, and brings the memories into line. The order in which they come makes no difference.
func (tx *Tx) Union(records []record.Record) (United, error) { return tx.union(records), tx.db.Err() }

func (tx *Tx) union(records []record.Record) (u United) {
	var a aftermath
	// Forgets come first, so that what they erase is never written.
	var forgets, statements []record.Record
	for _, r := range records {
		if r.Type == record.Forget {
			forgets = append(forgets, r)
		} else {
			statements = append(statements, r)
		}
	}
	var ahead lookahead
	// Only a forget has words indexed while it is taken, so the stems can be lent for the statements.
	tx.takeAll(admitAll(forgets, &ahead, new(words.Stems)), &u, &a)
	tx.takeAll(admitAll(statements, &ahead, &tx.stems), &u, &a)
	tx.ahead = ahead
	defer func() { tx.ahead = lookahead{} }()
	tx.refreshAll(a.touched, &u, a.novel...)
	if slices.ContainsFunc(records, func(r record.Record) bool { return r.Tombstone != nil && r.Tombstone.Of == memory.OfMessage }) {
		u.Erased = tx.dropFromForgottenMessages() || u.Erased
	}
	tx.noteForgotten(a.endangered, &u)
	return u
}

// aftermath is what a union has to look at once all its records are in.
type aftermath struct {
	touched []string
	// novel are statements of which nothing was known. Most of a first sync is such, and needs no search for other records.
	novel []record.Record
	// endangered are the memories that have lost records to a forget, as they were.
	endangered []record.View
}

// takeAll stores the arrivals that are new.
func (tx *Tx) takeAll(arrivals <-chan arrival, u *United, a *aftermath) {
	for arrived := range arrivals {
		if arrived.refused != nil {
			u.Refused = fmt.Errorf("a record of %s was %w", memory.Clip(redact(arrived.Of), 40), arrived.refused)
			continue
		}
		r, isNew := tx.screen(arrived.Record)
		if !isNew {
			continue
		}
		u.Records++
		if r.Type == record.Forget {
			tx.takeForget(r, u, a)
		} else {
			tx.takeStatement(r, a)
		}
	}
}

func (tx *Tx) takeStatement(r record.Record, a *aftermath) {
	known := tx.inUse(r.Of) || r.Key != "" && tx.inUse(r.Key)
	if known || r.Type != record.Said || r.Value == nil || r.Value.Global {
		a.touched = append(a.touched, r.Of)
	} else {
		a.novel = append(a.novel, r)
	}
	tx.put(r)
	tx.markSeen(r)
}

func (tx *Tx) takeForget(r record.Record, u *United, a *aftermath) {
	tx.put(r)
	views, erased := tx.obey(*r.Tombstone)
	u.Erased = u.Erased || erased
	for _, v := range views {
		a.touched = append(a.touched, v.Names()...)
	}
	if r.Tombstone.Of == memory.OfWords {
		u.Blanked = append(u.Blanked, sessionOfWords(r.Tombstone.ID))
	}
	if r.Tombstone.Reason == memory.Forgotten {
		a.endangered = append(a.endangered, views...)
	}
}

// noteForgotten lists those of the memories that lost records which are gone altogether.
func (tx *Tx) noteForgotten(endangered []record.View, u *United) {
	listed := map[string]bool{}
	for _, v := range endangered {
		_, stands := tx.find(v.ID)
		if stands || listed[v.ID] {
			continue
		}
		listed[v.ID] = true
		for _, m := range v.Tellings() {
			u.Forgotten = append(u.Forgotten, Row{Memory: m})
		}
	}
}

// screen gives an admitted record as it may be stored, and reports whether the store lacks it.
func (s *Store) screen(r record.Record) (clean record.Record, isNew bool) {
	if r.Life <= s.erasedLife(r) {
		return r, false
	}
	r = s.blanked(r).Sealed()
	old, found := s.held(r)
	return r, !found || record.Compare(r, old) > 0
}

// Outdated reports whether no machine will keep a record as it is: it was forgotten, words in it were, or there is a fuller revision.
func (s *Store) Outdated(r record.Record) (bool, error) {
	clean, err := admitRecord(r)
	if errors.Is(err, ErrRefused) {
		return false, nil // a newer release may know better
	}
	clean, isNew := s.screen(clean)
	if isNew {
		return clean.ID != r.ID, s.db.Err()
	}
	stored, err := s.Holds(r.ID)
	return !stored, err
}

// admitRecord checks and redacts a copy of a record.
func admitRecord(r record.Record) (record.Record, error) {
	if err := r.Check(); err != nil {
		return r, refuse("%v", err)
	}
	if r.Tombstone != nil {
		r.Tombstone = new(*r.Tombstone)
		r.Tombstone.ID = redact(r.Tombstone.ID)
		return r, nil
	}
	if !validID(r.Of) || r.Key != "" && !validID(r.Key) {
		return r, refuse("its names must be ids")
	}
	r.Session = redact(r.Session)
	if r.Occasion != nil {
		r.Occasion = new(*r.Occasion)
		EachText(r.Occasion, redact)
	}
	if r.Value == nil {
		return r, nil
	}
	// A set has only some fields, so it is checked as part of a memory whose others are sound.
	m := *r.Value
	m.ID = r.Of
	if !r.Whole() && r.Field != record.Text {
		m.Text = cmp.Or(m.Text, "-")
	}
	if !r.Whole() && r.Field != record.Origin {
		m.CreatedAt = time.Unix(0, 0)
	}
	if r.Occasion != nil {
		m.Sightings = []memory.Sighting{*r.Occasion}
	}
	if err := check(m); err != nil {
		return r, err
	}
	r.Value = new(*r.Value)
	r.Value.Files, r.Value.Cues = slices.Clone(m.Files), m.Cues.Clone()
	EachText(r.Value, redact)
	if r.Value.Kind == memory.Command && r.Value.Verified {
		r.Value.Verified = shell.IsCheck(r.Value.Text) // no run can have verified anything else
	}
	if m.Text != "-" && r.Value.Text == "" || max(m.LastSeen.Year(), m.UpdatedAt.Year()) > 2200 {
		return r, refuse("it has no text, or a date after 2200")
	}
	return r, nil
}

// Revive gives records a life above every forget that the store knows of, so that Union takes them here and everywhere.
func (s *Store) Revive(records []record.Record) (revived []record.Record, err error) {
	for _, r := range records {
		revived = append(revived, s.revived(r))
	}
	return revived, s.db.Err()
}

func (s *Store) revived(r record.Record) record.Record {
	r.Life = max(r.Life, s.erasedLife(r)+1)
	return r.Sealed()
}
