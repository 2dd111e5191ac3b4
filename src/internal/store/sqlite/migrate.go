package sqlite

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// ErrNewer says that a later release of carryover wrote the database.
var ErrNewer = errors.New("it was written by a newer carryover and is left untouched; update the plugin to use it")

// create builds the database under another name and renames it into place, so
// that no process ever sees one without its schema.
func create(path string, opts Options) error {
	return Replace(path, opts.Wait, func(fresh string) error {
		if _, err := os.Stat(path); err == nil {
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
func (db *DB) Version() (version int, err error) {
	_, err = db.Get("PRAGMA user_version", nil, &version)
	return version, err
}

func (db *DB) migrate() error {
	files, err := fs.ReadDir(db.opts.Migrations, ".")
	if err != nil {
		return err
	}
	version, err := db.Version()
	switch {
	case err != nil || version == len(files):
		return err
	case version > len(files):
		return ErrNewer
	case version == 0:
		return fmt.Errorf("%w: it has no schema", errUnsound)
	}
	if err := db.CopyTo(fmt.Sprintf("%s%s%d", db.Path, beforeMigration, version)); err != nil {
		return fmt.Errorf("backing up before the migration: %w", err)
	}
	return db.Write(func() error {
		version, err := db.Version() // another process may have got here first
		if err != nil {
			return err
		}
		return db.applyFrom(version)
	})
}

func (db *DB) applyFrom(version int) error {
	files, err := fs.ReadDir(db.opts.Migrations, ".")
	for ; err == nil && version < len(files); version++ {
		name := files[version].Name()
		var script []byte
		if script, err = fs.ReadFile(db.opts.Migrations, name); err != nil {
			break
		}
		if err = db.Script(fmt.Sprintf("%s;\nPRAGMA user_version = %d", script, version+1)); err != nil {
			err = fmt.Errorf("migration %s: %w", name, err)
		}
	}
	return err
}
