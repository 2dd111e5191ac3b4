package playbook

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"carryover/src/internal/agent/known"
	"carryover/src/internal/evidence/learn"
	"carryover/src/internal/session"
	"carryover/src/internal/store"
)

// digest is what the keeper has yet to read of one transcript.
type digest struct {
	cursor store.Cursor
	agent  string
	turns  []*turn
	// end is the progress once all of them are read.
	end store.Progress
}

// inTimeOrder sorts transcripts by when their sessions began, and leaves out those that are gone.
func inTimeOrder(waiting []store.Cursor) []store.Cursor {
	began := map[string]time.Time{}
	waiting = slices.DeleteFunc(waiting, func(d store.Cursor) bool {
		head, err := known.For(d.Path).Head(d.Path)
		began[d.Path] = head.At
		return err != nil
	})
	slices.SortFunc(waiting, func(a, b store.Cursor) int {
		return cmp.Or(began[a.Path].Compare(began[b.Path]), cmp.Compare(a.Path, b.Path))
	})
	return waiting
}

// readDigest reads a transcript from the keeper's cursor.
func (k *Keeper) readDigest(cursor store.Cursor) (*digest, error) {
	source, err := learn.NewSource(k.w, k.st, cursor, cursor.Digested.Resume)
	if err != nil {
		return nil, err
	}
	d := &digest{cursor: cursor, agent: source.Reducer.Agent}
	stretch, err := source.Turns(func(session.Step) bool { return false })
	if errors.Is(err, fs.ErrNotExist) {
		return d, nil
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", cursor.Path, err)
	}
	d.end = store.Progress{Resume: stretch.Start, Read: stretch.End}
	for _, read := range stretch.Turns {
		t := digestOf(read, source.Reducer.WithoutRoot)
		if len(t.lines) == 0 {
			continue
		}
		d.end.Resume = t.offset
		unread, err := k.admit(t)
		if err != nil {
			return nil, fmt.Errorf("look up turn %s: %w", t.id, err)
		}
		if unread {
			t.thin(k.room.digests)
			d.turns = append(d.turns, t)
		}
	}
	return d, nil
}

// admit reports whether a turn is unread and may be read. It gives a copied turn to the
// session that had it first, and takes out the words that the user has since corrected or forgotten.
func (k *Keeper) admit(t *turn) (bool, error) {
	if k.st == nil {
		return true, nil
	}
	read, err := k.st.WasDigested(t.key())
	if err != nil || read {
		return false, err
	}
	owner, _, err := k.st.Turn(t.id)
	if err != nil {
		return false, err
	}
	forgotten, err := k.forgotten(t, owner)
	if err != nil || forgotten {
		return false, err
	}
	t.session = cmp.Or(owner, t.session)
	corrections, err := k.st.Corrections(t.session)
	for i := range t.lines {
		t.lines[i].session = t.session
		t.lines[i].text = corrections.Blank(t.lines[i].text)
	}
	return true, err
}

// forgotten reports whether the user forgot the turn, its session, or anything that it taught.
func (k *Keeper) forgotten(t *turn, owner string) (bool, error) {
	gone, err := k.st.WasForgotten(session.EpisodeID(t.id))
	for _, sessionID := range []string{t.session, owner} {
		if err == nil && !gone {
			gone, err = k.st.SessionForgotten(sessionID)
		}
	}
	for _, message := range t.messages {
		if err == nil && !gone {
			gone, err = k.st.SourceForgotten(message)
		}
	}
	return gone, err
}

// worthAsking reports whether a digest is worth a request. In a session that is still running it takes a new
// prompt, or learning from inside that session would never end.
func (k *Keeper) worthAsking(d *digest) (bool, error) {
	for _, t := range d.turns {
		if !t.opens {
			continue
		}
		if !d.cursor.Live || k.st == nil {
			return true, nil
		}
		heard, err := k.st.WasDigested(t.askedKey())
		if err != nil || !heard {
			return !heard, err
		}
	}
	return false, nil
}

// saveCursor moves the keeper's cursor to the first of the turns that are left.
func (d *digest) saveCursor(st *store.Store, left []*turn) error {
	cursor := d.cursor
	cursor.Digested = d.end
	if len(left) > 0 {
		cursor.Digested = store.Progress{Resume: left[0].offset, Read: left[0].offset}
	} else {
		cursor.Schedule = store.WhenAsked
	}
	if err := st.SaveDigested(cursor); err != nil {
		return fmt.Errorf("note how far the keeper has read %s: %w", cursor.Path, err)
	}
	return nil
}
