package curate

import (
	"fmt"

	"carryover/src/internal/memory"
	"carryover/src/internal/store"
	"carryover/src/internal/workspace"
)

// mostReceipts is how many memories are named at one time.
const mostReceipts = 3

// Receipts words what has been learned since the user was last told, and notes that they are told in a session.
// It opens no store, so a hook pays one look-up for each that it has used.
func Receipts(w *workspace.Workspace, session string) ([]string, error) {
	var learned []store.Row
	for _, st := range []*store.Store{w.Own.Store, w.Personal.Store} {
		rows, err := giveReceipts(st, session)
		if err != nil {
			return wordReceipts(learned), err
		}
		learned = append(learned, rows...)
	}
	return wordReceipts(learned), nil
}

func giveReceipts(st *store.Store, session string) (rows []store.Row, err error) {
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

func wordReceipts(learned []store.Row) []string {
	var lines []string
	for _, row := range learned[:min(len(learned), mostReceipts)] {
		lines = append(lines, "Remembered: "+memory.Clip(memory.OneLine(row.Text), 100)+" · "+memory.OneLine(row.ID))
	}
	if len(learned) > mostReceipts {
		lines = append(lines, fmt.Sprintf("Remembered %d more; `carryover review` goes through them", len(learned)-mostReceipts))
	}
	return lines
}
