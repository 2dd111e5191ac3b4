package brief

import (
	"cmp"
	"fmt"
	"strings"

	"carryover/src/internal/agent"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/session"
	"carryover/src/internal/store"
)

// Context is one context window: a session's own, or one of its subagents'.
// The zero Context is a preview, which the ledger knows nothing of.
type Context struct {
	Session, Agent string
	// Emptied says that the window starts anew with this offer.
	Emptied bool
	// Client is the agent whose window it is. A preview has none, and is for the first that is known.
	Client agent.Hooked
	// Told is how many characters the same hook has given already.
	Told int

	// stretches lets the budget grow to hold one entry.
	stretches bool
}

func (c Context) key() string {
	if c.Agent == "" {
		return c.Session
	}
	return c.Session + "/" + c.Agent
}

// Injected records a block in the ledger, which is in the project's store, or
// in the personal one where the project has none. also, if not nil, joins the
// same transaction.
func Injected(w *workspace.Workspace, c Context, event string, b Block, also func() error) (err error) {
	st := cmp.Or(w.Own.Store, w.Personal.Store)
	nothingToRecord := b.Text == "" && (st == nil || !c.Emptied && also == nil && len(b.provenUseful) == 0)
	if c.Session == "" || nothingToRecord {
		return nil
	}
	if st == nil {
		st, err = w.Target(true)
		if err != nil {
			return fmt.Errorf("open the ledger: %w", err)
		}
	}
	return st.Write(func(*store.Tx) error {
		if c.Emptied {
			if err := st.ResetWindow(c.key(), w.Env.Now()); err != nil {
				return fmt.Errorf("start the window anew: %w", err)
			}
		}
		if b.Text != "" {
			if err := st.Record(LedgerProject(w, st), c.key(), event, w.Env.Now(), b.Chars, entries(w, b)); err != nil {
				return fmt.Errorf("record the injection: %w", err)
			}
		}
		for _, id := range b.provenUseful {
			if err := st.NoteCalledUp(id, w.Env.Now()); err != nil {
				return fmt.Errorf("note that %s was called up: %w", id, err)
			}
		}
		if also == nil {
			return nil
		}
		return also()
	})
}

// LedgerProject is what a store's ledger knows the workspace's project by.
func LedgerProject(w *workspace.Workspace, st *store.Store) string {
	if st == w.Personal.Store {
		return memory.NewID(w.Project.ID)
	}
	return ""
}

// entries lists a block for the ledger. The reasons quote the prompt, so they
// are left out where nothing may be recorded.
func entries(w *workspace.Workspace, b Block) []store.Injected {
	withReasons := !w.OffTheRecord()
	var items []store.Injected
	for _, section := range b.Sections {
		for _, line := range section.Lines {
			item := store.Injected{ID: line.Key}
			if line.Hit != nil && withReasons {
				item.Why = line.Hit.Why
			}
			if line.Hit != nil && withReasons && line.Hit.Cue != "" {
				item.Cue = store.TextMark(line.Hit.Cue)
			}
			if line.Hit != nil {
				item.Text = store.TextMark(line.Hit.Text)
			}
			if line.Hit != nil && line.Hit.Entry() {
				item.Wording = wordingOf(*line.Hit)
			}
			if line.Withdraws {
				item.Why, item.Wording = "it no longer holds", store.Withdrawn
			}
			if line.Also != "" {
				items = append(items, store.Injected{ID: line.Also})
			}
			if item.ID != "" {
				items = append(items, item)
			}
		}
	}
	return items
}

// Fork gives a session's window all that the session which it was forked from has been told, and that session itself.
func Fork(w *workspace.Workspace, from, to string) error {
	st, err := w.Store()
	if st == nil || from == "" || from == to {
		return err
	}
	if err := st.CopyWindow(from, to); err != nil {
		return fmt.Errorf("copy the window: %w", err)
	}
	held := []store.Injected{{ID: session.SummaryID(from)}, {ID: lastSessionKey}}
	if err := st.Record("", to, "fork", w.Env.Now(), 0, held); err != nil {
		return fmt.Errorf("note the session that was forked: %w", err)
	}
	return nil
}

// OnlyAMark reports whether an item of the ledger stands for no line.
func OnlyAMark(item store.Injected) bool { return item.ID == lastSessionKey }

// GuardedRule is the id of the rule for which a guard stopped a call, if that is what an item of the ledger tells.
func GuardedRule(item store.Injected) (id string, found bool) {
	key := strings.SplitN(item.ID, " ", 3)
	return key[len(key)-1], len(key) == 3 && key[0] == "guard"
}

// Recalled reports whether an item of the ledger told of something from memory.
func Recalled(item store.Injected) bool { return !OnlyAMark(item) && item.ID != askToSaveKey }
