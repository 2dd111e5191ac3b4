package playbook

import (
	"errors"
	"fmt"
	"slices"

	"carryover/src/internal/memory"
	"carryover/src/internal/store"
)

// This file shows the keeper which cues fired in a session, and takes back those that it finds beside the point.

// misfire is a cue that called its entry up for nothing.
type misfire struct {
	ID  string `json:"id"`
	Cue string `json:"cue"`
	// Instead are narrower cues of the same sort.
	Instead []string `json:"instead"`
}

// firedCue is a cue, and the entry that it called up.
type firedCue struct{ id, cue string }

// mostFired is how many of a session's cues a request shows.
const mostFired = 30

// firedCues lists the cues that called up the keeper's own entries in a session, as far as the entries still have them.
func (e editor) firedCues(session string) (fired []firedCue, err error) {
	told, err := e.st.Entries("", session)
	if err != nil {
		return nil, fmt.Errorf("look up what session %s was told: %w", session, err)
	}
	for _, injection := range told {
		for _, item := range injection.Items() {
			if item.Cue == "" || len(fired) == mostFired {
				continue
			}
			own, err := e.find(item.ID)
			if err != nil && !errors.Is(err, store.ErrNotFound) {
				return nil, err
			}
			keepers := err == nil && !own.protected() && own.SharedFile == "" && !e.w.TouchesExcluded(own.Memory)
			for _, cue := range slices.Concat(own.Cues.Words, own.Cues.Commands, own.Cues.Errors, own.Files) {
				found := firedCue{item.ID, cue}
				if keepers && store.TextMark(cue) == item.Cue && !slices.Contains(fired, found) {
					fired = append(fired, found)
				}
			}
		}
	}
	return fired, nil
}

// listWith is the list of an entry's cues that has one, or nil.
func listWith(m *memory.Memory, cue string) *[]string {
	for _, list := range []*[]string{&m.Cues.Words, &m.Cues.Commands, &m.Cues.Errors, &m.Files} {
		if slices.Contains(*list, cue) {
			return list
		}
	}
	return nil
}

func wordFired(fired []firedCue) (text string) {
	if len(fired) > 0 {
		text = "Entries that were called up in this session, each with the cue that fired:\n"
	}
	for _, f := range fired {
		text += "- " + memory.OneLine(f.id) + ": " + f.cue + "\n"
	}
	return text
}

// takeBack replaces the cues that misfired. One that did not fire in these sessions stays.
func (e editor) takeBack(misfires []misfire, b *batch) error {
	var fired []firedCue
	for _, p := range b.parts {
		if len(misfires) == 0 || len(p.shown) == 0 {
			continue
		}
		more, err := e.firedCues(p.session())
		if err != nil {
			return err
		}
		fired = append(fired, more...)
	}
	for _, given := range misfires {
		if !slices.Contains(fired, firedCue{given.ID, given.Cue}) {
			continue
		}
		if _, err := e.project.Update(given.ID, func(m *memory.Memory) { e.replaceCue(m, given) }); err != nil {
			return fmt.Errorf("take back a cue of %s: %w", given.ID, err)
		}
	}
	return nil
}

// replaceCue never takes an entry's last cue, without which nothing would call it up.
func (e editor) replaceCue(m *memory.Memory, given misfire) {
	list := listWith(m, given.Cue)
	if list == nil {
		return
	}
	before := *list
	instead := tidyCues(shortestWord, given.Instead)
	switch list {
	case &m.Files:
		instead = e.tidyFiles(instead)
	case &m.Cues.Errors:
		instead = tidyCues(shortestError, instead)
	}
	others := slices.DeleteFunc(slices.Clone(before), func(cue string) bool { return cue == given.Cue })
	*list = tidyCues(1, others, instead)
	if !m.Cues.Written() && len(m.Files) == 0 {
		*list = before
	}
}
