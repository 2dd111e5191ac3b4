package search

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/record"
	"carryover/src/internal/search/dates"
	"carryover/src/internal/search/rank"
	"carryover/src/internal/search/words"
	"carryover/src/internal/store"
	"carryover/src/internal/vault/notes"
)

const shownInjections = 10

// Detail is a memory with its history.
type Detail struct {
	memory.Memory
	// Supersedes lists the memories that it retired.
	Supersedes []memory.Memory `json:"supersedes"`
	// EarlierWordings are the other texts that it has had, the latest first.
	EarlierWordings []string `json:"earlier_wordings,omitempty"`
	// Injections lists the latest times that it was handed to Claude.
	Injections []store.Injection `json:"injections"`
	rank.Origin
	// Turns are an episode's own turn and those beside it, in order.
	Turns []Turn `json:"turns,omitempty"`
}

// Show returns one memory in full.
func Show(w *workspace.Workspace, id string) (Detail, error) {
	m, history, err := memoryOrNote(w, id)
	if err != nil {
		return Detail{}, err
	}
	annotator(w)(&m)
	d := Detail{Memory: m, Supersedes: []memory.Memory{}, Injections: []store.Injection{}}
	for _, earlier := range history.Wordings() {
		if earlier.Text != m.Text {
			d.EarlierWordings = append(d.EarlierWordings, earlier.Text)
		}
	}
	stores, err := w.Stores()
	if err != nil {
		return d, err
	}
	for _, st := range stores {
		// Two machines that heard the same gave it two ids, and each may have retired something.
		for _, name := range history.Names() {
			retired, err := st.Supersedes(name)
			if err != nil {
				return d, fmt.Errorf("find what %s superseded: %w", id, err)
			}
			for _, row := range retired {
				row.Global = st.Global
				d.Supersedes = append(d.Supersedes, row.Memory)
			}
		}
		injections, err := st.Injections(id, shownInjections)
		if err != nil {
			return d, fmt.Errorf("read the ledger: %w", err)
		}
		d.Injections = append(d.Injections, injections...)
	}
	err = d.addSession(w)
	return d, err
}

// addSession says which session the memory is from, and reads an episode's turns.
func (d *Detail) addSession(w *workspace.Workspace) error {
	st, err := w.Store()
	if st == nil || d.Global || d.Kind == memory.Note {
		return err
	}
	d.Origin, err = OriginOf(w, d.SessionID)
	if err != nil || d.Kind != memory.Episode {
		return err
	}
	row, err := st.Get(d.ID)
	if err != nil {
		return err
	}
	d.Turns, err = turnsAround(w, st, row)
	if err != nil {
		return fmt.Errorf("read the turn: %w", err)
	}
	return nil
}

// memoryOrNote finds what has an id. A note has no history.
func memoryOrNote(w *workspace.Workspace, id string) (m memory.Memory, history record.View, err error) {
	row, st, err := w.Find(id)
	if err != nil {
		note, found := notes.NoteByID(w, id)
		if found {
			return note, history, nil
		}
		return m, history, err
	}
	if row.Count > 1 && row.Kind != memory.Command {
		row.Sightings, err = st.Sightings(row)
	}
	history, unread := st.View(row.ID)
	return row.Memory, history, cmp.Or(err, unread)
}

// Describe writes the detail out for a reader, with times in now's zone.
func (d Detail) Describe(now time.Time) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s\n\n", memory.Printable(d.Text))
	field := func(name, value string) {
		if value != "" {
			fmt.Fprintf(&out, "%-14s %s\n", name, memory.OneLine(value))
		}
	}
	when := func(t time.Time) string {
		return t.In(now.Location()).Format("2006-01-02 15:04") + " (" + dates.Age(t, now) + ")"
	}
	marks := d.Marks()
	if d.Status == memory.Active {
		marks = append([]string{string(d.Status)}, marks...)
	}
	field("id", d.ID)
	field("kind", string(d.Kind))
	field("status", strings.Join(marks, ", "))
	field("because", d.StaleReason)
	field("superseded by", d.SupersededBy)
	field("source", string(d.Source))
	field("agent", d.Agent)
	field("created", when(d.CreatedAt))
	if d.Count > 1 {
		field("seen", words.Count(d.Count, "time")+", last on "+when(d.LastSeen))
	}
	for _, moment := range d.Moments() {
		field("told", moment)
	}
	field("files", strings.Join(d.Files, ", "))
	for _, watched := range d.Guards {
		field("guard", watched)
	}
	field("shared file", d.SharedFile)
	field("shared as", d.SharedAs)
	field("session", d.SessionID)
	field("title", d.SessionTitle)
	field("resume", d.Resume)
	field("message", d.Evidence.MessageID)
	field("branch", d.Evidence.Branch)
	field("commit", d.Evidence.Commit)
	field("evidence", d.Evidence.Quote)
	for _, s := range d.Sightings[max(0, len(d.Sightings)-shownInjections):] {
		field("occasion", strings.TrimSpace(when(s.At)+" "+s.SessionID+" "+s.Quote))
	}
	for _, text := range d.EarlierWordings {
		field("was", memory.Clip(text, 200))
	}
	for _, old := range d.Supersedes {
		field("supersedes", old.ID+": "+memory.Clip(old.Text, 200))
	}
	for _, i := range d.Injections {
		field("injected", fmt.Sprintf("%s at %s: %s", when(i.At), i.Event, i.Why))
	}
	return out.String() + describeTurns(d.Turns, d.ID)
}
