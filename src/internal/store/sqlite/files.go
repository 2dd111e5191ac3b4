package sqlite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/mattn/go-sqlite3"
	"github.com/natefinch/atomic"
)

// What is appended to a database's name for the copies kept beside it.
const (
	beforeMigration = ".before-v"
	damaged         = ".damaged-"
	unfinished      = ".new"
)

// ErrKeep, returned by Replace's build, leaves the database as it is.
var ErrKeep = errors.New("keep the database")

var errUnsound = errors.New("the database is damaged")

// Replace puts the database that build writes at path, in one step. It is for
// a path that no process has open: a missing database, or a backup.
func Replace(path string, wait time.Duration, build func(fresh string) error) error {
	return Locked(path, wait, func() error {
		fresh := path + unfinished
		if err := remove(fresh, "", "-wal", "-shm", "-journal"); err != nil {
			return err
		}
		err := build(fresh)
		if errors.Is(err, ErrKeep) {
			return nil
		}
		if err == nil {
			err = finish(fresh)
		}
		if err == nil {
			err = remove(path, "-wal", "-shm", "-journal") // a stray log belongs to the file that is gone
		}
		if err != nil {
			return errors.Join(err, remove(fresh, ""))
		}
		return atomic.ReplaceFile(fresh, path)
	})
}

// Locked runs fn while no other process replaces the database at path.
func Locked(path string, wait time.Duration, fn func() error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), max(wait, 10*time.Millisecond))
	defer cancel()
	lock := flock.New(path + ".lock")
	_, err := lock.TryLockContext(ctx, 2*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		return sqlite3.Error{Code: sqlite3.ErrBusy}
	}
	if err != nil {
		return err
	}
	defer lock.Close()
	return fn()
}

// Hidden runs fn, under the lock, while the database at path has the name of an unfinished copy. It gets its name back if fn says so.
func Hidden(path string, wait time.Duration, fn func(hidden string) (keep bool, err error)) error {
	return Locked(path, wait, func() error {
		hidden := path + unfinished
		for _, suffix := range []string{"", "-wal", "-shm", "-journal"} {
			if err := errors.Join(remove(hidden, suffix), ignoreMissing(os.Rename(path+suffix, hidden+suffix))); err != nil {
				return err
			}
		}
		keep, err := fn(hidden)
		if keep {
			err = errors.Join(err, ignoreMissing(os.Rename(hidden, path)))
		}
		return errors.Join(err, Remove(hidden))
	})
}

// CopyTo replaces the file at path with a compact copy of the database.
func (db *DB) CopyTo(path string) error {
	return Replace(path, db.opts.Wait, func(fresh string) error {
		if err := os.WriteFile(fresh, nil, 0o600); err != nil { // so that the copy is private
			return err
		}
		return db.Run("VACUUM INTO ?", fresh)
	})
}

// Check reads the whole database and reports damage.
func (db *DB) Check() error {
	verdict, err := Value[string](db, "PRAGMA integrity_check(1)")
	if err != nil || verdict == "ok" {
		return err
	}
	return fmt.Errorf("%w: %s", errUnsound, verdict)
}

// Scrub leaves no trace of deleted rows in the log or the copies made before migrations. In the file they have been overwritten.
func (db *DB) Scrub() error {
	if err := db.dropOldSchemas(); err != nil {
		return err
	}
	// A checkpoint that meets another one reports busy without waiting.
	for deadline := time.Now().Add(db.opts.Wait); ; time.Sleep(10 * time.Millisecond) {
		var busy, frames, moved int
		_, err := db.Get("PRAGMA wal_checkpoint(TRUNCATE)", nil, &busy, &frames, &moved)
		if err != nil || busy == 0 {
			return err
		}
		if time.Now().After(deadline) {
			return sqlite3.Error{Code: sqlite3.ErrBusy}
		}
	}
}

// SetAside renames a damaged database, with its log, and returns the new name.
// It returns "" if the file at path is sound, as when another process has
// already replaced it.
func SetAside(path string, opts Options, now time.Time) (aside string, err error) {
	err = Locked(path, opts.Wait, func() error {
		err := examine(path, opts)
		if ignoreMissing(err) == nil {
			return nil
		}
		if !Damaged(err) {
			return fmt.Errorf("checking %s: %w", path, err)
		}
		aside = path + damaged + now.UTC().Format("20060102-150405.000")
		for _, log := range []string{"-wal", "-journal"} {
			if err := ignoreMissing(os.Rename(path+log, aside+log)); err != nil {
				return err
			}
		}
		return os.Rename(path, aside)
	})
	return aside, err
}

// examine checks a database without migrating it.
func examine(path string, opts Options) error {
	if _, err := os.Stat(path); err != nil {
		return err
	}
	opts.ShortLived = false
	db, err := connect(path, opts)
	if err != nil {
		return err
	}
	_, _, err = db.versions()
	if err == nil {
		err = db.Check()
	}
	return errors.Join(err, db.Close())
}

// SetAsideFiles lists the damaged files kept beside the database at path.
func SetAsideFiles(path string) []string { return beside(path, damaged) }

func beside(path, suffix string) []string {
	var found []string
	entries, _ := os.ReadDir(filepath.Dir(path))
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), filepath.Base(path)+suffix) {
			found = append(found, filepath.Join(filepath.Dir(path), e.Name()))
		}
	}
	return found
}

// Remove deletes a database that no process has open, and any unfinished copy.
func Remove(path string) error {
	return errors.Join(remove(path, "", "-wal", "-shm", "-journal"), remove(path+unfinished, "", "-wal", "-shm", "-journal"))
}

func remove(path string, suffixes ...string) error {
	for _, suffix := range suffixes {
		if err := ignoreMissing(os.Remove(path + suffix)); err != nil {
			return err
		}
	}
	return nil
}

func ignoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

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
