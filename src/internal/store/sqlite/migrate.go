package sqlite

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// ErrNewer says that a later release of carryover wrote the database.
var ErrNewer = errors.New("it was written by a newer carryover and is left untouched; update the plugin to use it")

// ErrOutdated says that the database needs a migration and is past Options.MaxMigrated.
var ErrOutdated = errors.New("it is waiting to be migrated")

// create builds the database under another name and renames it into place, so
// that no process ever sees one without its schema.
func create(path string, opts Options) error {
	return Replace(path, opts.Wait, func(fresh string) error {
		_, err := os.Stat(path)
		if err == nil {
			return ErrKeep
		}
		if err := os.WriteFile(fresh, nil, 0o600); err != nil {
			return err
		}
		opts.ShortLived = false
		db, err := connect(fresh, opts)
		if err != nil {
			return err
		}
		err = db.Script("PRAGMA journal_mode = MEMORY")
		if err == nil {
			err = db.Write(func() error { return db.applyFrom(0) })
		}
		return errors.Join(err, db.Close())
	})
}

// Version is the schema version in the file.
func (db *DB) Version() (int, error) { return Value[int](db, "PRAGMA user_version") }

// versions gives the file's schema version and this release's.
func (db *DB) versions() (has, wants int, err error) {
	files, err := fs.ReadDir(db.opts.Migrations, ".")
	if err == nil {
		has, err = db.Version()
	}
	switch {
	case err != nil:
	case has > len(files):
		err = ErrNewer
	case has == 0:
		err = fmt.Errorf("%w: it has no schema", errUnsound)
	}
	return has, len(files), err
}

func (db *DB) migrate() error {
	has, wants, err := db.versions()
	if err != nil || has == wants {
		return err
	}
	info, err := os.Stat(db.Path)
	if err == nil && db.opts.MaxMigrated > 0 && info.Size() > db.opts.MaxMigrated {
		return ErrOutdated
	}
	// Under the lock, or a second process could copy the new schema over the old one's backup.
	return Locked(db.Path, db.opts.Wait, func() error {
		has, wants, err := db.versions()
		if err != nil || has == wants {
			return err
		}
		if err := db.dropOldSchemas(); err != nil {
			return fmt.Errorf("removing the copies from earlier migrations: %w", err)
		}
		if err := db.CopyTo(fmt.Sprintf("%s%s%d", db.Path, beforeMigration, has)); err != nil {
			return fmt.Errorf("backing up before the migration: %w", err)
		}
		return db.Write(func() error { return db.applyFrom(has) })
	})
}

// dropOldSchemas removes the copies that were made before migrations.
func (db *DB) dropOldSchemas() error {
	var err error
	for _, copy := range beside(db.Path, beforeMigration) {
		err = errors.Join(err, remove(copy, ""))
	}
	return err
}

// applyFrom runs the migrations that come after a version.
func (db *DB) applyFrom(version int) error {
	files, err := fs.ReadDir(db.opts.Migrations, ".")
	if err != nil {
		return fmt.Errorf("list the migrations: %w", err)
	}
	for _, file := range files[version:] {
		version++
		script, err := fs.ReadFile(db.opts.Migrations, file.Name())
		if err == nil {
			err = db.Script(fmt.Sprintf("%s;\nPRAGMA user_version = %d", script, version))
		}
		if err == nil && db.opts.AfterMigration != nil {
			err = db.opts.AfterMigration(db, version)
		}
		if err != nil {
			return fmt.Errorf("migration %s: %w", file.Name(), err)
		}
	}
	return nil
}
