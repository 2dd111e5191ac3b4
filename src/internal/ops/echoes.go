package ops

import (
	"slices"
	"strings"

	"carryover/src/internal/distill"
	"carryover/src/internal/memory"
	"carryover/src/internal/store"
	"carryover/src/internal/words"
)

const forgottenMark = "[forgotten]"

// forgetEchoes takes a memory's words out of the summaries and episodes that
// repeat them. Only what was learned from a session has such echoes.
func (w *Workspace) forgetEchoes(st *store.Store, m memory.Memory) error {
	if m.SessionID == "" {
		return nil
	}
	phrases := []string{m.Text}
	if quote := m.Evidence.Quote; len(quote) >= 12 && m.Kind != memory.Command && m.Kind != memory.Fix {
		phrases = []string{quote, m.Text}
	}
	blank := func(text string) string {
		for _, phrase := range phrases {
			text = withoutPhrase(text, phrase)
		}
		return text
	}
	sessions := []string{m.SessionID}
	if terms := words.Terms(phrases[0] + " " + m.Text); !m.Kind.History() && len(terms) > 0 {
		echoes, err := echoesOf(st, m, terms)
		for _, echo := range echoes {
			if err == nil && blank(echo.Text) != echo.Text {
				sessions = append(sessions, echo.SessionID)
				_, err = st.Update(echo.ID, func(e *memory.Memory) { e.Text = blank(e.Text) })
			}
		}
		if err != nil {
			return err
		}
	}
	for _, id := range slices.Compact(sessions) {
		var s distill.Session
		if known, err := st.LoadSession(id, &s); err != nil {
			return err
		} else if !known {
			continue
		}
		switch s.Unrecount(); m.Kind {
		case memory.Summary:
			s = distill.Session{ID: s.ID, Started: s.Started, Last: s.Last}
		case memory.Episode:
			s.ForgetTurn(m)
		default:
			s.Verified = slices.DeleteFunc(s.Verified, func(command string) bool { return command == m.Text })
			s.Tasks = slices.DeleteFunc(s.Tasks, func(t distill.Task) bool { return t.Text == m.Text })
			store.EachText(&s, blank)
			s.ID = id
		}
		l := learner{w: w, st: st, gates: gates{summaries: true}}
		if _, err := st.Get(distill.SummaryID(id)); err == nil {
			if err := l.apply(s.Summary()); err != nil {
				return err
			}
		}
		if err := st.SaveSession(id, &s); err != nil {
			return err
		}
	}
	return nil
}

// echoesOf lists the history that may repeat a claim: all of its own session,
// and elsewhere what has all its words. A command's name is no secret of the
// turns that ran it, so for a command only summaries count.
func echoesOf(st *store.Store, m memory.Memory, terms []string) ([]store.Row, error) {
	own, err := st.List(store.Filter{Session: m.SessionID}, 0, 0)
	if err != nil {
		return nil, err
	}
	ns, err := st.Holding(-1, terms[:min(len(terms), 8)]...)
	if err != nil {
		return nil, err
	}
	others, err := st.Load(ns)
	return slices.DeleteFunc(append(own, others...), func(r store.Row) bool {
		return r.Kind != memory.Summary && (r.Kind != memory.Episode || m.Kind == memory.Command || r.SessionID != m.SessionID && len(m.Text) < 20)
	}), err
}

// withoutPhrase also finds a phrase of which clipping has left only the start.
func withoutPhrase(text, phrase string) string {
	phrase = strings.TrimSuffix(phrase, "…")
	if len(phrase) < 6 {
		return text
	}
	parts := strings.Split(strings.ReplaceAll(text, phrase, forgottenMark), "…")
	for i, part := range parts[:len(parts)-1] {
		for n := min(len(phrase), len(part)); n >= 12; n-- {
			if strings.HasSuffix(part, phrase[:n]) {
				parts[i] = part[:len(part)-n] + forgottenMark
				break
			}
		}
	}
	return strings.Join(parts, "…")
}
