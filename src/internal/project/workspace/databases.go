package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"carryover/src/internal/store"
	"carryover/src/internal/store/sqlite"
	"carryover/src/internal/worker/queue"
)

// Files are a database and its backup, and the store once it is open.
type Files struct {
	Path, Backup string
	Store        *store.Store
}

// Bytes is the size of the database with its log, and 0 if there is none.
func (d *Files) Bytes() int64 { return max(0, FileSize(d.Path)) + max(0, FileSize(d.Path+"-wal")) }

func (d *Files) close() error {
	if d.Store == nil {
		return nil
	}
	st := d.Store
	d.Store = nil
	return st.Close()
}

func (w *Workspace) locateDatabases() {
	w.Own.Path = w.Project.Database(w.Env)
	w.Own.Backup = w.Project.Backup(w.Env)
	w.Personal.Path = filepath.Join(w.Env.DataDir(), "personal", "memory.db")
	w.Personal.Backup = filepath.Join(w.Env.BackupDir(), "personal.db")
}

// Database is the personal database, or the project's.
func (w *Workspace) Database(global bool) *Files {
	if global {
		return &w.Personal
	}
	return &w.Own
}

// Open opens a database, and mends it if need be. Without create it returns nil if there is none.
func (w *Workspace) Open(d *Files, create bool) (*store.Store, error) {
	if d.Store != nil {
		return d.Store, nil
	}
	opts := store.Options{Wait: w.Pace.Wait(), Personal: d == &w.Personal, Now: w.Env.Now}
	if w.Pace == InHook {
		opts.ShortLived = true
		opts.MaxMigrated = maxHookBytes
	}
	st, err := store.Open(d.Path, opts)
	if sqlite.Damaged(err) || errors.Is(err, fs.ErrNotExist) {
		if err := w.mend(d); err != nil {
			return nil, err
		}
		opts.Create = create
		st, err = store.Open(d.Path, opts)
	}
	if errors.Is(err, sqlite.ErrOutdated) {
		return nil, errors.Join(ErrDeferred, w.Later(w.Job(queue.JobMend)))
	}
	if !create && errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	d.Store = st
	if err == nil && d == &w.Own {
		err = st.LookFrom(w.Place)
	}
	return st, err
}

// Store opens the project's store. It returns nil if there is none yet.
func (w *Workspace) Store() (*store.Store, error) {
	if w.Own.Store != nil {
		return w.Own.Store, nil
	}
	if err := w.splitOff(); err != nil {
		return nil, err
	}
	st, err := w.Open(&w.Own, false)
	if st != nil && w.MaySave() == nil {
		// A moved or cloned repository is noted now, while the link can still be seen.
		if _, err := w.Registry.Register(w.Project); err != nil {
			w.Log.Debug("the project's folder could not be noted", "error", err)
		}
	}
	return st, err
}

// Writable opens the project's store, and makes it if there is none.
func (w *Workspace) Writable() (*store.Store, error) {
	if w.Own.Store != nil {
		return w.Own.Store, nil
	}
	if err := w.splitOff(); err != nil {
		return nil, err
	}
	registered, err := w.Registry.Register(w.Project)
	if err != nil {
		return nil, err
	}
	w.Project = registered
	w.locateDatabases()
	return w.Open(&w.Own, true)
}

// Target opens the store that a memory is to be saved in.
func (w *Workspace) Target(global bool) (*store.Store, error) {
	if global {
		return w.Open(&w.Personal, true)
	}
	return w.Writable()
}

// Rehearse runs a change to a store and undoes it. For a store that is yet to be made, an empty one stands in.
func (w *Workspace) Rehearse(global bool, change func(*store.Tx) error) error {
	st, err := w.Open(w.Database(global), false)
	if err != nil {
		return err
	}
	if st != nil {
		return st.Rehearse(change)
	}
	dir, err := os.MkdirTemp("", "carryover-dry-run")
	if err != nil {
		return fmt.Errorf("make a folder for the dry run: %w", err)
	}
	defer os.RemoveAll(dir)
	empty, err := store.Open(filepath.Join(dir, "memory.db"), store.Options{Create: true, Now: w.Env.Now})
	if err != nil {
		return err
	}
	return errors.Join(empty.Rehearse(change), empty.Close())
}

// Store is an open store, with whose memories it holds.
type Store struct {
	*store.Store
	// Global marks the personal store. Project names another project's.
	Global  bool
	Project string
}

// Stores are the project's store and then the personal one, as far as they exist.
func (w *Workspace) Stores() (stores []Store, err error) {
	own, err := w.Store()
	if err != nil {
		return nil, err
	}
	if own != nil {
		stores = append(stores, Store{Store: own})
	}
	personal, err := w.Open(&w.Personal, false)
	if personal != nil {
		stores = append(stores, Store{Store: personal, Global: true})
	}
	return stores, err
}

// StoresToRecall adds to Stores that of the surrounding project, such as a submodule's repository, which is only to be read.
func (w *Workspace) StoresToRecall() ([]Store, error) {
	stores, err := w.Stores()
	if err != nil {
		return nil, err
	}
	if w.around == nil {
		p, ok := w.Registry.Around(w.Project)
		if !ok {
			return stores, nil
		}
		w.around = w.Other(p)
	}
	readable := w.around.MayReadFromOutside() == nil
	if !readable || w.around.Excluded() {
		return stores, nil
	}
	st, err := w.around.Open(&w.around.Own, false)
	if err != nil {
		w.Log.Debug("the surrounding project is left out", "project", w.around.Project.ID, "error", err)
	} else if st != nil {
		stores = append(stores, Store{Store: st, Project: w.around.Project.Name})
	}
	return stores, nil
}

// Scope says whose memories a listing holds.
type Scope int

// The scopes.
const (
	Both Scope = iota
	ProjectOnly
	PersonalOnly
)

// StoresIn are those of Stores that a scope covers.
func (w *Workspace) StoresIn(scope Scope) ([]Store, error) {
	stores, err := w.Stores()
	return slices.DeleteFunc(stores, func(s Store) bool {
		return scope == ProjectOnly && s.Global || scope == PersonalOnly && !s.Global
	}), err
}

// Find looks an id up in the project, and then among the personal memories.
func (w *Workspace) Find(id string) (store.Row, *store.Store, error) {
	stores, err := w.StoresToRecall()
	if err != nil {
		return store.Row{}, nil, err
	}
	next := "`carryover search` and `carryover list` show ids"
	for _, st := range stores {
		row, err := st.Get(id)
		if errors.Is(err, store.ErrNotFound) {
			continue
		}
		if st.Project != "" {
			next = "it belongs to the surrounding project, so give " + w.around.Project.ID + " as the project"
			break
		}
		row.Global = st.Global
		return row, st.Store, err
	}
	return store.Row{}, nil, fmt.Errorf("%w in project %s: %q; %s", store.ErrNotFound, w.Project.Name, id, next)
}
