package brief

import (
	"fmt"
	"slices"
	"strings"

	"carryover/src/internal/evidence/mistakes"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/dates"
	"carryover/src/internal/search/rank"
	"carryover/src/internal/secret"
	"carryover/src/internal/shell"
	"carryover/src/internal/store"
)

const (
	// errorLines is the most that one output calls up. It may break several lint rules.
	errorLines = 4
)

// withoutRepeats drops the fixes whose error one of the pitfalls has too.
func withoutRepeats(hits []Hit) []Hit {
	return slices.DeleteFunc(slices.Clone(hits), func(fix Hit) bool {
		return fix.Kind == memory.Fix && fix.Cues.Error != "" && slices.ContainsFunc(hits, func(h Hit) bool {
			return h.Kind == memory.Pitfall && strings.HasSuffix(h.Cues.Error, ": "+fix.Cues.Error)
		})
	})
}

// knownFailures warns of a line that has failed before.
func (r *request) knownFailures(line shell.Line, checks []shell.Check) ([]Line, error) {
	var cues []store.Cue
	for _, check := range checks {
		cues = append(cues, store.CommandCue(check.Text))
		// What is not installed fails whatever it is given to run.
		bare := check.Form.Launcher
		if check.Form.Folder == "" && len(check.Form.Options) == 0 && bare != check.Text {
			cues = append(cues, store.CommandCue(bare))
		}
	}
	for _, use := range line.Uses() {
		cues = append(cues, store.ActionCue(mistakes.FormCue(use)))
	}
	hits, err := r.cures("this command was about to run", cues)
	hits = withoutRepeats(slices.DeleteFunc(hits, func(h Hit) bool { return h.Kind == memory.Pitfall && r.metFirstHand(h) }))
	if err != nil || len(hits) > 0 {
		return r.lines(hits, 2, r.bullet(memory.MaxOutcome)), err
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
		key := "lapsed " + rows[0].ID
		if !r.window.Held[key] {
			return []Line{{Text: "- " + dates.Age(rows[0].LastSeen, r.Now) + ", " + Quote(rows[0].StaleReason, 250), Key: key}}, nil
		}
	}
	return nil, nil
}

// ForError is what cured the errors in a call's output before: an entry that waits for one, a fix with the same signature,
// a pitfall with one of the cues,
// or else a fix or dead end that quotes most of the error's words. A call that did not fail has only cues.
func ForError(w *workspace.Workspace, c Context, output string, cues []string) (Block, error) {
	signature, _ := shell.Signature(output)
	if output == "" && len(cues) == 0 {
		return Block{}, nil
	}
	signature = secret.Redact(signature)
	return offerNote(w, c, func(r *request) ([]Section, error) {
		flat := flattened(ends(output))
		hits, err := r.calledUp("this error is its cue", []store.Cue{store.AnyErrorCue()}, nil,
			func(h Hit) fit { return errorFit(h, flat) })
		if err != nil {
			return nil, err
		}
		if len(hits) == 0 { // an entry says the same in better words
			hits, err = r.curesOf(signature, cues)
		}
		return []Section{{Title: "This error was seen before", Lines: r.lines(hits, errorLines, r.labelled(500))}}, err
	})
}

// ends is the start and the end of a long output, where its errors are.
func ends(output string) string {
	const half = 32 << 10
	if len(output) <= 2*half {
		return output
	}
	return output[:half] + "\n" + output[len(output)-half:]
}

func (r *request) curesOf(signature string, cues []string) ([]Hit, error) {
	const why = "this error came back"
	fixes, err := r.cures(why, []store.Cue{store.ErrorCue(signature)})
	if err != nil || len(fixes) > 0 {
		return fixes[:min(len(fixes), 2)], err
	}
	var errorCues []store.Cue
	for _, cue := range cues {
		errorCues = append(errorCues, store.ErrorCue(cue))
	}
	pitfalls, err := r.cures(why, errorCues)
	if err != nil || len(pitfalls) > 0 || signature == "" {
		return slices.DeleteFunc(pitfalls, r.metFirstHand), err
	}
	return r.quoting(signature)
}

// metFirstHand reports whether the only occasion of a pitfall is still in the window.
func (r *request) metFirstHand(h Hit) bool { return h.Sessions == 1 && r.heardFirstHand(h) }

// quoting finds the fixes and dead ends that somebody saved with an error's words in them.
func (r *request) quoting(signature string) ([]Hit, error) {
	matches, err := rank.Matches(r.stores, rank.Prompt{Text: signature, Situation: r.Situation})
	var hits []Hit
	for _, m := range matches {
		warns := m.Kind == memory.Fix || m.Kind == memory.Failure || m.Kind == memory.Pitfall
		if warns && r.mayBeTold(m.Hit) && m.Cues.Error == "" && !m.Cues.Written() && len(m.Keywords) >= 2 && m.Share >= 0.5 {
			hits = append(hits, m.Hit)
		}
	}
	return because("it quotes this error", hits[:min(len(hits), 2)]), err
}

func failuresTitle(lines []Line) string {
	if slices.ContainsFunc(lines, func(line Line) bool { return line.Hit != nil && line.Hit.Kind == memory.Pitfall }) {
		return "This command went wrong here before"
	}
	return "This command failed here before"
}

// quotesError reports whether a prompt has the error of a pitfall. Its other words, such as "lint fails", fit any.
func quotesError(prompt string, h Hit) bool {
	return h.Cues.Error != "" && h.Evidence.Quote != "" && strings.Contains(prompt, h.Evidence.Quote)
}
