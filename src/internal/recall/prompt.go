package recall

import (
	"path/filepath"
	"slices"

	"carryover/src/internal/action"
	"carryover/src/internal/instruction"
	"carryover/src/internal/memory"
	"carryover/src/internal/rank"
	"carryover/src/internal/secret"
	"carryover/src/internal/words"
	"carryover/src/internal/workspace"
)

const (
	// promptLines is the most that a prompt's words recall, and promptTurns how many of those may be earlier turns.
	promptLines = 5
	promptTurns = 2
)

// ForPrompt is the few memories that bear on a prompt, or none.
func ForPrompt(w *workspace.Workspace, c Context, text string) (Block, error) {
	return offerNote(w, c, func(r *request) ([]Section, error) {
		sections, err := r.promptSections(text, rank.Match.ClearsBar)
		return append(sections, r.askToSave(text)), err
	})
}

// NearPrompt is the best few for a prompt, whether or not they would be offered.
func NearPrompt(w *workspace.Workspace, text string) (Block, error) {
	noBar := func(rank.Match) bool { return true }
	return offerNote(w, Context{}, func(r *request) ([]Section, error) { return r.promptSections(text, noBar) })
}

// promptSections are the rules for what a prompt asks, and what is known of its subject.
func (r *request) promptSections(text string, clears func(rank.Match) bool) ([]Section, error) {
	prompt := r.readPrompt(text)
	if words.Trivial(prompt.Text) {
		return nil, nil
	}
	asked := instruction.Read(prompt.Text)
	actions := asked.Actions
	for _, file := range prompt.Files[:min(len(prompt.Files), 3)] {
		actions = append(actions, action.OfFile(file)...)
	}
	rules, err := r.rulesFor("a rule for what the prompt asks", actions)
	if err != nil {
		return nil, err
	}
	rules = slices.DeleteFunc(rules, func(h Hit) bool { return h.AskedBefore() && !worthRepeating(h, prompt.Text) })
	sections := []Section{{Lines: r.lines(rules, actionRules, r.labelled(300))}}
	if asked.OnlyWorkflow {
		return sections, nil
	}
	lines, err := r.onSubject(prompt, clears)
	return append(sections, Section{Lines: lines}), err
}

// worthRepeating reports whether an earlier request adds to a prompt, and does not go against it.
func worthRepeating(h Hit, prompt string) bool {
	return !instruction.Covers(prompt, h.Text) && !instruction.Opposes(prompt, h.Text)
}

// onSubject words the memories and notes that share a prompt's words.
func (r *request) onSubject(prompt rank.Prompt, clears func(rank.Match) bool) ([]Line, error) {
	matches, err := rank.Matches(r.stores, prompt)
	if err != nil {
		return nil, err
	}
	hits := notesFor(r.w, prompt.Text)
	var accounts []Hit
	terms := map[string][]string{}
	for _, m := range matches {
		if r.heardFirstHand(m.Hit) || m.Kind == memory.Summary || m.Narrow || m.AskedBefore() || !clears(m) {
			continue
		}
		if m.Kind != memory.Episode && !m.Reports() {
			hits = append(hits, m.Hit)
			continue
		}
		accounts = append(accounts, m.Hit)
		for _, keyword := range m.Keywords {
			terms[m.ID] = append(terms[m.ID], words.Stem(keyword))
		}
	}
	// The cut comes before the ledger is asked, so that a topic that goes on
	// does not draw ever weaker memories.
	hits = rank.Top(append(hits, rank.Top(accounts, promptTurns)...), promptLines)
	return r.lines(hits, len(hits), func(h Hit) string {
		if h.Kind == memory.Episode {
			return r.turnLine(h, terms[h.ID])
		}
		return Brief(h, r.Now, 400)
	}), nil
}

// askToSave asks Claude, once in a window, to word a lasting correction that rules cannot.
func (r *request) askToSave(prompt string) Section {
	const key = "ask to save"
	if r.session == "" || r.window.Held[key] || !r.w.Learns() || !instruction.Complains(memory.Clip(prompt, MaxQuery)) {
		return Section{}
	}
	const text = "- If the user has just corrected something for good, keep it with the `save` tool, in one sentence."
	return Section{Frame: "From carryover:", Lines: []Line{{Key: key, Text: text}}}
}

// heardFirstHand reports whether a memory came from what the window still holds.
func (r *request) heardFirstHand(h Hit) bool {
	return r.session != "" && h.SessionID == r.session && !h.LastSeen.Before(r.window.Since)
}

func (r *request) readPrompt(text string) rank.Prompt {
	p := rank.Prompt{Text: secret.Redact(memory.Clip(text, MaxQuery)), Situation: r.Situation}
	for _, file := range words.Paths(p.Text) {
		if filepath.IsAbs(file) {
			file, _ = r.w.Project.Rel("", file)
		}
		if file != "" && words.SourceFile(file) && !slices.Contains(p.Files, file) {
			p.Files = append(p.Files, file)
		}
	}
	return p
}
