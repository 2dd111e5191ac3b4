package graph

import (
	"context"
	"errors"
	"fmt"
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
	// Root is the vault's folder.
	Root      string `json:"-"`
	Notes     int    `json:"notes"`
	Added     int    `json:"added"`
	Changed   int    `json:"changed"`
	Removed   int    `json:"removed"`
	Unchanged int    `json:"unchanged"`
	Nodes     int    `json:"nodes"`
	Edges     int    `json:"edges"`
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
	if err == nil && has(v, pendingFile) { // a hook found the database locked meanwhile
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
	if !strings.HasPrefix(was, rulesLine) && has(v, databaseFile) {
		opts.Force = true
	}
	// Record patterns that match neither the old nor the new, so that nobody reads the graph until the build has finished.
	meanwhile := was + "\n" + strings.Join(v.Exclude, "\n") + "\n(being built)"
	if err := writeBasis(v, meanwhile); err != nil {
		return Report{}, err
	}
	report, err := buildOrRepair(ctx, v, opts)
	if err != nil {
		return report, err
	}
	// What the last release left may hold a note that is excluded later.
	err = errors.Join(discard(v, "briefing.tsv"), discard(v, databaseFile+".before-v2"))
	return report, errors.Join(err, writeBasis(v, basisOf(v.Exclude)))
}

// buildOrRepair builds, replacing the database if it is damaged.
func buildOrRepair(ctx context.Context, v vault.Vault, opts BuildOptions) (Report, error) {
	if !opts.Force && !has(v, suspectFile) {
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
	b.report = Report{Root: b.vault.Root, Notes: len(listing.Notes), Problems: append([]vault.Problem{}, listing.Problems...)}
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
	files, err := b.plan(listing, verify)
	if err != nil {
		return fmt.Errorf("compare the vault with its index: %w", err)
	}
	if err := b.readAll(ctx, files); err != nil {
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

// plan deletes the notes that are gone, and lists those to read: each as it is known, with its present size and time.
func (b *builder) plan(listing vault.Listing, verify bool) (files []notes.File, err error) {
	stored, err := b.store.Files()
	if err != nil {
		return nil, err
	}
	gone := make(map[string]notes.File, len(stored))
	for _, f := range stored {
		gone[f.Path] = f
	}
	for _, file := range listing.Notes {
		was := gone[file.Path]
		delete(gone, file.Path)
		is := stamped(was, file)
		// A file that could not be read is tried again: chmod changes neither size nor time.
		if verify || was.Hash == "" || is != was {
			files = append(files, is)
		} else {
			b.reportProblem(was)
		}
	}
	for _, f := range gone {
		if err := b.store.Delete(f.Row); err != nil {
			return nil, err
		}
	}
	b.report.Removed = len(gone)
	return files, b.store.SetAttachments(listing.Attachments)
}

func (b *builder) readAll(ctx context.Context, files []notes.File) error {
	var stems words.Stems
	for i, file := range files {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err := b.save(readNote(b.vault, file, &stems)); err != nil {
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
