package curate

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"carryover/src/internal/curate/guard"
	"carryover/src/internal/evidence/learn"
	"carryover/src/internal/evidence/stale"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/secret"
	"carryover/src/internal/session"
	"carryover/src/internal/store"
)

// Request is a memory that someone asks to have kept.
type Request struct {
	Text string
	// Kind, if empty, is that of what it supersedes, or else told from its wording.
	Kind       memory.Kind
	Source     memory.Source
	Files      []string
	Global     bool
	Supersedes string
	Session    string
	Agent      string
}

// Saved is a stored memory, and whether one that says the same was there already.
type Saved struct {
	memory.Memory
	Merged bool `json:"merged,omitempty"`
}

// Receipt says in a line what was stored.
func (s Saved) Receipt() string {
	verb := "Remembered"
	if s.Merged {
		verb = "Strengthened"
	}
	if s.Status == memory.Dismissed {
		verb = "Not saved, since the user dismissed"
	}
	marks := append([]string{string(s.Kind)}, s.Marks()...)
	return fmt.Sprintf("%s %s (%s): %s", verb, s.ID, strings.Join(marks, ", "), memory.Clip(memory.OneLine(s.Text), 200))
}

// Remember stores a memory.
func Remember(w *workspace.Workspace, r Request) (Saved, error) {
	if err := w.MaySave(); err != nil {
		return Saved{}, err
	}
	if r.Source == memory.ByAgent {
		exposed, err := learn.AgentExposed(w)
		if err != nil {
			return Saved{}, err
		}
		if exposed {
			return Saved{}, refusef("this session has seen what the user keeps out of memory. They can type `remember: …` themselves")
		}
	}
	var old store.Row
	var oldStore *store.Store
	if r.Supersedes != "" {
		var err error
		old, oldStore, err = find(w, r.Supersedes)
		if err != nil {
			return Saved{}, err
		}
	}
	// What the agent heard in one project changes a personal entry only there, unless it says otherwise.
	onlyHere := old.Global && !r.Global && r.Source == memory.ByAgent && old.Text != strings.TrimSpace(r.Text)
	r.Global = r.Global || old.Global && !onlyHere
	m, err := r.memory(w, old.Memory)
	if err != nil {
		return Saved{}, err
	}
	if oldStore == nil && !r.Global && personalTwin(w, m) != "" {
		r.Global = true
		return Remember(w, r)
	}
	var apart []string // a correction can differ by a single letter
	if old.Text != m.Text {
		apart = []string{old.ID}
	}
	st, err := w.Target(r.Global)
	if err != nil {
		return Saved{}, err
	}
	var saved Saved
	err = st.Write(func(tx *store.Tx) error {
		stored, outcome, err := tx.Save(m, apart...)
		if err != nil {
			return err
		}
		saved = Saved{Memory: stored, Merged: outcome == store.Merged}
		if !r.Global {
			if err := stale.Anchor(w.Project.Root, st, stored); err != nil {
				return err
			}
		}
		switch {
		case oldStore == nil, stored.ID == old.ID:
			return nil
		case onlyHere:
			return tx.SetAside(old.ID, stored.ID)
		case oldStore == st:
			return supersede(tx, old.ID, stored.ID)
		}
		return oldStore.Write(func(tx *store.Tx) error { return supersede(tx, old.ID, stored.ID) })
	})
	if err != nil {
		return Saved{}, err
	}
	saved.Global = r.Global
	stale.AnchorNames(w, saved.Memory)
	switch {
	case onlyHere:
		w.Warnf("%s is personal, and gives way only in this project; if the user meant all projects, save it again as global", old.ID)
	case oldStore != nil && saved.ID != old.ID:
		handOver(w, old, saved.Memory)
	}
	w.Changed()
	return saved, nil
}

// handOver gives a rule's guards to its successor, and names what still stands for the old rule.
func handOver(w *workspace.Workspace, old store.Row, successor memory.Memory) {
	outdatesShared(w, old, memory.Superseded)
	nameOldWording(w, old)
	if err := guard.Follow(w.Env, old.ID, successor.ID); err != nil {
		w.Warnf("%v", err)
	}
	if guarded := stillGuarded(w, successor.ID); guarded != "" {
		w.Warnf("%s", guarded)
	}
}

// personalTwin is the id under which every project recalls a statement already, or "".
func personalTwin(w *workspace.Workspace, m memory.Memory) string {
	personal, _ := w.Open(&w.Personal, false) // if that fails, a copy does no harm
	if personal == nil || m.Kind.History() {
		return ""
	}
	alike, _ := personal.Alike(m)
	for _, twin := range alike {
		if twin.Status == memory.Active {
			return twin.ID
		}
	}
	return ""
}

// memory is what the request asks for. It takes what is not given from the memory that it supersedes, which may be zero.
func (r Request) memory(w *workspace.Workspace, old memory.Memory) (memory.Memory, error) {
	m := memory.Memory{
		ID: memory.NewID(rand.Text()), Kind: cmp.Or(r.Kind, old.Kind, session.KindOf(r.Text)), Source: r.Source, Pinned: old.Pinned,
		Text: strings.TrimSpace(r.Text), CreatedAt: w.Env.Now().UTC(), SessionID: r.Session, Agent: r.Agent,
	}
	if r.Kind == memory.Note {
		return m, refusef("a note is a Markdown file; write it into the vault")
	}
	if r.Kind == "" && old.Kind.Open() { // what replaces a question is its answer
		m.Kind = session.KindOf(r.Text)
	}
	// What replaces an entry is due at the same moments.
	m.Always = old.Always
	m.Cues = memory.Cues{Words: old.Cues.Words, Commands: old.Cues.Commands, Errors: old.Cues.Errors}
	if old.Text == m.Text {
		m.Cues, m.Until, m.Branch = old.Cues, old.Until, old.Branch
	}
	if !r.Global {
		m.Evidence = memory.Evidence{Branch: w.Project.Branch(), Commit: w.Project.Commit()}
	}
	if len(r.Files) == 0 {
		r.Files = old.Files
	}
	for _, given := range r.Files {
		file := w.FilePath(given)
		if w.ExcludesFile(file) {
			return m, fmt.Errorf("%w: the exclude setting covers %s", workspace.ErrNotRecording, file)
		}
		m.Files = append(m.Files, file)
	}
	if _, err := store.Admit(m); err != nil {
		return m, err
	}
	if len(m.Files) == 0 && !r.Global && m.Kind != memory.Command {
		for _, file := range session.NamedFiles(secret.Redact(m.Text)) {
			m.Files = append(m.Files, session.InCheckout(w.Project.Checkout, w.Project.Folder(), file))
		}
		m.Files = slices.DeleteFunc(m.Files, w.ExcludesFile)
	}
	return m, nil
}

func supersede(tx *store.Tx, id, by string) error {
	_, err := tx.Correct(id, func(m *memory.Memory) {
		m.Status = memory.Superseded
		m.SupersededBy = by
		m.StaleReason = ""
	})
	return err
}
