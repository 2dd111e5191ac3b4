// Package passages indexes all that was said in a project's sessions, and reads it back.
//
// Passages belong to the episode of their turn, and go when that goes. The store
// has their words in an index and the start of each. The rest stays in the
// client's transcript, unless the user has set keep_replies.
package passages

import (
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"carryover/src/internal/agent"
	"carryover/src/internal/evidence/learn"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/session"
	"carryover/src/internal/store"
	"carryover/src/internal/worker/queue"
)

const (
	// maxWhileWaiting is how many bytes of transcripts are indexed before a search. More is left to the worker.
	maxWhileWaiting = 4 << 20
	// turnsAtOnce bounds one transaction, and so how long a hook can be kept waiting.
	turnsAtOnce = 50
)

// A backlog is the part of one transcript that has been learned, but not indexed.
type backlog struct {
	learned store.Cursor
	indexed store.PassageCursor
	source  learn.Source
	reading
	err error
}

// Update indexes all that has been learned. It is too slow for a hook.
func Update(w *workspace.Workspace) error {
	st, backlogs, err := findBacklogs(w)
	if err != nil {
		return err
	}
	return index(w, st, backlogs)
}

// UpdateAll is Update for each project of a plan.
func UpdateAll(w *workspace.Workspace, plan []learn.Transcript) (err error) {
	for _, transcripts := range learn.ByProject(plan) {
		other := w.Other(transcripts[0].Project)
		err = errors.Join(err, Update(other), other.Close())
	}
	return err
}

// Rebuild indexes every transcript again, by today's rules and settings.
func Rebuild(w *workspace.Workspace) error {
	st, err := w.Store()
	if st == nil {
		return err
	}
	if err := st.RewindPassageCursors(); err != nil {
		return err
	}
	return Update(w)
}

// CatchUp is Update for a person who is waiting. What it cannot do leaves the index as it was.
func CatchUp(w *workspace.Workspace) {
	st, backlogs, err := findBacklogs(w)
	var unread int64
	for _, b := range backlogs {
		unread += b.learned.Read - b.indexed.Resume
	}
	if unread > maxWhileWaiting {
		err = w.Later(w.Job(queue.JobUpkeep))
	} else if err == nil {
		err = index(w, st, backlogs)
	}
	if err != nil {
		w.Log.Warn("the latest passages could not be indexed", "error", err)
	}
}

func findBacklogs(w *workspace.Workspace) (*store.Store, []*backlog, error) {
	st, err := w.Store()
	if st == nil || w.MaySave() != nil {
		return nil, nil, err
	}
	cursors, err := st.Unindexed(w.Settings.KeepReplies)
	if err != nil {
		return nil, nil, fmt.Errorf("list the transcripts to index: %w", err)
	}
	var backlogs []*backlog
	for _, learned := range cursors {
		if workspace.FileSize(learned.Path) < learned.Read {
			continue
		}
		indexed, err := st.PassageCursor(learned.Path)
		if err != nil {
			return nil, nil, fmt.Errorf("look up how far %s was indexed: %w", learned.Path, err)
		}
		if indexed.Partial != learned.Partial || w.Settings.KeepReplies && !indexed.Whole {
			indexed = store.PassageCursor{}
		}
		backlogs = append(backlogs, &backlog{learned: learned, indexed: indexed})
	}
	return st, backlogs, nil
}

// index reads a few transcripts at a time, each on its own core, and stores them in order.
func index(w *workspace.Workspace, st *store.Store, backlogs []*backlog) error {
	for some := range slices.Chunk(backlogs, 4*runtime.GOMAXPROCS(0)) {
		var readers errgroup.Group
		readers.SetLimit(runtime.GOMAXPROCS(0))
		for _, b := range some {
			b.err = b.prepare(w, st)
			readers.Go(b.read)
		}
		_ = readers.Wait() // each backlog keeps its own error
		for _, b := range some {
			if err := b.finish(w, st); err != nil {
				return fmt.Errorf("index %s: %w", b.learned.Path, err)
			}
			b.reading = reading{}
		}
	}
	return nil
}

func (b *backlog) prepare(w *workspace.Workspace, st *store.Store) (err error) {
	from := agent.Position{Resume: b.indexed.Resume, End: b.indexed.Read, Mark: b.indexed.Mark}
	b.source, err = learn.NewSource(w, st, b.learned.Path, b.learned.Dir, from)
	return err
}

// read stops where learning did: what follows may have been said while memory was off.
func (b *backlog) read() error {
	if b.err == nil {
		b.reading, b.err = read(b.source, func(step session.Step) bool { return step.Offset >= b.learned.Read })
	}
	return b.err
}

func (b *backlog) finish(w *workspace.Workspace, st *store.Store) error {
	if b.rewoundEarlier {
		b.indexed = store.PassageCursor{}
		b.err = b.prepare(w, st)
		_ = b.read()
	}
	if unreadable(b.err) {
		w.Log.Warn("a transcript could not be indexed", "error", b.err)
		return nil
	}
	if b.err != nil {
		return b.err
	}
	if err := b.source.SaveSecretPlaces(st); err != nil {
		return fmt.Errorf("note where the secrets are: %w", err)
	}
	return b.store(st, w.Settings.KeepReplies)
}

func unreadable(err error) bool {
	_, cannotOpen := errors.AsType[*fs.PathError](err)
	_, cannotRead := errors.AsType[*agent.UnreadableError](err)
	return cannotOpen || cannotRead
}

func (b *backlog) store(st *store.Store, whole bool) error {
	groups, err := b.byEpisode(st)
	if err != nil {
		return fmt.Errorf("find the turns' episodes: %w", err)
	}
	// The turns refer to the cursor's row. It moves only at the end, so an interrupted run starts again.
	b.indexed.Path = b.learned.Path
	b.indexed.Dir = b.learned.Dir
	if err := st.SavePassageCursor(b.indexed); err != nil {
		return err
	}
	for some := range slices.Chunk(groups, turnsAtOnce) {
		err := st.Write(func(tx *store.Tx) error {
			for _, g := range some {
				if err := g.store(tx, b.learned.Path, whole); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	done := store.PassageCursor{Cursor: b.learned, Whole: whole}
	done.Resume = b.start
	if len(groups) > 0 {
		done.Resume = groups[len(groups)-1].turns[0].Offset
	}
	return st.SavePassageCursor(done)
}

// A group is the turn of an episode, with the turns beside it that got no answer and so have no episode.
type group struct {
	episode string
	turns   []*turn
}

// byEpisode gives each unanswered turn to the episode before it, or at a session's start to the first.
// One that belongs with an episode that has been removed goes with it.
func (b *backlog) byEpisode(st *store.Store) ([]group, error) {
	var groups []group
	var opening []*turn
	for _, t := range b.turns {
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
		case b.learned.Partial: // a setting may have kept its words out
		case len(groups) == 0:
			opening = append(opening, t)
		default:
			last := &groups[len(groups)-1]
			last.turns = append(last.turns, t)
		}
	}
	return groups, nil
}

func (g group) store(tx *store.Tx, path string, whole bool) error {
	episode, err := tx.Get(g.episode)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	place := store.IndexedTurn{Path: path, From: g.turns[0].Offset}
	var passages []memory.Passage
	for _, t := range g.turns {
		if t.Withheld() || episode.Source == memory.ByUser { // what the user has rewritten stands for the turn
			continue
		}
		for _, m := range t.messages {
			place.To = max(place.To, m.offset)
			passages = append(passages, m.passages...)
		}
	}
	return tx.PutPassages(episode, place, passages, whole)
}
