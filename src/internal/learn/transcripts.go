package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"carryover/src/internal/agent"
	"carryover/src/internal/agent/known"
	"carryover/src/internal/project"
	"carryover/src/internal/workspace"
)

// Transcript is a file to learn from, with the project that it is for.
type Transcript struct {
	Path string
	Size int64
	agent.Head
	Project project.Project
}

// JSONLFiles lists the .jsonl files at or below a folder.
func JSONLFiles(dir string) (paths []string, err error) {
	// The slash makes the walk follow dir itself if it is a link.
	err = filepath.WalkDir(dir+string(filepath.Separator), func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() && strings.EqualFold(filepath.Ext(path), ".jsonl") {
			paths = append(paths, path)
		}
		return err
	})
	return paths, err
}

// Plan puts transcripts in time order and gives each its project: with here
// this one, and otherwise that of the folder in which its session started.
// Those that cannot be read, or that are excluded, are left out.
func Plan(w *workspace.Workspace, paths []string, here bool) (plan []Transcript, err error) {
	type origin struct {
		project project.Project
		refusal error
	}
	origins := map[string]origin{}
	for _, path := range paths {
		head, failed := known.For(path).Head(path)
		if failed != nil {
			err = errors.Join(err, failed)
			continue
		}
		from, seen := origins[head.Dir]
		if !seen {
			o := w
			if head.Dir != "" {
				o = w.Other(workspace.ProjectAt(w.Env, w.Registry, head.Dir))
			}
			if from.project = o.Project; here {
				from.project = w.Project
			}
			if o.Excluded() || !here {
				from.refusal = o.MaySave()
			}
			if origins[head.Dir] = from; from.refusal != nil {
				w.Warnf("skipped the sessions in %s: %v", cmp.Or(head.Dir, path), from.refusal)
			}
		}
		if from.refusal == nil {
			plan = append(plan, Transcript{Path: path, Size: workspace.FileSize(path), Head: head, Project: from.project})
		}
	}
	slices.SortStableFunc(plan, func(a, b Transcript) int { return cmp.Or(cmp.Compare(a.Project.ID, b.Project.ID), a.At.Compare(b.At)) })
	return plan, err
}

// ByProject splits a plan into the transcripts of each project.
func ByProject(plan []Transcript) (groups [][]Transcript) {
	for i, t := range plan {
		if i == 0 || t.Project.ID != plan[i-1].Project.ID {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], t)
	}
	return groups
}

// Bytes is the size of a plan's transcripts.
func Bytes(plan []Transcript) (total int64) {
	for _, t := range plan {
		total += t.Size
	}
	return total
}

// Unread is how many bytes of one project's transcripts an import would read.
func Unread(w *workspace.Workspace, group []Transcript) (total int64, err error) {
	o := w.Other(group[0].Project)
	defer o.Close()
	st, err := o.Open(&o.Own, false)
	if st == nil {
		return Bytes(group), err
	}
	for _, t := range group {
		cursor, err := st.Cursor(t.Path)
		if err != nil {
			return 0, err
		}
		if cursor.Partial {
			cursor.Read = 0
		}
		total += max(0, t.Size-cursor.Read)
	}
	return total, nil
}

// ProjectLearned is what an import came to in one project.
type ProjectLearned struct {
	Project string `json:"project"`
	Dir     string `json:"dir"`
	Learned
}

// Import learns from planned transcripts. Files are read on every core and
// stored in order. progress, which may be nil, is told of bytes done.
func Import(w *workspace.Workspace, plan []Transcript, progress func(bytes int64)) (results []ProjectLearned, err error) {
	// Reading keeps little and discards much, so at the usual pace the collector never rests.
	// A slower pace than this gains little, and takes a long transcript past 100 MB.
	defer debug.SetGCPercent(debug.SetGCPercent(200))
	for _, group := range ByProject(plan) {
		p := group[0].Project
		o := w.Other(p)
		result := ProjectLearned{Project: p.Name, Dir: p.Main}
		failed := o.MaySave()
		if failed == nil {
			failed = o.Mending(func() error { return StudyAll(o, group, true, &result.Learned, progress) })
		}
		if result.Added+result.Updated > 0 {
			o.QueueUpkeep()
		}
		results, err = append(results, result), errors.Join(err, failed, o.Close())
	}
	return results, err
}

func StudyAll(w *workspace.Workspace, plan []Transcript, asked bool, total *Learned, progress func(int64)) (err error) {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	lessons, reading := make([]lesson, len(plan)), make([]iter.Seq[batch], len(plan))
	for i, started := 0, 0; i < len(plan); i++ {
		for ; started < min(len(plan), i+2*runtime.GOMAXPROCS(0)); started++ {
			var failed error
			if lessons[started], failed = newLesson(w, plan[started].Path, plan[started].Dir, asked); failed != nil {
				return failed
			}
			reading[started] = readAhead(ctx, lessons[started].batches)
		}
		if progress != nil {
			progress(min(lessons[i].cursor.Read, plan[i].Size))
		}
		tally, failed := study(w, lessons[i], reading[i], total, progress)
		if _, unreadable := errors.AsType[*fs.PathError](failed); failed != nil && !unreadable {
			return errors.Join(err, fmt.Errorf("%s: %w", plan[i].Path, failed))
		}
		if asked && tally.Records == 0 && tally.Damaged > 0 && lessons[i].cursor.Read == 0 {
			failed = fmt.Errorf("%s: no line of it is a JSON record, so it is not a Claude Code transcript", plan[i].Path)
		}
		lessons[i], reading[i], err = lesson{}, nil, errors.Join(err, failed)
	}
	return err
}

// readAhead runs batches on another goroutine, a few ahead of their use.
func readAhead(ctx context.Context, batches iter.Seq[batch]) iter.Seq[batch] {
	ready := make(chan batch, 2)
	go func() {
		defer close(ready)
		for b := range batches {
			select {
			case ready <- b:
			case <-ctx.Done():
				return
			}
		}
	}()
	return func(yield func(batch) bool) {
		for b := range ready {
			if !yield(b) {
				return
			}
		}
	}
}
