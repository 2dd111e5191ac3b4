package relearn

import (
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/store"
)

// pair is an old memory and the fresh one that succeeds it. Either may be nil.
type pair struct {
	old, fresh *store.Row
	// sameAs is another old memory that today's rules take this one to be a repetition of.
	sameAs *store.Row
}

func (p pair) kind() memory.Kind {
	if p.old != nil {
		return p.old.Kind
	}
	return p.fresh.Kind
}

// lostItsStars reports whether formats 1 and 2 stored what the user asked to remember without its `*`, as in `2**20`.
func (p pair) lostItsStars() bool {
	if p.fresh == nil || p.old.Source != memory.ByUser || p.old.Edited || p.old.Text == p.fresh.Text {
		return false
	}
	return strings.ReplaceAll(p.old.Text, "*", "") == strings.ReplaceAll(p.fresh.Text, "*", "")
}

// matcher finds successors. An id is no proof: it numbers the statements of a message, and new rules may find others there.
type matcher struct {
	scratch   *store.Store
	byID      map[string]*store.Row
	byMessage map[string][]*store.Row
	// succeeds maps the id of a fresh memory to the old one that it succeeds.
	succeeds map[string]*store.Row
}

// pairUp gives a pair for each old memory, and then for each fresh one that succeeds none.
func pairUp(old, fresh []store.Row, scratch *store.Store) ([]pair, error) {
	m := matcher{scratch: scratch, byID: map[string]*store.Row{}, byMessage: map[string][]*store.Row{}, succeeds: map[string]*store.Row{}}
	for i, row := range fresh {
		m.byID[row.ID] = &fresh[i]
		for _, v := range row.Sightings {
			m.byMessage[v.MessageID] = append(m.byMessage[v.MessageID], &fresh[i])
		}
	}
	pairs := make([]pair, len(old))
	for i := range pairs {
		pairs[i].old = &old[i]
	}
	for _, try := range []func(*pair) error{m.unchanged, m.sameStatement, m.sameOrigin} {
		for i := range pairs {
			if pairs[i].fresh != nil || pairs[i].sameAs != nil {
				continue
			}
			if err := try(&pairs[i]); err != nil {
				return nil, err
			}
		}
	}
	for i, row := range fresh {
		if m.succeeds[row.ID] == nil {
			pairs = append(pairs, pair{fresh: &fresh[i]})
		}
	}
	return pairs, nil
}

// claim makes a fresh memory the pair's successor, unless one of the two is spoken for.
func (m matcher) claim(p *pair, fresh *store.Row) {
	if fresh != nil && p.fresh == nil && m.succeeds[fresh.ID] == nil {
		p.fresh = fresh
		m.succeeds[fresh.ID] = p.old
	}
}

func (m matcher) unchanged(p *pair) error {
	fresh := m.byID[p.old.ID]
	if fresh != nil && (fresh.Kind.History() || fresh.Text == p.old.Text) {
		m.claim(p, fresh)
	}
	return nil
}

func (m matcher) sameStatement(p *pair) error {
	alike, err := m.scratch.Alike(p.old.Memory)
	for _, row := range alike {
		m.claim(p, m.byID[row.ID])
	}
	if p.fresh == nil && len(alike) > 0 {
		p.sameAs = m.succeeds[alike[0].ID]
	}
	return err
}

func (m matcher) sameOrigin(p *pair) error {
	m.claim(p, m.byID[p.old.ID])
	if p.old.Evidence.MessageID == "" || p.old.Source == memory.ByModel {
		return nil
	}
	for _, fresh := range m.byMessage[p.old.Evidence.MessageID] {
		if fresh.Kind == p.old.Kind {
			m.claim(p, fresh)
		}
	}
	return nil
}
