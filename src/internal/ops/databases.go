package ops

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"carryover/src/internal/recall"
	"carryover/src/internal/store"
	"carryover/src/internal/store/sqlite"
)

// hurriedBytes is the largest database that a hook restores, checks or migrates itself.
const hurriedBytes = 16 << 20

// ErrDeferred says that a hook left something to the worker and cannot go on without it.
var ErrDeferred = errors.New("left to the worker")

// database is a store's files, and the store once it is open.
type database struct {
	path, backup string
	store        *store.Store
}

func (d *database) close() error {
	if d.store == nil {
		return nil
	}
	st := d.store
	d.store = nil
	return st.Close()
}

func (w *Workspace) locateDatabases() {
	w.own.path, w.own.backup = w.Project.Database(w.Env), w.Project.Backup(w.Env)
	w.personal.path = filepath.Join(w.Env.DataDir(), "personal", "memory.db")
	w.personal.backup = filepath.Join(w.Env.BackupDir(), "personal.db")
}

// Store opens the project's store. It returns nil if there is none yet.
func (w *Workspace) Store() (*store.Store, error) {
	st, err := w.open(&w.own, false)
	if st != nil && w.MaySave() == nil {
		// A moved or cloned repository is noted now, while the link can still be seen.
		if _, err := w.registry.Register(w.Env, w.Project); err != nil {
			w.Log.Debug("the project's folder could not be noted", "error", err)
		}
	}
	return st, err
}

// Writable opens the project's store, and makes it if there is none.
func (w *Workspace) Writable() (*store.Store, error) {
	if w.own.store == nil {
		p, err := w.registry.Register(w.Env, w.Project)
		if err != nil {
			return nil, err
		}
		w.Project = p
		w.locateDatabases()
	}
	return w.open(&w.own, true)
}

func (w *Workspace) open(d *database, create bool) (*store.Store, error) {
	if d.store != nil {
		return d.store, nil
	}
	opts := store.Options{Wait: w.pace.wait()}
	if w.pace == Hurried {
		opts.ShortLived, opts.MaxMigrated = true, hurriedBytes
	}
	st, err := store.Open(d.path, opts)
	if sqlite.Damaged(err) || errors.Is(err, fs.ErrNotExist) {
		if err = w.mend(d); err == nil {
			opts.Create = create
			st, err = store.Open(d.path, opts)
		}
	}
	if errors.Is(err, sqlite.ErrOutdated) {
		err = errors.Join(ErrDeferred, w.Later(w.Job(JobMend)))
	}
	if !create && errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	d.store = st
	return st, err
}

func size(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return -1
	}
	return info.Size()
}

// mend sets a damaged database aside, and restores a missing one from its backup.
func (w *Workspace) mend(d *database) error {
	present, saved := size(d.path), size(d.backup)
	if present < 0 && saved < 0 {
		return nil
	}
	if w.pace == Hurried {
		// Queued in any case: on a slow disk the hook may run out of time.
		if err := w.Later(w.Job(JobMend)); max(present, saved) > hurriedBytes {
			return errors.Join(ErrDeferred, err)
		}
	}
	aside, err := store.SetAside(d.path, w.pace.wait(), w.Env.Now())
	if aside != "" && err == nil {
		w.reportDamage("a damaged database was set aside as " + aside + ". " + afterDamage(saved >= 0))
	}
	// If another process has only just set it aside, an empty one must not take the backup's place.
	if err != nil || size(d.path) >= 0 {
		return err
	}
	if aside, err = store.SetAside(d.backup, w.pace.wait(), w.Env.Now()); err != nil {
		return err
	} else if aside != "" {
		w.reportDamage("the database was lost, and its damaged backup was set aside as " + aside + ". " + afterDamage(false))
	}
	restored, err := store.Restore(d.path, d.backup, w.pace.wait())
	if restored {
		w.Log.Info("restored from the backup", "database", d.path)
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

// damagedFiles lists the files of a database and its backup that were set aside.
func (d *database) damagedFiles() []string {
	return append(sqlite.SetAsideFiles(d.path), sqlite.SetAsideFiles(d.backup)...)
}

// Mend checks both stores from end to end, and mends those that are damaged,
// missing or of an older schema.
func (w *Workspace) Mend() error {
	_ = w.Close() // closing a damaged store can fail too
	if err := errors.Join(w.mend(&w.own), w.mend(&w.personal)); err != nil {
		return err
	}
	_, err := w.Shelves()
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

// Shelves are the stores that recall draws on: the project's, then the personal one.
func (w *Workspace) Shelves() ([]recall.Shelf, error) {
	var shelves []recall.Shelf
	own, err := w.Store()
	if own != nil {
		shelves = append(shelves, recall.Shelf{Store: own})
	}
	if err != nil {
		return nil, err
	}
	personal, err := w.open(&w.personal, false)
	if personal != nil {
		shelves = append(shelves, recall.Shelf{Store: personal, Global: true})
	}
	return shelves, err
}

// target opens the store that a memory is to be saved in.
func (w *Workspace) target(global bool) (*store.Store, error) {
	if global {
		return w.open(&w.personal, true)
	}
	return w.Writable()
}

// find looks an id up in the project, and then among the personal memories.
func (w *Workspace) find(id string) (store.Row, *store.Store, error) {
	shelves, err := w.Shelves()
	if err != nil {
		return store.Row{}, nil, err
	}
	for _, shelf := range shelves {
		if row, err := shelf.Get(id); !errors.Is(err, store.ErrNotFound) {
			row.Global = shelf.Global
			return row, shelf.Store, err
		}
	}
	if err := w.notAMemory(id); err != nil {
		return store.Row{}, nil, err
	}
	return store.Row{}, nil, fmt.Errorf("%w in project %s: %q; `carryover search` and `carryover list` show ids", store.ErrNotFound, w.Project.Name, id)
}
