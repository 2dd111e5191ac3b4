package brief

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/rank"
	"carryover/src/internal/search/words"
	"carryover/src/internal/secret"
)

const (
	// maxPrompt is how many characters of a prompt are read.
	maxPrompt = 10_000
	// promptLines is the most that a prompt's own words recall, and promptTurns how many of those may be earlier turns.
	promptLines = 5
	promptTurns = 2
)

// reach says what a prompt's own words may recall, beside the entries that have no cues.
type reach int

const (
	// noTurns leaves earlier turns to search.
	noTurns reach = iota
	// closeTurns adds those that answer it.
	closeTurns
	// anything adds the best few, however weak they are.
	anything
)

// pastCues call up earlier turns, as an entry's words call it up. In other words or languages the agent searches by itself.
var pastCues = [...]string{
	"why did we", "what did we", "how did we", "where did we", "when did we", "didn't we", "we decided", "we discussed", "we tried",
	"we were working", "last time", "last session", "last week", "yesterday", "the other day", "previous session", "earlier session",
	"remind me", "left off", "why do we", "happened again",
}

// ForPrompt is the few entries that a prompt calls up, or none.
func ForPrompt(w *workspace.Workspace, c Context, text string) (Block, error) {
	lower := strings.ReplaceAll(strings.ToLower(memory.Clip(text, memory.MaxPrompt)), "’", "'")
	far := noTurns
	if slices.ContainsFunc(pastCues[:], func(cue string) bool { return strings.Contains(lower, cue) }) {
		far = closeTurns
	}
	return offerNote(w, c, func(r *request) ([]Section, error) { return r.promptSections(text, far) })
}

// NearPrompt is the best few for a prompt, whether or not they would be offered.
func NearPrompt(w *workspace.Workspace, text string) (Block, error) {
	return offerNote(w, Context{}, func(r *request) ([]Section, error) { return r.promptSections(text, anything) })
}

func (r *request) promptSections(text string, far reach) ([]Section, error) {
	prompt := r.readPrompt(text)
	cued, err := r.byPrompt(prompt)
	if err != nil {
		return nil, err
	}
	sections := []Section{{Lines: r.lines(cued, entriesPerMoment, r.entryLine)}}
	if words.Trivial(prompt.Text) {
		return sections, nil
	}
	lines, err := r.onSubject(prompt, far, cued)
	return append(sections, Section{Lines: lines}), err
}

// onSubject words what shares a prompt's words and has no cue to be called up by: saved memories, notes and earlier turns.
func (r *request) onSubject(prompt rank.Prompt, far reach, cued []Hit) ([]Line, error) {
	prompt.Text = subjectOf(prompt.Text)
	prompt.OfThePast = far != noTurns
	matches, err := rank.Matches(r.stores, prompt)
	if err != nil {
		return nil, err
	}
	hits := notesFor(r.w, prompt.Text)
	var turns []Hit
	terms := map[string][]string{}
	for _, m := range matches {
		if !r.mayBeTold(m.Hit) || r.heardFirstHand(m.Hit) || far != anything && !m.ClearsBar() {
			continue
		}
		isAccount := m.Kind == memory.Episode || m.Reports()
		uncued := m.Source != memory.ByRule && !m.Kind.History() && !m.Cues.Written()
		switch {
		case isAccount && (far == anything || far == closeTurns && answers(m) && !settledLater(m.Hit, cued)):
			terms[m.ID] = m.Terms()
			turns = append(turns, m.Hit)
		case uncued, m.Adopted() && m.Source == memory.ByRule, quotesError(prompt.Text, m.Hit):
			hits = append(hits, m.Hit)
		}
	}
	turns, err = r.withoutOverruled(turns)
	if err != nil {
		return nil, err
	}
	if far != anything {
		turns = rank.Top(turns, promptTurns)
	}
	// The cut comes before the ledger is asked, so that a topic that goes on does not draw ever weaker memories.
	hits = rank.Top(append(hits, turns...), promptLines)
	return r.lines(hits, len(hits), func(h Hit) string {
		if h.Kind == memory.Episode {
			return r.turnLine(h, terms[h.ID])
		}
		return r.labelled(400)(h)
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

// answers reports whether one passage shows an account of earlier work to be about the prompt.
func answers(m rank.Match) bool {
	_, held := passage(cmp.Or(m.Turn().Outcome, m.Text), m.Terms())
	return m.PassageClears(held)
}

// heardFirstHand reports whether a memory came from what the window still holds.
func (r *request) heardFirstHand(h Hit) bool {
	rewordedElsewhere := h.Entry() && (h.Edited || h.Sessions > 1)
	return r.session != "" && h.SessionID == r.session && !h.LastSeen.Before(r.window.Since) && !rewordedElsewhere
}

func (r *request) readPrompt(text string) rank.Prompt {
	p := rank.Prompt{Text: secret.Redact(memory.Clip(text, maxPrompt)), Situation: r.Situation}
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
