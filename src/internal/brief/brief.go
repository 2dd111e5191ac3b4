// Package brief chooses and words what Claude is told at each moment, and keeps the ledger of it.
package brief

import (
	"fmt"
	"slices"

	"carryover/src/internal/agent"
	"carryover/src/internal/evidence/stale"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/rank"
	"carryover/src/internal/store"
)

// Hit is a memory that was recalled, and why.
type Hit = rank.Hit

// request is one occasion on which Claude may be told something.
type request struct {
	w      *workspace.Workspace
	stores []workspace.Store
	rank.Situation
	// session is empty for a subagent, which has heard nothing of its session.
	session string
	// window is what the context already holds; none of it is offered again.
	window store.Window
	// written is what the client reads by itself. It is loaded when it is first needed.
	written    *written
	client     agent.Hooked
	inSubagent bool
	// wary says that the worker has yet to take out what a new exclude entry covers.
	wary bool
	// provenUseful are the ids of the entries on trial whose cues have fired.
	provenUseful []string
	// wornPhrases keeps what has been counted of the cues that a prompt has.
	wornPhrases map[string]bool
}

// offer makes a block from the sections that choose gives, less what the context holds.
func offer(w *workspace.Workspace, c Context, frame string, budget int, choose func(*request) ([]Section, error)) (Block, error) {
	if !w.Settings.Mode.Recalls() {
		return Fit(frame, nil, budget), nil
	}
	stores, err := w.StoresToRecall()
	if err != nil {
		return Block{}, err
	}
	r := &request{w: w, stores: stores, Situation: rank.SituationOf(w), client: c.Client, inSubagent: c.Agent != ""}
	if c.Agent == "" {
		r.session = c.Session
	}
	r.wary = c.Session != "" && w.ExcludeIsNew() && !w.Own.Store.NothingRead()
	var sections []Section
	err = r.inSnapshot(func() (err error) {
		if err := r.readWindow(c); err != nil {
			return err
		}
		sections, err = choose(r)
		return err
	})
	ask := r.askToSave()
	if c.stretches {
		budget = max(budget, roomForBest(sections, ask))
	}
	if budget != Unlimited {
		budget = min(budget, clientLimit-c.Told)
	}
	block := Fit(frame, append(sections, ask), budget)
	if !slices.ContainsFunc(block.Hits(), Hit.Entry) {
		block = Fit(frame, sections, budget)
	}
	block.provenUseful = r.provenUseful
	return block, err
}

// offerNote is offer for a cue. Its best entry is told whole, however small the budget is.
func offerNote(w *workspace.Workspace, c Context, choose func(*request) ([]Section, error)) (Block, error) {
	c.stretches = w.Settings.Context.PromptChars > 0
	return offer(w, c, NoteFrame, w.Settings.Context.PromptChars, choose)
}

// roomForBest is the least budget that holds the first entry of the sections, with its frames and the request to save.
func roomForBest(sections []Section, ask Section) int {
	for _, s := range sections {
		if len(s.Lines) > 0 && s.Lines[0].Hit != nil && s.Lines[0].Hit.Entry() {
			s.Lines = s.Lines[:1]
			return Fit(NoteFrame, []Section{s, ask}, Unlimited).Chars
		}
	}
	return 0
}

// inSnapshot takes the database's locks once, and not for each statement.
func (r *request) inSnapshot(read func() error) error {
	if len(r.stores) == 0 {
		return read()
	}
	return r.stores[0].Read(read)
}

func (r *request) readWindow(c Context) (err error) {
	if len(r.stores) == 0 || c.Session == "" || c.Emptied {
		return nil
	}
	r.window, err = r.stores[0].Window(c.key())
	if err != nil {
		return fmt.Errorf("read the ledger: %w", err)
	}
	return nil
}

// mayBeTold reports whether a memory holds here and now, is more than a guess, and cannot retell excluded content.
func (r *request) mayBeTold(h Hit) bool {
	fromUser := h.Source == memory.ByUser || h.Adopted() || h.Global || h.Kind == memory.Preference && h.Source == memory.ByModel
	return h.Holds(r.Now, r.Branch) && !h.Guess() && (fromUser || !r.wary)
}

// gather loads the active memories that find numbers in each store, by their standing.
func (r *request) gather(find func(workspace.Store, *rank.Numbers)) ([]Hit, error) {
	var all []Hit
	for _, st := range r.stores {
		var found rank.Numbers
		find(st, &found)
		if found.Err != nil {
			return nil, fmt.Errorf("find memories: %w", found.Err)
		}
		hits, err := rank.LoadActive(st, found.List)
		if err != nil {
			return nil, err
		}
		all = append(all, slices.DeleteFunc(hits, func(h Hit) bool { return !r.mayBeTold(h) })...)
	}
	rank.ByStanding(all, r.Situation)
	return all, nil
}

// lines words the hits that may be offered, each once, up to a count.
func (r *request) lines(hits []Hit, most int, word func(Hit) string) []Line {
	var lines []Line
	for i, h := range hits {
		if len(lines) == most {
			break
		}
		repeated := slices.ContainsFunc(hits[:i], func(earlier Hit) bool { return earlier.ID == h.ID || earlier.Text == h.Text })
		if !repeated && !r.window.Held[h.ID] && r.stillTrue(h) && !r.alreadyWritten(h) {
			lines = append(lines, Line{Text: word(h), Key: h.ID, Hit: &h})
		}
	}
	return lines
}

// stillTrue checks, just before a memory is offered, that it has its files and has not lost to another.
func (r *request) stillTrue(h Hit) bool {
	if h.Global || h.Project != "" {
		return !r.w.SetAside(h.Memory)
	}
	root := r.w.Project.Root
	return !h.Anchored || h.Kind.History() || len(h.Files) == 0 || stale.HasFiles(root, h.Files...) || !stale.JudgesFiles(root)
}

func because(why string, hits []Hit) []Hit {
	for i := range hits {
		hits[i].Why = why
	}
	return hits
}
