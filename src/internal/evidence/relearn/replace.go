package relearn

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"carryover/src/internal/evidence/stale"
	"carryover/src/internal/memory"
	"carryover/src/internal/store"
)

// replacer brings the project's store into line with the scratch store, in one transaction.
type replacer struct {
	root    string // of the checkout
	now     time.Time
	tx      *store.Tx
	scratch *store.Store
	result  *Result

	sessions   map[string]*relearned
	sessionIDs []string
	// correctedTurns are those whose episode the user edited, or had words taken out of.
	correctedTurns map[string]bool
	// oldIDs were in use before, and must not come to name something else.
	oldIDs map[string]bool
	// counted are the memories whose sightings are marked as seen at the end.
	counted []memory.Memory
}

func (r *replacer) replace(cursors map[string]store.Cursor) error {
	if err := r.findSessions(cursors); err != nil {
		return fmt.Errorf("find the sessions: %w", err)
	}
	if err := r.takeBackRetellings(); err != nil {
		return fmt.Errorf("take back what may retell excluded content: %w", err)
	}
	old, oldErr := r.tx.SightedIn(r.sessionIDs)
	fresh, freshErr := r.scratch.SightedIn(r.sessionIDs)
	if err := errors.Join(oldErr, freshErr); err != nil {
		return fmt.Errorf("read the memories: %w", err)
	}
	r.survey(old)
	pairs, err := pairUp(old, fresh, r.scratch)
	if err != nil {
		return fmt.Errorf("match the memories: %w", err)
	}
	// Summaries come last: whether one is kept depends on the rest of its session.
	for _, summaries := range []bool{false, true} {
		for _, p := range pairs {
			if (p.kind() == memory.Summary) != summaries {
				continue
			}
			err := r.apply(p)
			if err != nil && !errors.Is(err, store.ErrRefused) {
				return fmt.Errorf("replace a %s: %w", p.kind(), err)
			}
		}
	}
	for _, m := range r.counted {
		r.tx.MarkSeen(m)
	}
	if err := r.replaceProgress(cursors); err != nil {
		return err
	}
	return r.tx.SetRulesCurrent()
}

// survey notes the ids in use, and where the user has corrected the history.
func (r *replacer) survey(old []store.Row) {
	r.oldIDs = map[string]bool{}
	r.correctedTurns = map[string]bool{}
	for _, row := range old {
		r.oldIDs[row.ID] = true
		s := r.sessions[row.SessionID]
		if s == nil || !row.Kind.History() || !blanked(row.Memory) && row.Source != memory.ByUser {
			continue
		}
		s.corrected = true
		if row.Kind == memory.Episode {
			r.correctedTurns[row.Evidence.MessageID] = true
		}
	}
}

func blanked(m memory.Memory) bool {
	return strings.Contains(m.Text, memory.Forgotten.Mark()) || strings.Contains(m.Text, memory.Corrected.Mark())
}

func (r *replacer) apply(p pair) error {
	if p.old == nil {
		return r.add(p.fresh.Memory)
	}
	kept, err := r.staysAsItIs(*p.old)
	if err != nil || kept && !p.lostItsStars() {
		r.counted = append(r.counted, p.old.Memory)
		return err
	}
	m, err := r.rederived(p)
	if err != nil {
		return err
	}
	if err := r.tx.Rederive(*p.old, m); err != nil {
		return err
	}
	if len(m.Sightings) == 0 {
		r.result.Removed = append(r.result.Removed, brief(m))
		if p.sameAs == nil {
			return nil
		}
		return r.tx.Alias(m.ID, p.sameAs.ID)
	}
	r.counted = append(r.counted, m)
	if differs(p.old.Memory, m) {
		r.result.Changed = append(r.result.Changed, brief(m))
	}
	if p.fresh == nil || r.oldIDs[p.fresh.ID] {
		return nil
	}
	return r.tx.Alias(p.fresh.ID, m.ID)
}

// staysAsItIs reports whether a memory is more than today's rules can make of it.
func (r *replacer) staysAsItIs(old store.Row) (bool, error) {
	s := r.sessions[old.SessionID]
	if old.Kind == memory.Summary && s != nil && s.keepsSummary() {
		return true, nil
	}
	// A preference rests on what the user typed, but the keeper's other entries may rest on a reply.
	mayRetell := old.Source == memory.ByModel && old.Kind != memory.Preference && !old.Adopted()
	if mayRetell && s != nil && s.newlyExposed() && !old.LastSeen.Before(s.fresh.ExposedAt) {
		return false, nil
	}
	inForce := old.Status == memory.Active || old.Status == memory.Stale || old.Status == memory.Done
	if old.Source != memory.ByRule || old.Adopted() || old.Guess() || !inForce || blanked(old.Memory) {
		return true, nil
	}
	shared, err := r.tx.SharedVersion(old.ID)
	return shared != "", err
}

// rederived is an old memory as it is to be. It has no sightings if nothing bears it out any more.
func (r *replacer) rederived(p pair) (memory.Memory, error) {
	m := p.old.Memory
	m.Sightings = slices.DeleteFunc(slices.Clone(m.Sightings), func(v memory.Sighting) bool {
		savedByHand := v.MessageID == "" && !m.Kind.History()
		return r.sessions[v.SessionID] != nil && !savedByHand
	})
	if p.fresh == nil {
		return m, nil
	}
	if len(m.Sightings) == 0 {
		adopt(&m, p.fresh.Memory)
	}
	arriving, err := r.admissible(p.fresh.Sightings, p.old.Sightings)
	if err != nil {
		return m, err
	}
	// A count from format version 1 may include sessions whose transcripts are gone.
	counts := slices.DeleteFunc(slices.Clone(p.old.Sightings), func(v memory.Sighting) bool { return v.More == 0 })
	m.Sightings = memory.UniteSightings(m.Sightings, counts, arriving)
	m.Count, m.Sessions = memory.CountSightings(m.Sightings)
	if m.Text != p.old.Text || m.Kind != p.old.Kind {
		m.UpdatedAt = r.now
	}
	return m, nil
}

// adopt gives a memory the content of its successor. A status that was set since stays.
func adopt(m *memory.Memory, fresh memory.Memory) {
	if m.Status == memory.Active && !m.UpdatedAt.After(m.LastSeen) {
		m.Status = fresh.Status
		m.StaleReason = fresh.StaleReason
		m.Verified = fresh.Verified
		m.LastSeen = fresh.LastSeen
	}
	commit := m.Evidence.Commit // only a hook could see it
	m.Kind = fresh.Kind
	m.Source = fresh.Source
	m.Text = fresh.Text
	m.Files = fresh.Files
	m.Cues = fresh.Cues
	m.Evidence = fresh.Evidence
	m.Rules = memory.RulesVersion
	if m.Evidence.Commit == "" {
		m.Evidence.Commit = commit
	}
}

// admissible are the fresh sightings that were known before, or whose session and message may be learned from.
func (r *replacer) admissible(fresh, known []memory.Sighting) ([]memory.Sighting, error) {
	messages := map[string]bool{}
	for _, v := range known {
		messages[v.MessageID] = true
	}
	var kept []memory.Sighting
	for _, v := range fresh {
		s := r.sessions[v.SessionID]
		if s == nil {
			continue
		}
		if messages[v.MessageID] {
			kept = append(kept, v)
			continue
		}
		// Today's rules may give a forgotten memory other words and another id, but not another message.
		message, messageErr := r.tx.SourceForgotten(v.MessageID)
		source, sourceErr := r.tx.WasForgotten(v.Source)
		if err := errors.Join(messageErr, sourceErr); err != nil {
			return nil, err
		}
		if message || source {
			s.corrected = true
		} else if !s.partial {
			kept = append(kept, v)
		}
	}
	return kept, nil
}

// add stores what older rules missed.
func (r *replacer) add(m memory.Memory) error {
	sightings, err := r.admissible(m.Sightings, nil)
	if err != nil || len(sightings) == 0 {
		return err
	}
	s := r.sessions[m.SessionID]
	first := slices.ContainsFunc(sightings, func(v memory.Sighting) bool { return v.MessageID == m.Evidence.MessageID })
	if s == nil || !first || m.Kind == memory.Summary && s.keepsSummary() {
		return nil
	}
	expired, err := r.tx.Expired(m.ID)
	if err != nil || expired {
		return err
	}
	m.Sightings = sightings
	if r.oldIDs[m.ID] {
		m.ID = memory.NewID("relearned", m.ID, m.Text)
	}
	stored, outcome, err := r.tx.Put(m)
	if err != nil {
		return err
	}
	r.counted = append(r.counted, m)
	if outcome != store.Added {
		return nil
	}
	r.result.Added = append(r.result.Added, brief(stored))
	return stale.Anchor(r.root, r.tx.Store, stored)
}

func differs(a, b memory.Memory) bool {
	shown := func(m memory.Memory) []any { return []any{m.Kind, m.Text, m.Status, m.Verified, m.Count, m.Files} }
	return !reflect.DeepEqual(shown(a), shown(b))
}

func brief(m memory.Memory) memory.Memory {
	m.Sightings = nil
	return m
}
