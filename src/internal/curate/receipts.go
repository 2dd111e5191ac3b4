package curate

import (
	"fmt"
	"slices"

	"carryover/src/internal/brief"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
)

// mostReceipts is how many memories are named at one time.
const mostReceipts = 3

// Receipt is a line for the user. One that is routine may be silenced.
type Receipt struct {
	Text    string
	Routine bool
}

// Receipts words what has been learned since the user was last told, and notes that they are told in a session.
// It opens no store, so a hook pays one look-up for each that it has used.
func Receipts(w *workspace.Workspace, session string) ([]Receipt, error) {
	var news []store.Receipt
	for _, st := range []*store.Store{w.Own.Store, w.Personal.Store} {
		rows, err := giveReceipts(st, session)
		if err != nil {
			return wordReceipts(w, news), err
		}
		news = append(news, rows...)
	}
	byKeeper := func(r store.Receipt) bool { return r.News == store.Learned && r.Source == memory.ByModel }
	if !slices.ContainsFunc(news, byKeeper) || w.Own.Store == nil || welcomed(w.Own.Store) {
		return wordReceipts(w, news), nil
	}
	// The first learning is told of as a whole, once it is over.
	receipts := wordReceipts(w, slices.DeleteFunc(slices.Clone(news), byKeeper))
	welcome := Welcome(w)
	if welcome == "" {
		stillOwed := news[slices.IndexFunc(news, byKeeper)] // so that the next hook looks again
		return receipts, w.Own.Store.Write(func(tx *store.Tx) error { return tx.OweNews(stillOwed.ID, store.Learned) })
	}
	return append(receipts, Receipt{Text: welcome, Routine: true}), nil
}

func giveReceipts(st *store.Store, session string) (rows []store.Receipt, err error) {
	if st == nil {
		return nil, nil
	}
	owes, err := st.OwesReceipts()
	if err != nil || !owes {
		return nil, err
	}
	err = st.Write(func(tx *store.Tx) error {
		rows, err = tx.GiveReceipts(session)
		return err
	})
	return rows, err
}

// wordReceipts names every change to what was the user's own, and a few of the rest.
func wordReceipts(w *workspace.Workspace, all []store.Receipt) (lines []Receipt) {
	learned := 0
	for _, r := range all {
		entry := brief.LimitsOf(r.Memory) + memory.Clip(memory.OneLine(r.Text), 100) + " · " + memory.OneLine(r.ID)
		if r.News != store.Learned {
			lines = append(lines, Receipt{Text: newsLead(r.News) + ": " + entry})
		}
		if guarded := stillGuarded(w, r.ID); guarded != "" && r.Status == memory.Active {
			lines = append(lines, Receipt{Text: guarded})
		}
		if r.News != store.Learned || !worthAReceipt(r.Memory) {
			continue
		}
		learned++
		if learned <= mostReceipts {
			lines = append(lines, Receipt{Text: "Remembered: " + entry + personalOffer(r.Memory), Routine: true})
		}
	}
	if learned > mostReceipts {
		more := fmt.Sprintf("Remembered %d more; `carryover playbook` has them all", learned-mostReceipts)
		lines = append(lines, Receipt{Text: more, Routine: true})
	}
	return lines
}

// personalOffer says how an entry that would hold in the user's other projects gets there.
func personalOffer(m memory.Memory) string {
	if !m.Personal || m.Global {
		return ""
	}
	return " (for all your projects? `carryover personal " + memory.OneLine(m.ID) + "`)"
}

// worthAReceipt leaves out the slips and dead ends of the agent's own, unless somebody asked to have them kept.
func worthAReceipt(m memory.Memory) bool {
	return m.Saved() || !slices.Contains([]memory.Kind{memory.Pitfall, memory.Failure, memory.Fix}, m.Kind)
}

func newsLead(news store.News) string {
	switch news {
	case store.Reworded:
		return "Changed your entry, as you said later"
	case store.Retired:
		return "Retired your entry, as you said later"
	case store.Returned:
		return "Brought back, since you said it again"
	}
	return "Remembered for all your projects, as you said"
}
