package search

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/passages"
	"carryover/src/internal/search/rank"
	"carryover/src/internal/search/words"
	"carryover/src/internal/session"
	"carryover/src/internal/store"
)

// addOrigins gives the hits from a workspace's own store their passages, and says which sessions they are from.
func addOrigins(w *workspace.Workspace, hits []Hit) error {
	var own []*Hit
	var numbers []int64
	for i, h := range hits {
		if h.Database == w.Own.Path {
			own = append(own, &hits[i])
			numbers = append(numbers, h.PassageNumber)
		}
	}
	if len(own) == 0 {
		return nil
	}
	st, err := w.Store()
	if st == nil {
		return err
	}
	rows, err := passages.Numbered(w, st, numbers)
	if err != nil {
		return fmt.Errorf("read the passages: %w", err)
	}
	for _, h := range own {
		at := slices.IndexFunc(rows, func(p store.PassageRow) bool { return p.N == h.PassageNumber })
		if at >= 0 {
			h.Passage = strings.TrimSpace(rows[at].Text)
		}
		h.Origin, err = OriginOf(w, h.SessionID)
		if err != nil {
			return err
		}
	}
	return nil
}

// OriginOf names one of the project's sessions by its title, or else by what it set out to do, and says how to go on with it.
func OriginOf(w *workspace.Workspace, sessionID string) (rank.Origin, error) {
	st, err := w.Store()
	if st == nil || sessionID == "" {
		return rank.Origin{}, err
	}
	var state session.Session
	if _, err := st.LoadSession(sessionID, &state); err != nil {
		return rank.Origin{}, fmt.Errorf("load session %s: %w", sessionID, err)
	}
	resume, err := passages.Resume(st, sessionID)
	if err != nil {
		return rank.Origin{}, fmt.Errorf("find the transcript of session %s: %w", sessionID, err)
	}
	return rank.Origin{SessionTitle: state.Name(), Resume: resume}, nil
}

// Snippet is the stretch of a passage, on one line, that has the most of a query's words.
func Snippet(passage, query string, limit int) string {
	terms := words.Query(query)
	fields := strings.Fields(memory.Printable(passage))
	held := make([][]string, len(fields))
	for i, field := range fields {
		held[i] = slices.DeleteFunc(words.Query(field), func(term string) bool { return !slices.Contains(terms, term) })
	}
	const wordLength, leadIn = 8, 5
	start, most := 0, 0
	for i := range fields {
		inReach := slices.Concat(held[i:min(len(fields), i+limit/wordLength-leadIn)]...)
		slices.Sort(inReach)
		distinct := len(slices.Compact(inReach))
		if distinct > most && len(held[i]) > 0 {
			start, most = i, distinct
		}
	}
	whole := strings.Join(fields, " ")
	if start <= leadIn || utf8.RuneCountInString(whole) <= limit {
		return memory.Clip(whole, limit)
	}
	return memory.Clip("…"+strings.Join(fields[start-leadIn:], " "), limit)
}

// Source says in one line which session a hit is from, and how to go on with it. It is empty if nothing is known.
func Source(h Hit, zone *time.Location) string {
	if h.Origin == (rank.Origin{}) {
		return ""
	}
	parts := []string{h.CreatedAt.In(zone).Format(time.DateOnly)}
	if h.SessionTitle != "" {
		parts = append([]string{`"` + memory.OneLine(h.SessionTitle) + `"`}, parts...)
	}
	if h.Resume != "" {
		parts = append(parts, h.Resume)
	}
	return strings.Join(parts, ", ")
}
