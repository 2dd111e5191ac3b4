package brief

import (
	"slices"

	"carryover/src/internal/agent"
	"carryover/src/internal/evidence/learn"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/rank"
	"carryover/src/internal/store"
)

// perCue is how many of the newest cures each cue calls up.
const perCue = 24

// cures loads the fixes, pitfalls and dead ends that any of the cues calls up.
func (r *request) cures(why string, cues []store.Cue) ([]Hit, error) {
	hits, err := r.gather(func(st workspace.Store, found *rank.Numbers) {
		for _, cue := range cues {
			found.Add(st.Cued(cue, perCue))
		}
	})
	kinds := []memory.Kind{memory.Fix, memory.Failure, memory.Pitfall}
	return because(why, slices.DeleteFunc(hits, func(h Hit) bool { return !slices.Contains(kinds, h.Kind) })), err
}

// ForFile is the entries for a file, given as a tool call names it.
func ForFile(w *workspace.Workspace, c Context, dir, file string) (Block, error) {
	rel, inside := w.Project.Rel(dir, file)
	if inside {
		file = rel
	}
	return offerNote(w, c, func(r *request) ([]Section, error) {
		hits, err := r.calledUp("tied to "+file, fileKeys(file), nil, func(h Hit) fit { return fileFit(h, file) })
		return []Section{{Title: "About " + Quote(file, 200), Lines: r.lines(hits, entriesPerMoment, r.entryLine)}}, err
	})
}

// ForCommand warns of a command line that is known to fail here, and gives the entries that wait for it.
func ForCommand(w *workspace.Workspace, c Context, dir string, call *agent.Call) (Block, error) {
	folder, root := learn.Reducer(w, "").Folders(dir)
	checks := call.Line().Planned(folder, root)
	return offerNote(w, c, func(r *request) ([]Section, error) {
		failures, err := r.knownFailures(call.Line(), checks)
		if err != nil {
			return nil, err
		}
		hits, err := r.calledUp("this command is its cue", []store.Cue{store.AnyCommandCue()}, nil,
			func(h Hit) fit { return commandFit(h, call) })
		return []Section{
			{Title: failuresTitle(failures), Lines: failures},
			{Lines: r.lines(hits, entriesPerMoment, r.entryLine)},
		}, err
	})
}
