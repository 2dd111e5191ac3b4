package store

import (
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
	return s.db.CopyTo(path)
}

// WithoutBackup deletes the backup at path and runs fn while no process can
// make or restore one. What fn deletes can then never come back.
func WithoutBackup(path string, wait time.Duration, fn func() error) error {
	return sqlite.Locked(path, wait, func() error {
		if err := sqlite.Remove(path); err != nil {
			return err
		}
		return fn()
	})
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
