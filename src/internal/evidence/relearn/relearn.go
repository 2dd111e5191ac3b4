// Package relearn runs today's rules over the transcripts that are still on
// disk, and replaces what older rules made of them.
//
// The transcripts are learned into an empty scratch store. One transaction
// then brings the project's store into line with that, so nothing is lost if it is interrupted.
package relearn

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"carryover/src/internal/agent"
	"carryover/src/internal/evidence/learn"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/passages"
	"carryover/src/internal/session"
	"carryover/src/internal/store"
	"carryover/src/internal/worker/queue"
)

// Result says what relearning came to.
type Result struct {
	Transcripts int `json:"transcripts"`
	// Added, Changed and Removed are memories. A changed one is given as it is now.
	Added   []memory.Memory `json:"added"`
	Changed []memory.Memory `json:"changed"`
	Removed []memory.Memory `json:"removed"`
}

// AfterUpgrade has the worker relearn the project, once for each version of the rules.
func AfterUpgrade(w *workspace.Workspace) error {
	st, err := w.Store()
	if st == nil {
		return err
	}
	outdated, err := st.RulesOutdated()
	if err != nil || !outdated {
		return err
	}
	if err := w.Later(w.Job(queue.JobRelearn)); err != nil {
		return fmt.Errorf("queue the relearning: %w", err)
	}
	return st.SetRulesCurrent()
}

// Run relearns the project. A dry run changes nothing.
func Run(w *workspace.Workspace, dryRun bool) (Result, error) {
	return run(w, dryRun, func(store.Cursor) bool { return true })
}

// run relearns the transcripts that are chosen.
func run(w *workspace.Workspace, dryRun bool, chosen func(store.Cursor) bool) (Result, error) {
	result := Result{Added: []memory.Memory{}, Changed: []memory.Memory{}, Removed: []memory.Memory{}}
	if err := w.MaySave(); err != nil {
		return result, err
	}
	st, err := w.Store()
	if st == nil {
		return result, err
	}
	plan, cursors, err := transcriptsLeft(w, st, chosen)
	if err != nil {
		return result, fmt.Errorf("list the transcripts: %w", err)
	}
	result.Transcripts = len(plan)
	scratch, err := st.Scratch()
	if err != nil {
		return result, fmt.Errorf("open a scratch store: %w", err)
	}
	inScratch := w.Other(w.Project)
	inScratch.Own.Store = scratch
	defer inScratch.Close()
	if err := learn.FromPlan(inScratch, plan, true, new(learn.Learned), nil); err != nil {
		return result, fmt.Errorf("nothing was changed: %w", err)
	}
	replace := func(tx *store.Tx) error {
		r := replacer{root: w.Project.Root, now: w.Env.Now(), tx: tx, scratch: scratch, result: &result}
		return r.replace(cursors)
	}
	if dryRun {
		err := st.Rehearse(replace)
		return result, err
	}
	if err := st.Write(replace); err != nil {
		return result, fmt.Errorf("nothing was changed: %w", err)
	}
	defer w.Changed()
	// This reads what running sessions have added meanwhile, and ends as every import does.
	whole := slices.DeleteFunc(plan, func(t learn.Transcript) bool { return cursors[t.Path].Partial })
	_, err = learn.Import(w, whole, nil)
	return result, errors.Join(err, passages.Rebuild(w, slices.Collect(maps.Keys(cursors))))
}

// transcriptsLeft plans the transcripts that the project has learned from and that still hold all that was read.
func transcriptsLeft(
	w *workspace.Workspace, st *store.Store, chosen func(store.Cursor) bool,
) ([]learn.Transcript, map[string]store.Cursor, error) {
	all, err := st.Cursors()
	if err != nil {
		return nil, nil, err
	}
	var paths []string
	for _, c := range all {
		if c.Read > 0 && agent.Size(c.Path) >= c.Read && chosen(c) {
			paths = append(paths, c.Path)
		}
	}
	plan, unreadable := learn.Plan(w, paths, true)
	if unreadable != nil {
		w.Warnf("what these sessions taught stays as it is: %v", unreadable)
	}
	plan = slices.DeleteFunc(plan, func(t learn.Transcript) bool { return t.At.IsZero() }) // it holds no session
	cursors := map[string]store.Cursor{}
	for i, t := range plan {
		c, err := st.Cursor(t.Path)
		if err != nil {
			return nil, nil, err
		}
		cursors[t.Path] = c
		if c.Dir != "" {
			plan[i].Dir = c.Dir
		}
	}
	return plan, cursors, nil
}

// relearned is a session that is being learned again.
type relearned struct {
	old, fresh session.Session
	// partial says that a setting kept some of it out, so nothing may be added.
	partial bool
	// corrected says that the user took something out of it, which its fresh state would bring back.
	corrected bool
}

// findSessions picks the sessions whose transcripts were read whole. One that has lost its state or
// its summary to the user, or that is known only from a copy in a resumed session, stays as it is.
func (r *replacer) findSessions(cursors map[string]store.Cursor) error {
	byName := map[string]store.Cursor{}
	anyPartial := false
	for path, c := range cursors {
		byName[strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))] = c
		anyPartial = anyPartial || c.Partial
	}
	ids, err := r.tx.SessionIDs()
	if err != nil {
		return err
	}
	r.sessions = map[string]*relearned{}
	for _, id := range ids {
		s := &relearned{}
		known, oldErr := r.tx.LoadSession(id, &s.old)
		read, freshErr := r.scratch.LoadSession(id, &s.fresh)
		forgotten, summaryErr := r.tx.WasForgotten(session.SummaryID(id))
		corrections, correctionsErr := r.tx.Corrections(id)
		if err := errors.Join(oldErr, freshErr, summaryErr, correctionsErr); err != nil {
			return fmt.Errorf("session %s: %w", id, err)
		}
		cursor, named := byName[id]
		covered := read && !s.fresh.Started.After(s.old.Started) && !s.fresh.Last.Before(s.old.Last)
		if !known || forgotten || !named && !covered {
			continue
		}
		s.partial = cursor.Partial || !named && anyPartial
		s.corrected = len(corrections) > 0
		r.sessions[id] = s
		r.sessionIDs = append(r.sessionIDs, id)
	}
	return nil
}

// replaceProgress gives each session its fresh state and observations, and moves the cursors to where they belong.
func (r *replacer) replaceProgress(cursors map[string]store.Cursor) error {
	for id, s := range r.sessions {
		wanted := func(o memory.Observation) bool { return !r.correctedTurns[o.TurnID] }
		if !s.partial {
			if err := r.tx.ReplaceObservations(r.scratch, id, wanted); err != nil {
				return fmt.Errorf("replace the observations: %w", err)
			}
		}
		if s.keepsSummary() {
			continue
		}
		s.fresh.ID = id
		s.fresh.Focus = s.old.Focus
		s.fresh.HasSecrets = s.fresh.HasSecrets || s.old.HasSecrets
		if err := r.tx.SaveSession(id, &s.fresh); err != nil {
			return fmt.Errorf("replace the state of session %s: %w", id, err)
		}
	}
	for path, old := range cursors {
		c, err := r.scratch.Cursor(path)
		if err != nil {
			return err
		}
		if c.Read == 0 {
			continue
		}
		c.Partial = old.Partial
		if err := r.tx.SaveCursor(c); err != nil {
			return fmt.Errorf("move the cursor of %s: %w", path, err)
		}
	}
	return r.tx.AdoptTurns(r.scratch, r.sessionIDs)
}

// keepsSummary reports whether the old state and summary hold something that the rules cannot make again.
func (s *relearned) keepsSummary() bool {
	byModel := s.old.RecapQuote != "" || !s.old.Account.At.IsZero()
	return s.partial || s.corrected || byModel && !s.newlyExposed()
}

// newlyExposed reports whether the session was learned when its replies could still be kept, so that a model's account may retell them.
func (s *relearned) newlyExposed() bool { return s.fresh.Exposed() && !s.old.Exposed() }
