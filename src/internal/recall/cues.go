package recall

import (
	"path"
	"slices"

	"carryover/src/internal/memory"
	"carryover/src/internal/shell"
	"carryover/src/internal/store"
)

// cued loads the active memories that any of the cues calls up, the newest first.
func (m Moment) cued(why string, cues []store.Cue, kinds ...memory.Kind) ([]Hit, error) {
	var hits []Hit
	for _, shelf := range m.Shelves {
		var ns []int64
		for _, cue := range cues {
			more, err := shelf.Cued(cue, 24)
			if err != nil {
				return nil, err
			}
			ns = append(ns, more...)
		}
		found, err := activeHits(shelf, ns)
		if err != nil {
			return nil, err
		}
		hits = append(hits, found...)
	}
	hits = slices.DeleteFunc(hits, func(h Hit) bool {
		return !slices.Contains(kinds, h.Kind) || h.Kind == memory.Fact && h.Source == memory.ByRule
	})
	for i := range hits {
		hits[i].Score = m.standing(hits[i])
	}
	Rank(hits)
	return because(why, hits), nil
}

// fileCues name a file and each folder above it.
func fileCues(file string) []store.Cue {
	cues := []store.Cue{store.FileCue(file)}
	for dir := path.Dir(file); dir != "." && dir != path.Dir(dir); dir = path.Dir(dir) {
		cues = append(cues, store.FileCue(dir))
	}
	return cues
}

// fileSections offers what was settled about a file that is about to be read or changed.
func fileSections(m Moment, file string) ([]Section, error) {
	hits, err := m.cued("tied to "+file, fileCues(file), memory.Constraint, memory.Decision, memory.Failure, memory.Fix, memory.Fact)
	return []Section{{Title: "About " + Quote(file, 200), Lines: m.lines(hits, 4, m.labelled(300))}}, err
}

// commandSections warns of checks that are known to fail here.
func commandSections(m Moment, checks []shell.Check) ([]Section, error) {
	var cues []store.Cue
	for _, check := range checks {
		cues = append(cues, store.CommandCue(check.Text))
		// What is not installed fails whatever it is given to run.
		if bare := check.Form.Launcher; check.Form.Folder == "" && len(check.Form.Options) == 0 && bare != check.Text {
			cues = append(cues, store.CommandCue(bare))
		}
	}
	hits, err := m.cued("this command was about to run", cues, memory.Fix, memory.Failure)
	lines := m.lines(hits, 2, m.bullet(500))
	for _, check := range checks {
		if len(hits) == 0 && err == nil {
			var lapsed []Line
			lapsed, err = m.lapsed(check.Text)
			lines = append(lines, lapsed...)
		}
	}
	return []Section{{Title: "This command failed here before", Lines: lines}}, err
}

// lapsed warns of a command that once passed and then could not run. It is
// the failure that is offered, not the stale memory.
func (m Moment) lapsed(command string) ([]Line, error) {
	for _, shelf := range m.Shelves {
		rows, err := shelf.Alike(memory.Memory{Kind: memory.Command, Text: command})
		if err != nil {
			return nil, err
		}
		if len(rows) > 0 && rows[0].Status == memory.Stale && rows[0].StaleReason != "" && !m.Window.Held["lapsed "+rows[0].ID] {
			text := "- " + Age(rows[0].LastSeen, m.Now) + ", " + Quote(rows[0].StaleReason, 250)
			return []Line{{Text: text, Key: "lapsed " + rows[0].ID}}, nil
		}
	}
	return nil, nil
}

// errorSections offers the fix that cured an error before: by its signature, or
// else a fix or dead end that quotes most of the error's words.
func errorSections(m Moment, signature string) ([]Section, error) {
	hits, err := m.cued("this error came back", []store.Cue{store.ErrorCue(signature)}, memory.Fix, memory.Failure)
	if len(hits) == 0 && err == nil {
		var matches []match
		matches, err = m.matches(Prompt{Text: signature})
		for _, c := range matches {
			if (c.Kind == memory.Fix || c.Kind == memory.Failure) && c.Cues.Error == "" && len(c.telling) >= 2 && c.share >= 0.5 {
				c.Why = "it quotes this error"
				hits = append(hits, c.Hit)
			}
		}
	}
	return []Section{{Title: "This error was seen before", Lines: m.lines(hits, 2, m.labelled(500))}}, err
}
