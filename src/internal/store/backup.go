package store

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"

	"carryover/src/internal/store/sqlite"
)

// BackUp replaces the backup at path, unless the database is damaged: the
// last good copy is then what matters.
func (s *Store) BackUp(path string) error {
	if err := s.db.Check(); err != nil {
		return err
	}
	if err := s.db.CopyTo(path); err != nil {
		return err
	}
	s.unsaved = false
	return nil
}

// BackedUp reports whether this connection has written no record since it was opened or backed up.
func (s *Store) BackedUp() bool { return !s.unsaved }

// WithoutBackup runs fn while no process can make or restore the backup at path, which lies at hidden meanwhile.
// Unless fn says to keep it, it is deleted, as it is after a crash. What fn deletes can then never come back.
func WithoutBackup(path string, wait time.Duration, fn func(hidden string) (keep bool, err error)) error {
	return sqlite.Hidden(path, wait, fn)
}

// CatchUp gives the backup at path the records that it lacks, at a cost that does not depend on its size.
func (s *Store) CatchUp(path string, wait time.Duration) error {
	return sqlite.Locked(path, wait, func() error { return s.AmendBackup(path, nil) })
}

// AmendBackup is CatchUp for a backup that is locked. If erase is set it runs there too, and no trace stays of what it deletes.
func (s *Store) AmendBackup(path string, erase func(*Tx) error) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	backup, err := Open(path, Options{MaxMigrated: 1, Now: s.now}) // one of an older format is not worth migrating
	if err != nil {
		return err
	}
	err = backup.Write(func(tx *Tx) error { return tx.catchUp(s, erase) })
	if err == nil && erase != nil {
		err = backup.ScrubInPlace()
	}
	// Its date stays that of the last whole copy, by which upkeep tells when the next is due.
	return errors.Join(err, backup.Close(), os.Chtimes(path, time.Time{}, info.ModTime()))
}

func (tx *Tx) catchUp(original *Store, erase func(*Tx) error) error {
	latest := column[string](tx.Store, "SELECT id FROM records ORDER BY n DESC LIMIT 100")
	const lacking = "WHERE n > (SELECT coalesce(min(n), 0) FROM records WHERE id IN (SELECT value FROM json_each(?))) ORDER BY n"
	_, err := tx.Union(original.records(lacking, jsonList(latest)))
	if err := cmp.Or(original.db.Err(), err); err != nil || erase == nil {
		return err
	}
	return erase(tx)
}

// Restore copies the backup to path if there is no database there, and
// reports whether it did.
func Restore(path, backup string, wait time.Duration) (restored bool, err error) {
	_, err = os.Stat(backup)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	err = sqlite.Replace(path, wait, func(fresh string) error {
		_, err := os.Stat(path)
		if err == nil {
			return sqlite.ErrKeep
		}
		restored = true
		return copyFile(backup, fresh)
	})
	return restored && err == nil, err
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Sync(), target.Close())
}

// SetAside renames the database at path if it is damaged, and returns its new name.
func SetAside(path string, wait time.Duration, now time.Time) (string, error) {
	return sqlite.SetAside(path, Options{Wait: wait}.withSchema(), now)
}

// Check reads the whole database and reports damage.
func (s *Store) Check() error { return s.db.Check() }
