package brief

import (
	"maps"
	"slices"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
)

// CatchUp is what a running window should know and has not been told: which of its entries no longer hold, and
// what has joined the briefing since it began.
func CatchUp(w *workspace.Workspace, c Context, headless bool) (Block, error) {
	budget := w.Settings.Context.SessionChars
	return offer(w, c, PackFrame, budget, func(r *request) ([]Section, error) {
		if r.session == "" {
			return nil, nil
		}
		withdrawn, replacements, err := r.overtaken()
		if err != nil {
			return nil, err
		}
		entries, err := r.briefingEntries(budget)
		if err != nil {
			return nil, err
		}
		entries = slices.DeleteFunc(entries, r.heardFirstHand)
		added := r.lines(append(replacements, entries...), Unlimited, r.entryLine)
		sections := []Section{
			{Frame: "What you were told earlier no longer holds for these:", Share: 0.5, First: true, Lines: withdrawn},
			{Title: "Added to your briefing", Share: 1, First: true, Lines: added},
		}
		if r.window.Held[lastSessionKey] || !r.window.Since.IsZero() {
			return sections, nil
		}
		rest, err := r.whereWorkStopped(PackOptions{Headless: headless, before: r.window.Began}, usualAccount)
		if err != nil || len(rest[0].Lines) == 0 {
			return sections, err
		}
		return append(sections, rest...), nil
	})
}

// overtaken finds the entries in the window that have ended or changed, and the entries that stand in their place.
func (r *request) overtaken() (withdrawn []Line, replacements []Hit, err error) {
	ids := slices.Sorted(maps.Keys(r.window.Entries))
	held, err := r.withIDs(ids)
	if err != nil {
		return nil, nil, err
	}
	var successors []string
	for _, id := range ids {
		h, found := r.among(held, id)
		switch {
		case !found:
			withdrawn = append(withdrawn, Line{Key: id, Withdraws: true, Text: "- The entry with the " + idTag(id)})
		case !h.Holds(r.Now, r.Branch) || r.w.SetAside(h.Memory):
			text := "- No longer: " + Quote(h.Text, memory.MaxQuote) + " (" + idTag(id) + ")"
			withdrawn = append(withdrawn, Line{Key: id, Withdraws: true, Text: text})
			successors = append(successors, h.SupersededBy)
		case h.ID == id && wordingOf(h) != r.window.Entries[id]:
			withdrawn = append(withdrawn, Line{Text: "- The earlier wording of the " + idTag(id)})
			r.window.Held[id] = false
			replacements = append(replacements, h)
		}
	}
	following, err := r.withIDs(successors)
	replacements = append(replacements, slices.DeleteFunc(following, func(h Hit) bool { return !h.Holds(r.Now, r.Branch) })...)
	for i := range replacements {
		replacements[i].Changed = true
	}
	return withdrawn, because("it replaces what this window was told", replacements), err
}

// among finds a memory by its id. One that has become part of another is that other.
func (r *request) among(hits []Hit, id string) (Hit, bool) {
	at := slices.IndexFunc(hits, func(h Hit) bool { return h.ID == id })
	if at >= 0 {
		return hits[at], true
	}
	row, _, err := r.w.Find(id)
	return Hit{Memory: row.Memory}, err == nil
}

// wordingOf is what the ledger notes of an entry's wording.
func wordingOf(h Hit) string { return memory.NewID(h.ID, h.Text, h.Until, h.Branch)[:4] }
