package recall

import (
	"fmt"
	"path"
	"slices"

	"carryover/src/internal/instruction"
	"carryover/src/internal/learn"
	"carryover/src/internal/memory"
	"carryover/src/internal/rank"
	"carryover/src/internal/secret"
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
	if rel, inside := w.Project.Rel(dir, file); inside {
		file = rel
	}
	return offerNote(w, c, func(r *request) ([]Section, error) {
		tied, err := r.cued("tied to "+file, fileCues(file),
			memory.Constraint, memory.Preference, memory.Decision, memory.Failure, memory.Pitfall, memory.Fix, memory.Fact)
		if err != nil {
			return nil, err
		}
		general, err := r.rulesFor("a rule for work on "+file, r.fileActions(file))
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
		failures, err := r.knownFailures(checks)
		if err != nil {
			return nil, err
		}
		rules, err := r.rulesFor("a rule for this command or the next", commandActions(line, checks))
		return []Section{
			{Title: "This command failed here before", Lines: failures},
			{Lines: r.lines(rules, actionRules, r.labelled(300))},
		}, err
	})
}

func (r *request) knownFailures(checks []shell.Check) ([]Line, error) {
	var cues []store.Cue
	for _, check := range checks {
		cues = append(cues, store.CommandCue(check.Text))
		// What is not installed fails whatever it is given to run.
		if bare := check.Form.Launcher; check.Form.Folder == "" && len(check.Form.Options) == 0 && bare != check.Text {
			cues = append(cues, store.CommandCue(bare))
		}
	}
	hits, err := r.cued("this command was about to run", cues, memory.Fix, memory.Failure)
	if err != nil || len(hits) > 0 {
		return r.lines(hits, 2, r.bullet(500)), err
	}
	var lines []Line
	for _, check := range checks {
		lapsed, err := r.lapsed(check.Text)
		if err != nil {
			return nil, err
		}
		lines = append(lines, lapsed...)
	}
	return lines, nil
}

// lapsed warns of a command that once passed and then could not run. It is
// the failure that is offered, not the stale memory.
func (r *request) lapsed(command string) ([]Line, error) {
	for _, st := range r.stores {
		rows, err := st.Alike(memory.Memory{Kind: memory.Command, Text: command})
		if err != nil {
			return nil, fmt.Errorf("look the command up: %w", err)
		}
		if len(rows) == 0 || rows[0].Status != memory.Stale || rows[0].StaleReason == "" {
			continue
		}
		if key := "lapsed " + rows[0].ID; !r.window.Held[key] {
			return []Line{{Text: "- " + Age(rows[0].LastSeen, r.Now) + ", " + Quote(rows[0].StaleReason, 250), Key: key}}, nil
		}
	}
	return nil, nil
}

// ForError is the fix that cured the error in a failed call's output before:
// by its signature, or else a fix or dead end that quotes most of its words.
func ForError(w *workspace.Workspace, c Context, output string) (Block, error) {
	signature, _ := shell.Signature(output)
	if signature == "" {
		return Block{}, nil
	}
	signature = secret.Redact(signature)
	return offerNote(w, c, func(r *request) ([]Section, error) {
		hits, err := r.cued("this error came back", []store.Cue{store.ErrorCue(signature)}, memory.Fix, memory.Failure)
		if len(hits) == 0 && err == nil {
			hits, err = r.quoting(signature)
		}
		return []Section{{Title: "This error was seen before", Lines: r.lines(hits, 2, r.labelled(500))}}, err
	})
}

// quoting finds the fixes and dead ends that somebody saved with an error's words in them.
func (r *request) quoting(signature string) ([]Hit, error) {
	matches, err := rank.Matches(r.stores, rank.Prompt{Text: signature, Situation: r.Situation})
	var hits []Hit
	for _, m := range matches {
		if (m.Kind == memory.Fix || m.Kind == memory.Failure) && m.Cues.Error == "" && len(m.Keywords) >= 2 && m.Share >= 0.5 {
			hits = append(hits, m.Hit)
		}
	}
	return because("it quotes this error", hits), err
}
