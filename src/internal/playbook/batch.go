package playbook

import (
	"slices"
	"strconv"

	"carryover/src/internal/store"
)

// sessionsPerCall bounds how many short sessions share a request. More would make a model skim.
const sessionsPerCall = 5

// room is how many tokens each part of a request may take.
type room struct{ playbook, files, prompts, digests int }

// roomWithin divides a model's context, which is 0 if it is large or not known.
func roomWithin(context int) room {
	const most, least, forInstructionsAndAnswer = 27_000, 1200, 3800
	free := most
	if context > 0 {
		free = min(most, max(least, context-forInstructionsAndAnswer))
	}
	return room{playbook: free * 8 / 27, files: free * 2 / 27, prompts: free / 27, digests: free * 16 / 27}
}

// batch is the turns that go into one request.
type batch struct {
	parts  []part
	tokens int
	keys   map[string]bool
}

// part is one transcript's share of a batch.
type part struct {
	*digest
	shown []*turn
	// keys name the shown turns as they were when the request was made.
	keys []string
	// intact says that none of them has been forgotten or read since.
	intact bool
}

func (p part) session() string { return p.shown[len(p.shown)-1].session }

func label(part int) string { return "s" + strconv.Itoa(part+1) }

// take adds as much of a digest as fits, and reports whether there may be room for another.
// A session is split only if it fills a request by itself.
func (b *batch) take(d *digest, room int) bool {
	if b.keys == nil {
		b.keys = map[string]bool{}
	}
	// A resumed session repeats the one before.
	turns := slices.DeleteFunc(slices.Clone(d.turns), func(t *turn) bool { return b.keys[t.key()] })
	fitting, size := 0, 0
	for _, t := range turns {
		if fitting > 0 && b.tokens+size+t.tokens() > room {
			break
		}
		fitting++
		size += t.tokens()
	}
	whole := fitting == len(turns) && b.tokens+size <= room
	// One that has drawn a useless answer goes alone, which shows whether it was the cause.
	alone := !whole || d.cursor.Failures > 0
	if alone && len(b.parts) > 0 {
		return false
	}
	if fitting == 0 {
		return true
	}
	p := part{digest: d, shown: turns[:fitting], intact: true}
	for _, t := range p.shown {
		b.keys[t.key()] = true
	}
	b.parts = append(b.parts, p)
	b.tokens += size
	return !alone && len(b.parts) < sessionsPerCall
}

// extent says which turns of a transcript a request showed. It holds none of their words.
type extent struct {
	Path  string   `json:"path"`
	Turns []string `json:"turns"`
	Keys  []string `json:"keys"`
}

func (b *batch) extent() (all []extent) {
	for _, p := range b.parts {
		e := extent{Path: p.cursor.Path}
		for _, t := range p.shown {
			e.Turns = append(e.Turns, t.id)
			e.Keys = append(e.Keys, t.id, t.key(), t.askedKey())
		}
		all = append(all, e)
	}
	return all
}

// reread makes a request's batch again, without what was forgotten or answered while the model was thinking.
func (k *Keeper) reread(asked []extent) (*batch, error) {
	waiting, err := k.st.Undigested()
	if err != nil {
		return nil, err
	}
	b := new(batch)
	for _, e := range asked {
		p := part{digest: new(digest), keys: e.Keys}
		at := slices.IndexFunc(waiting, func(d store.Digested) bool { return d.Path == e.Path })
		if at >= 0 {
			p.digest, err = k.readDigest(waiting[at])
			if err != nil {
				return nil, err
			}
		}
		p.shown = slices.DeleteFunc(slices.Clone(p.turns), func(t *turn) bool { return !slices.Contains(e.Turns, t.id) })
		p.intact = len(p.shown) == len(e.Turns)
		b.parts = append(b.parts, p)
	}
	if !slices.ContainsFunc(b.parts, func(p part) bool { return len(p.shown) > 0 }) {
		return nil, ErrNoRequest
	}
	return b, nil
}

// markRead notes that the keeper has read the part.
func (p part) markRead(st *store.Store) error {
	if len(p.shown) == 0 {
		return nil
	}
	for _, key := range p.keys {
		if err := st.MarkDigested(key); err != nil {
			return err
		}
	}
	var left []*turn
	for _, t := range p.turns {
		read, err := st.WasDigested(t.key())
		if err != nil {
			return err
		}
		if !read {
			left = append(left, t)
		}
	}
	return p.saveCursor(st, left)
}
