package playbook

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"carryover/src/internal/curate/guard"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/words"
	"carryover/src/internal/session"
	"carryover/src/internal/store"
)

// How many of each are weighed against a digest.
const (
	entriesWeighed   = 5000
	dismissedWeighed = 300
)

// entry is a stored memory as the keeper sees it.
type entry struct {
	store.Row
	guarded bool
}

// protected reports whether only the user's own later words may change the entry.
func (e entry) protected() bool {
	return e.Saved() || e.Adopted() || e.Global || e.guarded || e.Status == memory.Dismissed
}

func (k *Keeper) entryOf(st workspace.Store, row store.Row, guards []guard.Guard) entry {
	row.Global = st.Global
	guarded := slices.ContainsFunc(guards, func(g guard.Guard) bool { return g.Memory == row.ID && g.HoldsIn(k.w.Project.ID) })
	return entry{Row: row, guarded: guarded}
}

// entries lists what the project and the user's personal memory hold on a day, with what the user dismissed.
func (k *Keeper) entries(day time.Time) ([]entry, error) {
	stores, err := k.w.Stores()
	if err != nil {
		return nil, err
	}
	guards, _ := guard.Load(k.w.Env) // status reports a file that cannot be read
	var all []entry
	for _, st := range stores {
		inForce, err := st.Playbook(entriesWeighed)
		if err != nil {
			return nil, fmt.Errorf("read the playbook: %w", err)
		}
		dismissed, err := st.Dismissed(dismissedWeighed)
		if err != nil {
			return nil, err
		}
		for _, row := range append(inForce, dismissed...) {
			if !row.Expired(day) && !k.w.TouchesExcluded(row.Memory) {
				all = append(all, k.entryOf(st, row, guards))
			}
		}
	}
	return all, nil
}

// wordPlaybook shows all entries if they fit, and else those of the briefing and those nearest to the digests.
func (k *Keeper) wordPlaybook(digests string, day time.Time) (string, error) {
	zone := k.w.Env.Now().Location()
	all, err := k.entries(day.In(zone))
	if err != nil {
		return "", err
	}
	closeness := closenessTo(digests, all)
	// A guess is shown only to a keeper who may be reading the very words that it came from.
	all = slices.DeleteFunc(all, func(e entry) bool { return e.Guess() && !e.protected() && closeness[e.ID] < mostWordsShared })
	briefed := func(e entry) bool { return e.Status == memory.Active && (e.Always || e.Pinned) }
	slices.SortStableFunc(all, func(a, b entry) int {
		return cmp.Or(compareTrueFirst(briefed(a), briefed(b)), cmp.Compare(closeness[b.ID], closeness[a.ID]))
	})
	var shown []entry
	left, always := k.room.playbook, 0
	for _, e := range all {
		cost := tokens(e.word(zone))
		// The briefing's entries leave room for some of those that the digests are about.
		if cost > left || briefed(e) && left-cost < k.room.playbook/3 {
			continue
		}
		left -= cost
		shown = append(shown, e)
		if briefed(e) {
			always++
		}
	}
	slices.SortStableFunc(shown, func(a, b entry) int {
		return cmp.Or(compareTrueFirst(briefed(a), briefed(b)), cmp.Compare(a.Kind, b.Kind), a.CreatedAt.Compare(b.CreatedAt))
	})
	var out strings.Builder
	fmt.Fprintf(&out, "# Playbook: %s, %d of them always\n", words.Count(len(shown), "entry"), always)
	if len(shown) < len(all) {
		fmt.Fprintf(&out, "(%d more have less to do with these sessions, and are not shown.)\n", len(all)-len(shown))
	}
	for _, e := range shown {
		out.WriteString(e.word(zone) + "\n")
	}
	return out.String(), nil
}

func compareTrueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// mostWordsShared is the closeness of an entry whose words are nearly all in a digest.
const mostWordsShared = 0.8

// closenessTo gives each entry the share of its words that the digests have, where a word counts for more the
// fewer entries have it, and one more if one of its cues would fire.
func closenessTo(digests string, all []entry) map[string]float64 {
	wording := words.ReadWording(digests)
	mentioned := map[string]bool{}
	for _, term := range wording {
		mentioned[term] = true
	}
	terms := make([][]string, len(all))
	holders := map[string]float64{}
	for i, e := range all {
		terms[i] = words.Terms(strings.ToLower(memory.Clip(e.Text, memory.MaxOutcome)))
		for _, term := range terms[i] {
			holders[term]++
		}
	}
	closeness := map[string]float64{}
	for i, e := range all {
		var shared, whole float64
		for _, term := range terms[i] {
			whole += 1 / holders[term]
			if mentioned[term] {
				shared += 1 / holders[term]
			}
		}
		if shared > 0 {
			closeness[e.ID] = shared / whole
		}
		fires := func(cue string) bool {
			phrase := words.ReadWording(cue)
			first, second := phrase.Keys()
			return mentioned[first] && mentioned[second] && wording.Has(phrase)
		}
		if slices.ContainsFunc(e.Cues.Words, fires) {
			closeness[e.ID]++
		}
	}
	return closeness
}

// word is the entry's line in a request.
func (e entry) word(zone *time.Location) string {
	marks := []string{string(e.Kind)}
	mark := func(applies bool, text string) {
		if applies {
			marks = append(marks, text)
		}
	}
	mark(e.Always, "always")
	mark(e.Status == memory.Dismissed, "dismissed")
	mark(e.Guess() && !e.protected(), "unconfirmed")
	mark(e.SharedFile != "", "team's")
	mark(e.protected() && e.Status != memory.Dismissed, "user's")
	mark(e.Global, "all projects")
	mark(e.StaleReason == memory.FilesGone, memory.FilesGone)
	mark(len(e.Gone) > 0, e.GoneMark())
	mark(e.Until != "", "until "+e.Until)
	mark(e.Branch != "", "branch "+memory.OneLine(e.Branch))
	mark(e.Sessions > 1, words.Count(e.Sessions, "session"))
	last := e.LastSeen
	if e.protected() {
		last = memory.Later(last, e.UpdatedAt)
	}
	marks = append(marks, last.In(zone).Format(time.DateOnly))
	text := memory.OneLine(e.ID) + " (" + strings.Join(marks, ", ") + ") " + session.Safe(e.Text, maxEntry)
	cues := func(name string, list []string) {
		if len(list) > 0 && e.Status != memory.Dismissed {
			text += " [" + name + ": " + session.Safe(strings.Join(list, "; "), memory.MaxQuote) + "]"
		}
	}
	cues("words", e.Cues.Words)
	cues("files", e.Files)
	cues("commands", e.Cues.Commands)
	cues("errors", e.Cues.Errors)
	return text
}
