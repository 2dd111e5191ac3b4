package graph

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"carryover/src/internal/store/notes"
	"carryover/src/internal/store/sqlite"
	"carryover/src/internal/vault"
)

// ErrBuilding says that another process is building the graph.
var ErrBuilding = errors.New("another process is building this vault's graph")

const (
	// maxReaders bounds the notes being parsed at once. One writer cannot use more.
	maxReaders = 4
	// readAhead keeps the readers busy while the writer fills the search index.
	readAhead = 512
)

// BuildOptions say how to build.
type BuildOptions struct {
	Now time.Time
	// StaleDays is how long a note's size and time are trusted. After that
	// every note is read and compared by its hash. With 0 they are trusted for good.
	StaleDays int
	// Force starts from nothing.
	Force bool
	// Leave makes Build return ErrBuilding rather than wait for another builder.
	Leave bool
	// Progress, if set, hears how many of the notes to read have been read.
	Progress func(done, total int)
}

// Report says what a build found.
type Report struct {
	Notes     int `json:"notes"`
	Added     int `json:"added"`
	Changed   int `json:"changed"`
	Removed   int `json:"removed"`
	Unchanged int `json:"unchanged"`
	Nodes     int `json:"nodes"`
	Edges     int `json:"edges"`
	// Repaired says that a damaged database was set aside.
	Repaired bool            `json:"repaired,omitempty"`
	Problems []vault.Problem `json:"problems"`
}

// Build brings the vault's graph up to date. It changes the graph in one
// transaction, so readers see the old one or the new, and a kill loses nothing.
func Build(ctx context.Context, v vault.Vault, opts BuildOptions) (Report, error) {
	wait, stop := context.WithCancel(ctx)
	defer stop()
	if opts.Leave {
		stop()
	}
	lock, err := v.Lock(wait, "build")
	if errors.Is(err, context.Canceled) && ctx.Err() == nil {
		return Report{}, ErrBuilding
	}
	if err != nil {
		return Report{}, fmt.Errorf("wait for another build: %w", err)
	}
	defer lock.Close()

	report, err := buildOnBasis(ctx, v, opts)
	if err == nil && exists(dataFile(v, pendingFile)) { // a hook found the database locked meanwhile
		_, err = buildOrRepair(ctx, v, BuildOptions{Now: opts.Now, StaleDays: opts.StaleDays})
	}
	if err != nil {
		return report, fmt.Errorf("building the graph of %s: %w", v.Root, err)
	}
	return report, nil
}

// buildOnBasis builds, and records what it built under. Under new rules it reads every note again.
func buildOnBasis(ctx context.Context, v vault.Vault, opts BuildOptions) (Report, error) {
	if isCurrent(v) {
		return buildOrRepair(ctx, v, opts)
	}
	was := readBasis(v)
	if !was.currentRules && exists(dataFile(v, databaseFile)) {
		opts.Force = true
	}
	// Record patterns that match neither the old nor the new, so that nobody reads the graph until the build has finished.
	was.exclude = slices.Concat(was.exclude, v.Exclude, []string{"(being built)"})
	if err := was.write(v); err != nil {
		return Report{}, err
	}
	report, err := buildOrRepair(ctx, v, opts)
	if err != nil {
		return report, err
	}
	return report, basis{currentRules: true, exclude: v.Exclude}.write(v)
}

// buildOrRepair builds, replacing the database if it is damaged.
func buildOrRepair(ctx context.Context, v vault.Vault, opts BuildOptions) (Report, error) {
	if !opts.Force && !exists(dataFile(v, suspectFile)) {
		report, err := buildOnce(ctx, v, opts)
		if !sqlite.Damaged(err) {
			return report, err
		}
		opts.Force = true
	}
	repaired, err := notes.SetAside(dataFile(v, databaseFile), patience, opts.Now)
	if repaired {
		err = errors.Join(err, discard(v, briefingFile))
	}
	err = errors.Join(err, discard(v, suspectFile))
	if err != nil {
		return Report{}, fmt.Errorf("look for damage: %w", err)
	}
	report, err := buildOnce(ctx, v, opts)
	report.Repaired = repaired
	return report, err
}

func buildOnce(ctx context.Context, v vault.Vault, opts BuildOptions) (Report, error) {
	store, err := notes.Open(dataFile(v, databaseFile), sqlite.Options{Create: true, Wait: patience})
	if err != nil {
		return Report{}, fmt.Errorf("open the index: %w", err)
	}
	b := builder{editor: newEditor(store), vault: v, opts: opts}
	err = errors.Join(store.EnlargeCache(), discard(v, pendingFile))
	if err == nil {
		// The vault is listed under the write lock, or a note that a hook
		// indexes in between would be taken for a deleted one.
		err = store.Write(func() error { return b.run(ctx) })
	}
	if err == nil {
		err = publish(v, store, func(s *snapshot) { s.watch(b.listing, opts.Now) })
	}
	return b.report, errors.Join(err, store.Close())
}

type builder struct {
	*editor
	vault   vault.Vault
	opts    BuildOptions
	listing vault.Listing
	report  Report
}

// job is a note to read, and what is known of it.
type job struct {
	file  vault.File
	known notes.File
}

func (b *builder) run(ctx context.Context) (err error) {
	b.listing, err = b.vault.List()
	if err != nil {
		return err
	}
	b.report.Notes = len(b.listing.Notes)
	b.report.Problems = append([]vault.Problem{}, b.listing.Problems...)
	if b.opts.Force {
		if err := b.store.Clear(); err != nil {
			return fmt.Errorf("clear the index: %w", err)
		}
	}
	state, err := b.store.State()
	if err != nil {
		return fmt.Errorf("read the index's state: %w", err)
	}
	age := b.opts.Now.Sub(time.Unix(state.Verified, 0))
	verify := state.Verified == 0 || b.opts.StaleDays > 0 && age.Hours() > 24*float64(b.opts.StaleDays)
	if verify {
		state.Verified = b.opts.Now.Unix()
	}

	jobs, err := b.plan(verify)
	if err != nil {
		return fmt.Errorf("compare the vault with its index: %w", err)
	}
	if err := b.readAll(ctx, jobs); err != nil {
		return fmt.Errorf("index the notes: %w", err)
	}
	if !state.Complete || len(b.stale) > 0 || b.report.Removed > 0 {
		if err := b.connect(); err != nil {
			return fmt.Errorf("connect the notes: %w", err)
		}
	}

	b.report.Unchanged = b.report.Notes - b.report.Added - b.report.Changed
	slices.SortFunc(b.report.Problems, func(a, b vault.Problem) int { return strings.Compare(a.Path, b.Path) })
	b.report.Nodes, b.report.Edges, err = b.store.Size()
	if err != nil {
		return fmt.Errorf("count nodes and edges: %w", err)
	}
	return b.store.SetState(notes.State{Notes: b.report.Notes, Verified: state.Verified, Complete: true})
}

// plan deletes the notes that are gone and lists those to read.
func (b *builder) plan(verify bool) ([]job, error) {
	files, err := b.store.Files()
	if err != nil {
		return nil, err
	}
	missing := make(map[string]notes.File, len(files))
	for _, f := range files {
		missing[f.Path] = f
	}
	var jobs []job
	for _, file := range b.listing.Notes {
		known := missing[file.Path]
		delete(missing, file.Path)
		if known.Row == 0 && len(files) > 0 {
			if err := b.reconsider(file.Path); err != nil {
				return nil, err
			}
		}
		// A file that could not be read is tried again: chmod changes neither size nor time.
		if verify || known.Hash == "" || known.Size != file.Size || known.Modified != file.Modified {
			jobs = append(jobs, job{file, known})
		} else {
			b.reportProblem(known)
		}
	}
	for _, gone := range missing {
		if err := b.delete(gone); err != nil {
			return nil, err
		}
	}
	b.report.Removed = len(missing)
	return jobs, b.syncAttachments(files)
}

func (b *builder) syncAttachments(all []notes.File) error {
	known, err := b.store.Attachments()
	if err != nil {
		return err
	}
	missing := set(known)
	for _, path := range b.listing.Attachments {
		if missing[path] {
			delete(missing, path)
			continue
		}
		if err := errors.Join(b.reconsider(path), b.store.AddAttachment(vault.Name(path), path)); err != nil {
			return err
		}
	}
	for path := range missing {
		if err := b.store.RemoveAttachment(vault.Name(path), path); err != nil {
			return err
		}
	}
	if len(missing) > 0 { // no edge records who linked to an attachment
		for _, note := range all {
			b.redo(note.Row)
		}
	}
	return nil
}

// readAll parses notes on several goroutines and stores them in order, so
// that a build does not depend on timing.
func (b *builder) readAll(ctx context.Context, jobs []job) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	readers, ctx := errgroup.WithContext(ctx)
	lanes := make([]chan change, min(runtime.GOMAXPROCS(0), maxReaders))
	for lane := range lanes {
		lanes[lane] = make(chan change, readAhead)
		readers.Go(func() error {
			var g grader
			for i := lane; i < len(jobs); i += len(lanes) {
				c, err := g.read(b.vault, jobs[i].file, jobs[i].known)
				if err != nil {
					return err
				}
				select {
				case lanes[lane] <- c:
				case <-ctx.Done():
					return ctx.Err()
				}
			}
			return nil
		})
	}
	for i, job := range jobs {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		select {
		case c := <-lanes[i%len(lanes)]:
			if err := b.save(c, job.known); err != nil {
				return err
			}
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		if b.opts.Progress != nil {
			b.opts.Progress(i+1, len(jobs))
		}
	}
	return readers.Wait()
}

func (b *builder) save(c change, known notes.File) error {
	b.reportProblem(c.entry.File)
	switch {
	case c.same && c.entry.File == known:
		return nil
	case c.same:
		return b.store.Restamp(c.entry.File)
	case known.Row == 0:
		b.report.Added++
	default:
		b.report.Changed++
	}
	return b.put(c.entry)
}

func (b *builder) reportProblem(f notes.File) {
	if f.Problem != "" {
		b.report.Problems = append(b.report.Problems, vault.Problem{Path: f.Path, Cause: f.Problem})
	}
}

// connect does what depends on all the notes together.
func (b *builder) connect() error {
	for _, step := range []func() error{b.store.Optimize, b.link, b.store.ForgetInferences} {
		if err := step(); err != nil {
			return err
		}
	}
	return assignCommunities(b.store)
}
