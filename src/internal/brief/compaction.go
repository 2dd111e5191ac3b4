package brief

import (
	"fmt"
	"slices"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/search/words"
	"carryover/src/internal/session"
	"carryover/src/internal/store"
)

// afterCompaction puts what this session was doing in place of other sessions' accounts.
func (r *request) afterCompaction(pack []Section) ([]Section, error) {
	if r.w.Own.Store == nil {
		return pack, nil
	}
	var s session.Session
	if _, err := r.w.Own.Store.LoadSession(r.session, &s); err != nil {
		return pack, fmt.Errorf("load the session: %w", err)
	}
	own := Section{Title: "This session, before the compaction", Share: 0.55, First: true, Lines: stateLines(s)}
	if len(own.Lines) == 0 {
		return pack, nil
	}
	if err := r.addLaterWords(pack[0].Lines, s); err != nil {
		return pack, err
	}
	own.Frame = "What the user has said in this session is newer than any entry below, and overrides it."
	sections := []Section{own}
	if s.Focus != "" {
		r.window.Since = r.Now // nothing is first-hand any more
		related, err := r.promptSections(s.Focus, closeTurns)
		if err != nil {
			return nil, err
		}
		for _, section := range related {
			section.Title = "On what the user asked to keep"
			section.Share = 0.2
			sections = append(sections, section)
		}
	}
	for _, section := range pack {
		section.Lines = slices.DeleteFunc(section.Lines, r.replacedByOwnState)
		sections = append(sections, section)
	}
	return sections, nil
}

func (r *request) replacedByOwnState(line Line) bool {
	h := line.Hit
	return h != nil && !h.Pinned && (h.Kind == memory.Summary || h.Kind == memory.Todo && h.SessionID == r.session)
}

// stateLines tell a session what it was doing.
func stateLines(s session.Session) (lines []Line) {
	add := func(label memory.Label, text string, limit int) {
		if text != "" {
			lines = append(lines, Line{Text: "- " + string(label) + ": " + Quote(text, limit)})
		}
	}
	add("The user asked to keep in view", s.Focus, 400)
	add(memory.TitleLabel, s.Title, 300)
	add("Last failing command", s.LastFailure(), 400)
	add(memory.TodosLabel, session.Listed(s.Open(), "; ", 8), 500)
	slices.Reverse(s.Files)
	add("Files in play", session.Listed(s.Files, ", ", 10), 500)
	// Earlier prompts are left to the client's summary: any of them may hold a wish that the user has since taken back.
	if len(s.Latest) > 0 && !s.Unanswered {
		add(memory.LastAskedLabel, s.Latest[len(s.Latest)-1].Prompt, 300)
	}
	return lines
}

// addLaterWords puts beside each entry what the user last said on its subject in this session, until the keeper
// has read that. It may be a change of mind that the agent did not save.
func (r *request) addLaterWords(entries []Line, s session.Session) error {
	const turnsWeighed = 200
	turns, err := r.w.Own.Store.List(store.Filter{Session: s.ID, Kinds: []memory.Kind{memory.Episode}}, turnsWeighed, 0)
	if err != nil {
		return fmt.Errorf("list the session's turns: %w", err)
	}
	prompts := make([]words.Wording, len(turns))
	for i := range turns {
		turns[i].Text = turns[i].Turn().Prompt
		prompts[i] = words.ReadWording(turns[i].Text)
	}
	for i, line := range entries {
		if said := laterWords(*line.Hit, s, turns, prompts); said != "" {
			entries[i].Text += "\n  The user has since said: “" + Quote(said, passageChars) + "”"
		}
	}
	return nil
}

// laterWords is the newest passage that shares much of an entry's text, or else the newest brief prompt that names its subject.
func laterWords(h Hit, s session.Session, turns []store.Row, prompts []words.Wording) (said string) {
	const leastShared = 2
	text := memory.Clip(h.Text, memory.MaxQuote)
	terms := words.Terms(strings.ToLower(text))
	needed := max(leastShared, len(terms)/4)
	// Most cues say when to tell an entry. Those that its text has say what it is about.
	subjects := cuesIn(words.ReadWording(text), h.Cues.Words)
	for i, turn := range turns {
		later := turn.CreatedAt.After(s.Account.At) && (h.SessionID != s.ID || turn.CreatedAt.After(h.LastSeen))
		savedSince := h.Source == memory.ByAgent && h.CreatedAt.After(turn.CreatedAt)
		if !later || savedSince {
			continue
		}
		// A long prompt has some terms of nearly every entry, so they must stand close together.
		shared := slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return !slices.Contains(prompts[i], term) })
		if len(shared) >= needed && chars(turn.Text) <= passageChars {
			return turn.Text
		}
		if len(shared) >= needed {
			if part, held := passage(turn.Text, shared); held >= needed {
				return part
			}
		}
		if said == "" && chars(turn.Text) <= briefPrompt && len(cuesIn(prompts[i], subjects)) > 0 {
			said = turn.Text
		}
	}
	return said
}

func cuesIn(text words.Wording, cues []string) []string {
	return slices.DeleteFunc(slices.Clone(cues), func(cue string) bool { return !text.Has(words.ReadWording(cue)) })
}
