package sqlite

import (
	"errors"
	"path/filepath"
)

// suitJournal picks the journal for where the file is. A write-ahead log needs
// memory that all its users share, which machines on a network do not.
func (db *DB) suitJournal() error {
	if OnNetwork(filepath.Dir(db.Path)) {
		return db.Script("PRAGMA journal_mode = DELETE")
	}
	return db.Script("PRAGMA journal_mode = WAL")
}

// finish readies a new file for use. Setting its journal also syncs it.
func finish(path string) error {
	db, err := connect(path, Options{})
	if err != nil {
		return err
	}
	return errors.Join(db.suitJournal(), db.Close())
}
