package store

import (
	"carryover/src/internal/memory"
	"carryover/src/internal/secret"
)

// News says what the user is to hear of a memory.
type News string

// The sorts of news. All but the first are about something that was the user's own to decide.
const (
	Learned  News = ""
	Reworded News = "reworded"
	Retired  News = "retired"
	// Returned memories had been dismissed or forgotten.
	Returned News = "returned"
	// Everywhere memories have become personal ones.
	Everywhere News = "everywhere"
)

// Receipt is a memory, and what has become of it.
type Receipt struct {
	Row
	News News
}

// oweReceipt notes that the user is to be told of a memory that has just become a lasting one.
// What they saved outside a session, they were told of there.
func (tx *Tx) oweReceipt(before, after memory.Memory) {
	savedByHand := after.Source == memory.ByUser && after.SessionID == ""
	if !before.Lasting() && after.Lasting() && !savedByHand && after.Source != memory.ByImport {
		tx.db.Do("INSERT OR IGNORE INTO receipts VALUES ('', ?, '')", after.ID)
	}
}

// OweNews notes that the user is to be told what has become of a memory.
func (tx *Tx) OweNews(id string, news News) error {
	return tx.db.Run("INSERT OR REPLACE INTO receipts VALUES ('', ?, ?)", id, string(news))
}

// OwesReceipts reports whether anything was learned that the user has not been told of.
func (s *Store) OwesReceipts() (bool, error) {
	return s.db.Has("SELECT 1 FROM receipts WHERE session = '' LIMIT 1")
}

// GiveReceipts returns the receipts that are owed, and notes them as told in a session.
func (tx *Tx) GiveReceipts(session string) ([]Receipt, error) {
	owed, err := tx.Receipts("")
	if err != nil {
		return nil, err
	}
	return owed, tx.db.Run("UPDATE OR REPLACE receipts SET session = ? WHERE session = ''", secret.Redact(session))
}

// Receipts lists what the user was told of in a session, the newest first. What was learned and no longer holds is left out.
func (s *Store) Receipts(session string) (receipts []Receipt, err error) {
	session = secret.Redact(session)
	for _, row := range s.load("WHERE id IN (SELECT id FROM receipts WHERE session = ?) ORDER BY seen DESC, n DESC", session) {
		news := value[News](s, "SELECT news FROM receipts WHERE session = ? AND id = ?", session, row.ID)
		if row.Status == memory.Active || news == Retired {
			receipts = append(receipts, Receipt{row, news})
		}
	}
	return receipts, s.db.Err()
}

// DropOwedReceipts lets what has been learned so far go without a receipt. Other news is still owed.
func (s *Store) DropOwedReceipts() error {
	return s.db.Run("DELETE FROM receipts WHERE session = '' AND news = ''")
}
