package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"carryover/src/internal/queue"
	"carryover/src/internal/store"
	"carryover/src/internal/store/sqlite"
)

// hurriedBytes is the largest database that a hook restores, checks or migrates itself.
const hurriedBytes = 16 << 20

// ErrDeferred says that a hook left something to the worker and cannot go on without it.
var ErrDeferred = errors.New("left to the worker")

// database is a store's files, and the store once it is open.
type Files struct {
	Path, Backup string
	Store        *store.Store
}

func (d *Files) close() error {
	if d.Store == nil {
		return nil
	}
	st := d.Store
	d.Store = nil
	return st.Close()
}

func (w *Workspace) locateDatabases() {
	w.Own.Path, w.Own.Backup = w.Project.Database(w.Env), w.Project.Backup(w.Env)
	w.Personal.Path = filepath.Join(w.Env.DataDir(), "personal", "memory.db")
	w.Personal.Backup = filepath.Join(w.Env.BackupDir(), "personal.db")
}

// Store opens the project's store. It returns nil if there is none yet.
func (w *Workspace) Store() (*store.Store, error) {
	st, err := w.Open(&w.Own, false)
	if st != nil && w.MaySave() == nil {
		// A moved or cloned repository is noted now, while the link can still be seen.
		if _, err := w.Registry.Register(w.Env, w.Project); err != nil {
			w.Log.Debug("the project's folder could not be noted", "error", err)
		}
	}
	return st, err
}

// Writable opens the project's store, and makes it if there is none.
func (w *Workspace) Writable() (*store.Store, error) {
	if w.Own.Store == nil {
		p, err := w.Registry.Register(w.Env, w.Project)
		if err != nil {
			return nil, err
		}
		w.Project = p
		w.locateDatabases()
	}
	return w.Open(&w.Own, true)
}

func (w *Workspace) Open(d *Files, create bool) (*store.Store, error) {
	if d.Store != nil {
		return d.Store, nil
	}
	opts := store.Options{Wait: w.Pace.Wait()}
	if w.Pace == InHook {
		opts.ShortLived, opts.MaxMigrated = true, hurriedBytes
	}
	st, err := store.Open(d.Path, opts)
	if sqlite.Damaged(err) || errors.Is(err, fs.ErrNotExist) {
		if err = w.mend(d); err == nil {
			opts.Create = create
			st, err = store.Open(d.Path, opts)
		}
	}
	if errors.Is(err, sqlite.ErrOutdated) {
		err = errors.Join(ErrDeferred, w.Later(w.Job(queue.JobMend)))
	}
	if !create && errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	d.Store = st
	return st, err
}

func FileSize(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return -1
	}
	return info.Size()
}

// mend sets a damaged database aside, and restores a missing one from its backup.
func (w *Workspace) mend(d *Files) error {
	present, saved := FileSize(d.Path), FileSize(d.Backup)
	if present < 0 && saved < 0 {
		return nil
	}
	if w.Pace == InHook {
		// Queued in any case: on a slow disk the hook may run out of time.
		if err := w.Later(w.Job(queue.JobMend)); max(present, saved) > hurriedBytes {
			return errors.Join(ErrDeferred, err)
		}
	}
	aside, err := store.SetAside(d.Path, w.Pace.Wait(), w.Env.Now())
	if aside != "" && err == nil {
		w.reportDamage("a damaged database was set aside as " + aside + ". " + afterDamage(saved >= 0))
	}
	// If another process has only just set it aside, an empty one must not take the backup's place.
	if err != nil || FileSize(d.Path) >= 0 {
		return err
	}
	if aside, err = store.SetAside(d.Backup, w.Pace.Wait(), w.Env.Now()); err != nil {
		return err
	} else if aside != "" {
		w.reportDamage("the database was lost, and its damaged backup was set aside as " + aside + ". " + afterDamage(false))
	}
	restored, err := store.Restore(d.Path, d.Backup, w.Pace.Wait())
	if restored {
		w.Log.Info("restored from the backup", "database", d.Path)
	}
	return err
}

func afterDamage(backedUp bool) string {
	if backedUp {
		return "Its last backup is in use"
	}
	return "There was no backup to use, so memory starts anew"
}

// reportDamage is news each time, whatever the user was told of earlier damage.
func (w *Workspace) reportDamage(what string) {
	w.Log.Resolve(AreaDamage, w.Project.ID)
	w.Notify(AreaDamage, what+"; `carryover import` learns again from the transcripts that are left.")
}

// DamagedFiles lists the files of a database and its backup that were set aside.
func (d *Files) DamagedFiles() []string {
	return append(sqlite.SetAsideFiles(d.Path), sqlite.SetAsideFiles(d.Backup)...)
}

// Mend checks both stores from end to end, and mends those that are damaged,
// missing or of an older schema.
func (w *Workspace) Mend() error {
	_ = w.Close() // closing a damaged store can fail too
	if err := errors.Join(w.mend(&w.Own), w.mend(&w.Personal)); err != nil {
		return err
	}
	_, err := w.Stores()
	return err
}

// Mending runs an operation, and once more after mending if it met damage.
func (w *Workspace) Mending(operation func() error) error {
	err := operation()
	if sqlite.Damaged(err) && w.Mend() == nil {
		return operation()
	}
	return err
}

// Store is an open store, with whose memories it holds.
type Store struct {
	*store.Store
	// Global marks the personal store. Project names another project's.
	Global  bool
	Project string
}

// Stores are the stores that recall draws on: the project's, then the personal one.
func (w *Workspace) Stores() ([]Store, error) {
	var shelves []Store
	own, err := w.Store()
	if own != nil {
		shelves = append(shelves, Store{Store: own})
	}
	if err != nil {
		return nil, err
	}
	personal, err := w.Open(&w.Personal, false)
	if personal != nil {
		shelves = append(shelves, Store{Store: personal, Global: true})
	}
	return shelves, err
}

// Target opens the store that a memory is to be saved in.
func (w *Workspace) Target(global bool) (*store.Store, error) {
	if global {
		return w.Open(&w.Personal, true)
	}
	return w.Writable()
}

// Find looks an id up in the project, and then among the personal memories.
func (w *Workspace) Find(id string) (store.Row, *store.Store, error) {
	shelves, err := w.Stores()
	if err != nil {
		return store.Row{}, nil, err
	}
	for _, shelf := range shelves {
		if row, err := shelf.Get(id); !errors.Is(err, store.ErrNotFound) {
			row.Global = shelf.Global
			return row, shelf.Store, err
		}
	}
	return store.Row{}, nil, fmt.Errorf("%w in project %s: %q; `carryover search` and `carryover list` show ids", store.ErrNotFound, w.Project.Name, id)
}

func (w *Workspace) Database(global bool) *Files {
	if global {
		return &w.Personal
	}
	return &w.Own
}

// Scope says whose memories a listing holds.
type Scope int

// The scopes.
const (
	Both Scope = iota
	ProjectOnly
	PersonalOnly
)

func (w *Workspace) StoresIn(scope Scope) ([]Store, error) {
	shelves, err := w.Stores()
	return slices.DeleteFunc(shelves, func(s Store) bool {
		return scope == ProjectOnly && s.Global || scope == PersonalOnly && !s.Global
	}), err
}

// OtherStores opens every other project's store; done closes them.
func (w *Workspace) OtherStores() (shelves []Store, done func()) {
	var opened []*Workspace
	for _, p := range w.Registry.All() {
		if p.ID == w.Project.ID {
			continue
		}
		o := w.Other(p)
		opened = append(opened, o)
		if st, err := o.Store(); err != nil {
			w.Warnf("project %s is left out: %s", p.Name, Explain(err))
		} else if st != nil {
			shelves = append(shelves, Store{Store: st, Project: p.Name})
		}
	}
	return shelves, func() {
		for _, o := range opened {
			_ = o.Close() // they were only read
		}
	}
}
