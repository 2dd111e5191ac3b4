package graph

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"carryover/src/internal/search/words"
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
	// What the last release left may hold a note that is excluded later.
	err = errors.Join(discard(v, "briefing.tsv"), discard(v, databaseFile+".before-v2"))
	return report, errors.Join(err, basis{currentRules: true, exclude: v.Exclude}.write(v))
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
	b := builder{Index: &Index{store, v}, opts: opts}
	err = errors.Join(store.EnlargeCache(), discard(v, pendingFile))
	if err == nil {
		// The vault is listed under the write lock, or a note that a hook
		// indexes in between would be taken for a deleted one.
		err = store.Write(func() error { return b.run(ctx) })
	}
	if err == nil {
		err = b.publish(b.snapshot)
	}
	return b.report, errors.Join(err, store.Close())
}

type builder struct {
	*Index
	opts     BuildOptions
	report   Report
	snapshot snapshot
}

func (b *builder) run(ctx context.Context) error {
	listing, err := b.vault.List()
	if err != nil {
		return err
	}
	b.report = Report{Notes: len(listing.Notes), Problems: append([]vault.Problem{}, listing.Problems...)}
	if b.opts.Force {
		if err := b.store.Clear(); err != nil {
			return fmt.Errorf("clear the index: %w", err)
		}
	}
	var last snapshot
	verify := !last.read(b.vault) || b.opts.Force || b.opts.StaleDays > 0 && b.opts.Now.After(last.Verified.AddDate(0, 0, b.opts.StaleDays))
	if verify {
		last.Verified = b.opts.Now
	}
	files, known, err := b.plan(listing, verify)
	if err != nil {
		return fmt.Errorf("compare the vault with its index: %w", err)
	}
	if err := b.readAll(ctx, files, known); err != nil {
		return fmt.Errorf("index the notes: %w", err)
	}
	g, err := b.connect()
	if err != nil {
		return fmt.Errorf("connect the notes: %w", err)
	}
	b.report.Unchanged = b.report.Notes - b.report.Added - b.report.Changed
	slices.SortFunc(b.report.Problems, func(a, b vault.Problem) int { return strings.Compare(a.Path, b.Path) })
	b.report.Nodes = len(g.Nodes)
	for _, arcs := range g.Arcs {
		b.report.Edges += len(arcs)
	}
	b.snapshot = survey(g, listing)
	b.snapshot.Checked, b.snapshot.Verified = b.opts.Now, last.Verified
	return nil
}

// connect works the graph out and keeps it, unless nothing has changed.
func (b *builder) connect() (*Graph, error) {
	g, kept, err := b.graph()
	if err != nil || kept {
		return g, err
	}
	encoded, _ := json.Marshal(g) // text and numbers always encode
	return g, b.store.SetGraph(encoded)
}

// plan deletes the notes that are gone. It lists those to read, and gives what is known of each by its path.
func (b *builder) plan(listing vault.Listing, verify bool) (files []vault.File, known map[string]notes.File, err error) {
	stored, err := b.store.Files()
	if err != nil {
		return nil, nil, err
	}
	known = make(map[string]notes.File, len(stored))
	for _, f := range stored {
		known[f.Path] = f
	}
	gone := maps.Clone(known)
	for _, file := range listing.Notes {
		was := known[file.Path]
		delete(gone, file.Path)
		// A file that could not be read is tried again: chmod changes neither size nor time.
		if verify || was.Hash == "" || was.Size != file.Size || was.Modified != file.Modified {
			files = append(files, file)
		} else {
			b.reportProblem(was)
		}
	}
	for _, f := range gone {
		if err := b.store.Delete(f.Row); err != nil {
			return nil, nil, err
		}
	}
	b.report.Removed = len(gone)
	return files, known, b.store.SetAttachments(listing.Attachments)
}

// readAll parses notes on several goroutines and stores them in order, so
// that a build does not depend on timing.
func (b *builder) readAll(ctx context.Context, files []vault.File, known map[string]notes.File) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	lanes := make([]chan notes.Entry, min(runtime.GOMAXPROCS(0), maxReaders))
	for lane := range lanes {
		lanes[lane] = make(chan notes.Entry, readAhead)
		go func() {
			defer close(lanes[lane])
			var stems words.Stems
			for i := lane; i < len(files) && ctx.Err() == nil; i += len(lanes) {
				select {
				case lanes[lane] <- readNote(b.vault, files[i], known[files[i].Path], &stems):
				case <-ctx.Done():
				}
			}
		}()
	}
	for i := range files {
		e := <-lanes[i%len(lanes)]
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err := b.save(e); err != nil {
			return err
		}
		if b.opts.Progress != nil {
			b.opts.Progress(i+1, len(files))
		}
	}
	return nil
}

func (b *builder) save(e notes.Entry) error {
	b.reportProblem(e.File)
	switch {
	case e.ID == "": // its text is as it was
		return b.store.Restamp(e.File)
	case e.Row == 0:
		b.report.Added++
	default:
		b.report.Changed++
	}
	return b.store.Put(e)
}

func (b *builder) reportProblem(f notes.File) {
	if f.Problem != "" {
		b.report.Problems = append(b.report.Problems, vault.Problem{Path: f.Path, Cause: f.Problem})
	}
}
