package recall

import (
	"path"
	"slices"
	"strings"

	"carryover/src/internal/action"
	"carryover/src/internal/instruction"
	"carryover/src/internal/learn"
	"carryover/src/internal/memory"
	"carryover/src/internal/rank"
	"carryover/src/internal/shell"
	"carryover/src/internal/store"
	"carryover/src/internal/workspace"
)

// perCue is how many of the newest memories each cue calls up.
const perCue = 24

// cued loads the active memories of the given kinds that any of the cues calls up.
func (r *request) cued(why string, cues []store.Cue, kinds ...memory.Kind) ([]Hit, error) {
	hits, err := r.gather(func(st workspace.Store, found *rank.Numbers) {
		for _, cue := range cues {
			found.Add(st.Cued(cue, perCue))
		}
	})
	hits = slices.DeleteFunc(hits, func(h Hit) bool { return !slices.Contains(kinds, h.Kind) || h.Reports() || passingRemark(h) })
	return because(why, hits), err
}

// passingRemark recognises what the user said in turning a call down, if that asks for nothing which could apply again.
func passingRemark(h Hit) bool {
	return matteredOnce(h) && !slices.ContainsFunc(instruction.Find(h.Evidence.Quote), func(found instruction.Instruction) bool {
		return len(found.Qualifiers) > 0 && !found.Qualifiers[0].Whole()
	})
}

// ForFile is what was settled about a file, given as a tool call names it.
func ForFile(w *workspace.Workspace, c Context, dir, file string) (Block, error) {
	rel, inside := w.Project.Rel(dir, file)
	if inside {
		file = rel
	}
	return offerNote(w, c, func(r *request) ([]Section, error) {
		tied, err := r.cued("tied to "+file, fileCues(file),
			memory.Constraint, memory.Preference, memory.Decision, memory.Failure, memory.Pitfall, memory.Fix, memory.Fact)
		if err != nil {
			return nil, err
		}
		// What came up once about testing in general has had its chance at the prompt.
		actions := r.fileActions(file)
		exact := slices.DeleteFunc(slices.Clone(actions), func(name string) bool { return name == action.Test })
		general, err := r.rulesFor(step{"a rule for work on " + file, actions, file, onceElsewhere(exact...)})
		if err != nil {
			return nil, err
		}
		lines := r.lines(append(tied, general...), 4, r.labelled(300))
		reasons, err := r.reasons(file, 4-len(lines))
		return []Section{{Title: "About " + Quote(file, 200), Lines: append(lines, reasons...)}}, err
	})
}

// fileCues name a file and each folder above it.
func fileCues(file string) []store.Cue {
	cues := []store.Cue{store.FileCue(file)}
	for dir := path.Dir(file); dir != "." && dir != path.Dir(dir); dir = path.Dir(dir) {
		cues = append(cues, store.FileCue(dir))
	}
	return cues
}

// ForCommand warns of a command line that is known to fail here, and gives the
// rules for what it does and for the step that usually follows.
func ForCommand(w *workspace.Workspace, c Context, dir string, line shell.Line) (Block, error) {
	folder, root := learn.Reducer(w, "").Folders(dir)
	checks := line.Planned(folder, root)
	return offerNote(w, c, func(r *request) ([]Section, error) {
		failures, err := r.knownFailures(line, checks)
		if err != nil {
			return nil, err
		}
		// Checks run all the time, and after the work: too often and too late for what came up only once.
		steps := slices.DeleteFunc(commandActions(line, nil), func(name string) bool { return strings.Contains(name, ":") })
		onceAboutOtherSteps := onceElsewhere(steps...)
		unfit := func(h Hit) bool { return onceAboutOtherSteps(h) && !namesSubcommand(h.Text, line) }
		rules, err := r.rulesFor(step{"a rule for this command or the next", commandActions(line, checks), "", unfit})
		return []Section{
			{Title: failuresTitle(failures), Lines: failures},
			{Lines: r.lines(rules, actionRules, r.labelled(300))},
		}, err
	})
}
