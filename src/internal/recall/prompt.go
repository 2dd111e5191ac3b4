package recall

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"carryover/src/internal/action"
	"carryover/src/internal/instruction"
	"carryover/src/internal/learn/rules"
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

// bar says how much a memory must share with a prompt.
type bar int

const (
	usualBar bar = iota
	// lowerBar is for when the user asks about earlier work.
	lowerBar
	noBar
)

// ForPrompt is the few memories that bear on a prompt, or none.
func ForPrompt(w *workspace.Workspace, c Context, text string) (Block, error) {
	return offerNote(w, c, func(r *request) ([]Section, error) {
		sections, err := r.promptSections(text, usualBar)
		return append(sections, r.askToSave(text)), err
	})
}

// NearPrompt is the best few for a prompt, whether or not they would be offered.
func NearPrompt(w *workspace.Workspace, text string) (Block, error) {
	return offerNote(w, Context{}, func(r *request) ([]Section, error) { return r.promptSections(text, noBar) })
}

// promptSections are the rules for what a prompt asks, and what is known of its subject.
func (r *request) promptSections(text string, height bar) ([]Section, error) {
	prompt := r.readPrompt(text)
	if words.Trivial(prompt.Text) {
		return nil, nil
	}
	asked := instruction.Read(prompt.Text)
	actions := asked.Actions
	if slices.Contains(actions, action.Code) && r.onMainBranch() {
		actions = append(actions, action.Branch)
	}
	for _, file := range prompt.Files[:min(len(prompt.Files), 3)] {
		actions = append(actions, action.OfFile(file)...)
	}
	onceAboutFiles := onceElsewhere(asked.Actions...)
	unfit := func(h Hit) bool {
		return h.Kind == memory.Pitfall && onceAboutFiles(h) || h.AskedBefore() && !worthRepeating(h, prompt.Text)
	}
	hits, err := r.rulesFor(step{"a rule for what the prompt asks", actions, prompt.Text, unfit})
	if err != nil {
		return nil, err
	}
	sections := []Section{{Lines: r.lines(hits, actionRules, r.labelled(300))}}
	if asked.OnlyWorkflow {
		return sections, nil
	}
	if asked.LooksBack {
		height = max(height, lowerBar)
	}
	lines, err := r.onSubject(prompt, height)
	return append(sections, Section{Lines: lines}), err
}

// worthRepeating reports whether an earlier request adds to a prompt, and does not go against it.
func worthRepeating(h Hit, prompt string) bool {
	return !instruction.Covers(prompt, h.Text) && !instruction.Opposes(prompt, h.Text)
}

// onSubject words the memories and notes that share a prompt's words.
func (r *request) onSubject(prompt rank.Prompt, height bar) ([]Line, error) {
	prompt.Text = subjectOf(prompt.Text)
	matches, err := rank.Matches(r.stores, prompt)
	if err != nil {
		return nil, err
	}
	hits := notesFor(r.w, prompt.Text)
	var accounts []rank.Match
	for _, m := range matches {
		switch {
		case r.heardFirstHand(m.Hit) || m.Kind == memory.Summary || m.Narrow || m.AskedBefore():
		case height != noBar && !m.ClearsBar():
		case m.Kind == memory.Pitfall && m.Source == memory.ByRule && !quotesError(prompt.Text, m.Hit):
		case matteredOnce(m.Hit) && !strings.Contains(m.Text, memory.AnswerMark):
		case m.Kind == memory.Episode || m.Reports() || matteredOnce(m.Hit) || m.Kind == memory.Todo && m.Source == memory.ByRule:
			accounts = append(accounts, m)
		default:
			hits = append(hits, m.Hit)
		}
	}
	most := promptLines
	if height != noBar {
		most = promptTurns
		accounts = r.answering(accounts, height == lowerBar)
	}
	terms := map[string][]string{}
	var turns []Hit
	for _, m := range accounts {
		terms[m.ID] = m.Terms()
		turns = append(turns, m.Hit)
	}
	// The cut comes before the ledger is asked, so that a topic that goes on
	// does not draw ever weaker memories.
	hits = rank.Top(append(hits, rank.Top(turns, most)...), promptLines)
	return r.lines(hits, len(hits), func(h Hit) string {
		if h.Kind == memory.Episode {
			return r.turnLine(h, terms[h.ID])
		}
		return Brief(h, r.Now, 400)
	}), nil
}

// subjectOf is a prompt without the words that any two prompts may share: the
// name of a slash command, and all of an address but its end.
func subjectOf(prompt string) string {
	fields := strings.Fields(prompt)
	for i, field := range fields {
		if strings.Contains(field, "://") {
			fields[i] = path.Base(field)
		} else if i == 0 && strings.LastIndex(field, "/") == 0 {
			fields[i] = ""
		}
	}
	return strings.Join(fields, " ")
}

// answering keeps the accounts of earlier work that one passage shows to be about the prompt.
// In the middle of a conversation Claude has its subject before it, so the bar is higher.
func (r *request) answering(accounts []rank.Match, looksBack bool) []rank.Match {
	if len(accounts) == 0 {
		return nil
	}
	underWay := !looksBack && r.underWay()
	return slices.DeleteFunc(accounts, func(m rank.Match) bool {
		_, outcome, answered := strings.Cut(m.Text, memory.OutcomeMark)
		if !answered {
			outcome = m.Text
		}
		_, held := passage(outcome, m.Terms())
		return !m.PassageClears(held, underWay)
	})
}

// underWay reports whether the session has got past its opening turns.
func (r *request) underWay() bool {
	var s rules.Session
	if r.w.Own.Store == nil {
		return false
	}
	_, err := r.w.Own.Store.LoadSession(r.session, &s)
	return err == nil && len(s.First) > 1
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
