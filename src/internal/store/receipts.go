package store

import (
	"carryover/src/internal/memory"
	"carryover/src/internal/secret"
)

// oweReceipt notes that the user is to be told of a memory that has just become a lasting one.
// What they saved outside a session, they were told of there.
func (tx *Tx) oweReceipt(before, after memory.Memory) error {
	savedByHand := after.Source == memory.ByUser && after.SessionID == ""
	if before.Lasting() || !after.Lasting() || savedByHand || after.Source == memory.ByImport {
		return nil
	}
	return tx.db.Run("INSERT OR IGNORE INTO receipts VALUES ('', ?)", after.ID)
}

// OwesReceipts reports whether anything was learned that the user has not been told of.
func (s *Store) OwesReceipts() (bool, error) {
	return s.db.Get("SELECT 1 FROM receipts WHERE session = '' LIMIT 1", nil, new(int))
}

// GiveReceipts returns the memories that are owed a receipt and still hold, and notes them as told in a session.
func (tx *Tx) GiveReceipts(session string) ([]Row, error) {
	owed, err := tx.Receipts("")
	if err != nil {
		return nil, err
	}
	return owed, tx.db.Run("UPDATE OR REPLACE receipts SET session = ? WHERE session = ''", secret.Redact(session))
}

// Receipts lists the active memories that the user was told of in a session, the newest first.
func (s *Store) Receipts(session string) ([]Row, error) {
	const clauses = "WHERE id IN (SELECT id FROM receipts WHERE session = ?) AND status = 'active' ORDER BY seen DESC, n DESC"
	return s.rows(clauses, secret.Redact(session))
}

// DropOwedReceipts lets what has been learned so far go without a receipt.
func (s *Store) DropOwedReceipts() error { return s.db.Run("DELETE FROM receipts WHERE session = ''") }
