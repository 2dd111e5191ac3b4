package curate

import (
	"slices"

	"carryover/src/internal/learn"
	"carryover/src/internal/learn/rules"
	"carryover/src/internal/memory"
	"carryover/src/internal/store"
	"carryover/src/internal/words"
	"carryover/src/internal/workspace"
)

// forgetEchoes takes a memory's words out of the summaries and episodes that
// repeat them.
func forgetEchoes(w *workspace.Workspace, st *store.Tx, m memory.Memory) error {
	phrases := []string{m.Text}
	if quote := m.Evidence.Quote; len(quote) >= 12 && m.Kind != memory.Command && m.Kind != memory.Fix {
		phrases = []string{quote, m.Text}
	}
	blank := func(text string) string { return rules.Without(text, phrases...) }
	sessions := []string{m.SessionID}
	if !m.Kind.History() {
		echoing, err := blankEchoes(st, m, blank)
		if err != nil {
			return err
		}
		sessions = append(sessions, echoing...)
	}
	for _, id := range slices.Compact(sessions) {
		var s rules.Session
		if known, err := st.LoadSession(id, &s); err != nil {
			return err
		} else if !known {
			continue
		}
		switch s.DropModelRecap(); m.Kind {
		case memory.Summary:
			s = rules.Session{ID: s.ID, Started: s.Started, Last: s.Last}
		case memory.Episode:
			s.ForgetTurn(m)
		default:
			s.Verified = slices.DeleteFunc(s.Verified, func(command string) bool { return command == m.Text })
			s.Tasks = slices.DeleteFunc(s.Tasks, func(t rules.Task) bool { return t.Text == m.Text })
			store.EachText(&s, blank)
			s.ID = id
		}
		l := learn.Learner{W: w, St: st.Store, Tx: st, Gates: learn.Gates{Summaries: true}}
		if _, err := st.Get(rules.SummaryID(id)); err == nil {
			if err := l.Apply(s.Summary()); err != nil {
				return err
			}
		}
		if err := st.SaveSession(id, &s); err != nil {
			return err
		}
	}
	return nil
}

// blankEchoes returns the sessions of the memories that it changed.
func blankEchoes(st *store.Tx, m memory.Memory, blank func(string) string) (sessions []string, err error) {
	echoes, err := echoesOf(st, m)
	blanked := map[string]bool{}
	for _, echo := range echoes {
		if text := blank(echo.Text); err == nil && text != echo.Text {
			sessions, blanked[echo.ID] = append(sessions, echo.SessionID), true
			_, err = st.Update(echo.ID, func(e *memory.Memory) { e.Text = text })
		}
	}
	if err == nil && len(blanked) > 0 {
		err = st.ForgetInjections(blanked)
	}
	return sessions, err
}

// echoesOf lists the history that may repeat a claim: all of its own session,
// and elsewhere what has all its words. A command's name is no secret of the
// turns that ran it, so for a command only summaries count.
func echoesOf(st *store.Tx, m memory.Memory) (own []store.Row, err error) {
	if m.SessionID != "" {
		own, err = st.List(store.Filter{Session: m.SessionID}, 0, 0)
	}
	// Everyday words are the ones that another wording may lack.
	terms := slices.DeleteFunc(words.Terms(m.Text), words.Everyday)
	var ns []int64
	if err == nil && len(terms) > 0 {
		ns, err = st.Holding(-1, terms[:min(len(terms), 8)]...)
	}
	if err != nil {
		return nil, err
	}
	others, err := st.Load(ns)
	return slices.DeleteFunc(append(own, others...), func(r store.Row) bool {
		return r.Kind != memory.Summary && (r.Kind != memory.Episode || m.Kind == memory.Command || len(m.Text) < 20 && (m.SessionID == "" || r.SessionID != m.SessionID))
	}), err
}
