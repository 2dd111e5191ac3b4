// Package passages indexes all that was said in a project's sessions, and reads it back.
//
// Passages belong to the episode of their turn, and go when that goes. The store
// has their words in an index and the start of each. The rest stays in the
// client's transcript, unless the user has set keep_replies.
package passages

import (
	"errors"
	"fmt"
	"slices"

	"carryover/src/internal/agent"
	"carryover/src/internal/evidence/learn"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/session"
	"carryover/src/internal/store"
	"carryover/src/internal/worker/queue"
)

const (
	// maxInImport is how many bytes of transcripts an import indexes itself. More is left to the worker.
	maxInImport = 4 << 20
	// bytesAtOnce is about how much of a transcript is held in memory as turns.
	bytesAtOnce = 16 << 20
	// turnsAtOnce bounds one transaction, and so how long a hook can be kept waiting.
	turnsAtOnce = 50
)

// Update indexes all that has been learned. It is too slow for a hook.
func Update(w *workspace.Workspace) error {
	st, err := w.Store()
	if st == nil || w.MaySave() != nil {
		return err
	}
	cursors, err := st.Unindexed(w.Settings.KeepReplies)
	if err != nil {
		return fmt.Errorf("list the transcripts to index: %w", err)
	}
	for _, c := range cursors {
		err := index(w, st, c.Path)
		if agent.FaultOfFile(err) {
			w.Log.Warn("a transcript could not be indexed", "error", err)
		} else if err != nil {
			return fmt.Errorf("index %s: %w", c.Path, err)
		}
	}
	return nil
}

// AfterImport sees that each project of a plan is indexed: a large import by the worker, unless
// the user keeps replies and so may delete the transcripts at once.
func AfterImport(w *workspace.Workspace, plan []learn.Transcript) (err error) {
	for _, transcripts := range learn.ByProject(plan) {
		other := w.Other(transcripts[0].Project)
		if learn.Bytes(plan) <= maxInImport || other.Settings.KeepReplies {
			err = errors.Join(err, Update(other))
		} else {
			err = errors.Join(err, other.Later(other.Job(queue.JobUpkeep)))
		}
		err = errors.Join(err, other.Close())
	}
	return err
}

// Rebuild indexes transcripts again, by today's rules and settings.
func Rebuild(w *workspace.Workspace, paths []string) error {
	st, err := w.Store()
	if st == nil {
		return err
	}
	if err := st.IndexFromTop(paths); err != nil {
		return err
	}
	return Update(w)
}

// CatchUp does what the worker has not yet, for a person who is waiting. What it cannot do leaves the index as it was.
func CatchUp(w *workspace.Workspace) {
	if err := Update(w); err != nil {
		w.Log.Warn("the latest passages could not be indexed", "error", err)
	}
}

// index brings one transcript's passages as far as it has been learned, a stretch at a time.
func index(w *workspace.Workspace, st *store.Store, path string) error {
	c, err := st.Cursor(path) // another process may have indexed it since it was listed
	if err != nil || agent.Size(path) < c.Read {
		return err
	}
	if w.Settings.KeepReplies && !c.Whole {
		c.Indexed = store.Progress{}
	}
	c.Whole = w.Settings.KeepReplies
	for c.Indexed.Read < c.Read {
		stretch, err := readStretch(w, st, c, c.Indexed.Resume)
		if err == nil && stretch.RewoundEarlier {
			stretch, err = readStretch(w, st, c, 0)
		}
		if err != nil {
			return err
		}
		groups, err := byEpisode(st, stretch.Turns, c.Partial)
		if err != nil {
			return fmt.Errorf("find the turns' episodes: %w", err)
		}
		if err := storeGroups(st, groups, c); err != nil {
			return err
		}
		if stretch.End <= c.Indexed.Read { // the file has been replaced by one with less in it
			return nil
		}
		c.Indexed = store.Progress{Resume: stretch.Start, Read: min(stretch.End, c.Read)}
		if len(groups) > 0 {
			c.Indexed.Resume = groups[len(groups)-1].turns[0].Offset
		}
		if err := st.SaveIndexed(c); err != nil {
			return fmt.Errorf("note how far it was indexed: %w", err)
		}
	}
	return nil
}

// readStretch stops at the latest where learning did: what follows may have been said while memory was off.
func readStretch(w *workspace.Workspace, st *store.Store, c store.Cursor, from int64) (session.Stretch, error) {
	source, err := learn.NewSource(w, st, c, from)
	if err != nil {
		return session.Stretch{}, err
	}
	stretch, err := source.Turns(func(step session.Step) bool {
		return step.Offset >= c.Read || step.Opens && step.Offset > c.Indexed.Read+bytesAtOnce
	})
	if err != nil {
		return stretch, err
	}
	return stretch, learn.SaveSecretPlaces(st, c.Path, source.Reducer.Secrets.Places)
}

// A group is the turn of an episode, with the turns beside it that got no answer and so have no episode.
type group struct {
	episode string
	turns   []*session.Turn
}

// byEpisode gives each unanswered turn to the episode before it, or at a session's start to the first.
// One that belongs with an episode that has been removed goes with it.
func byEpisode(st *store.Store, turns []*session.Turn, partial bool) ([]group, error) {
	var groups []group
	var opening []*session.Turn
	for _, t := range turns {
		id := session.EpisodeID(t.ID)
		_, err := st.Get(id)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
		stored := err == nil
		removed, err := st.WasRemoved(id)
		if err != nil {
			return nil, err
		}
		switch {
		case stored, removed, t.Episode().Op == session.Put:
			groups = append(groups, group{episode: id, turns: append(opening, t)})
			opening = nil
		case partial: // a setting may have kept its words out
		case len(groups) == 0:
			opening = append(opening, t)
		default:
			last := &groups[len(groups)-1]
			last.turns = append(last.turns, t)
		}
	}
	return groups, nil
}

func storeGroups(st *store.Store, groups []group, c store.Cursor) error {
	for some := range slices.Chunk(groups, turnsAtOnce) {
		err := st.Write(func(tx *store.Tx) error {
			for _, g := range some {
				if err := g.store(tx, c); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (g group) store(tx *store.Tx, c store.Cursor) error {
	episode, err := tx.Get(g.episode)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	place := store.IndexedTurn{Path: c.Path, From: g.turns[0].Offset}
	var passages []memory.Passage
	if episode.Source != memory.ByUser { // what the user has rewritten stands for the turn
		passages, place.To = passagesOf(g.turns)
	}
	return tx.PutPassages(episode, place, passages, c.Whole)
}
