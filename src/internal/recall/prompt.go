package recall

import (
	"path"
	"path/filepath"
	"slices"

	"carryover/src/internal/memory"
	"carryover/src/internal/rank"
	"carryover/src/internal/secret"
	"carryover/src/internal/words"
	"carryover/src/internal/workspace"
)

const (
	// promptLines is the most that a prompt recalls.
	promptLines = 5
	// followScore is what a turn needs to come along with one that clears the bar.
	followScore = 0.3
)

// ForPrompt is the few memories that bear on a prompt, or none.
func ForPrompt(w *workspace.Workspace, c Context, text string) (Block, error) {
	return offerNote(w, c, func(r *request) ([]Section, error) { return r.promptSections(text, rank.Match.ClearsBar) })
}

// NearPrompt is the best few for a prompt, whether or not they would be offered.
func NearPrompt(w *workspace.Workspace, text string) (Block, error) {
	noBar := func(rank.Match) bool { return true }
	return offerNote(w, Context{}, func(r *request) ([]Section, error) { return r.promptSections(text, noBar) })
}

func (r *request) promptSections(text string, clears func(rank.Match) bool) ([]Section, error) {
	prompt := r.readPrompt(text)
	if words.Trivial(prompt.Text) {
		return nil, nil
	}
	matches, err := rank.Matches(r.stores, prompt)
	if err != nil {
		return nil, err
	}
	matches = slices.DeleteFunc(matches, func(m rank.Match) bool { return r.heardFirstHand(m.Hit) || m.Kind == memory.Summary || m.Narrow })
	// Once the prompt is shown to be about known work, the turns likeliest to
	// matter come along, even those that share few words with it.
	onTopic := slices.ContainsFunc(matches, func(m rank.Match) bool { return m.Kind == memory.Episode && m.ClearsBar() })
	hits := notesFor(r.w, prompt.Text)
	for _, m := range matches {
		if clears(m) || onTopic && m.Kind == memory.Episode && len(m.Files) > 0 && m.Score >= followScore {
			hits = append(hits, m.Hit)
		}
	}
	// The cut comes before the ledger is asked, so that a topic that goes on
	// does not draw ever weaker memories.
	hits = rank.Top(hits, promptLines)
	return []Section{{Lines: r.lines(hits, len(hits), r.promptLine)}}, nil
}

// heardFirstHand reports whether a memory came from what the window still holds.
func (r *request) heardFirstHand(h Hit) bool {
	return r.session != "" && h.SessionID == r.session && !h.LastSeen.Before(r.window.Since)
}

func (r *request) promptLine(h Hit) string {
	if h.Kind != memory.Episode {
		return Brief(h, r.Now, 300)
	}
	if len(h.Files) == 0 {
		return Brief(h, r.Now, 170)
	}
	return "- " + label(h) + " on " + Quote(path.Base(h.Files[0]), 40) + ": " + body(h, 140) + " " + tag(h, r.Now)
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
