package learn

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"runtime"
	"runtime/debug"

	"carryover/src/internal/agent"
	"carryover/src/internal/project/workspace"
)

// ProjectLearned is what an import came to in one project.
type ProjectLearned struct {
	Project string `json:"project"`
	Dir     string `json:"dir"`
	Learned
}

// Import learns from planned transcripts, each into its project. progress, which may be nil, is told of bytes done.
func Import(w *workspace.Workspace, plan []Transcript, progress func(bytes int64)) (results []ProjectLearned, err error) {
	// Reading keeps little and discards much, so at the usual pace the collector never rests.
	// The limit keeps a long transcript within 100 MB all the same.
	defer debug.SetGCPercent(debug.SetGCPercent(400))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(56 << 20))
	for _, group := range ByProject(plan) {
		result, failed := importProject(w.Other(group[0].Project), group, progress)
		results = append(results, result)
		err = errors.Join(err, failed)
	}
	return results, err
}

func importProject(w *workspace.Workspace, plan []Transcript, progress func(bytes int64)) (ProjectLearned, error) {
	result := ProjectLearned{Project: w.Project.Name, Dir: w.Project.Main}
	err := w.MaySave()
	if err == nil {
		err = w.Mending(func() error { return FromPlan(w, plan, true, &result.Learned, progress) })
	}
	if err == nil && w.Own.Store != nil {
		err = w.Own.Store.DropOwedReceipts() // they are for what a session has just taught
	}
	if result.Added+result.Updated > 0 {
		w.QueueUpkeep()
	}
	return result, errors.Join(err, w.Close())
}

// FromPlan learns transcripts into the workspace's project. Files are read on every core and
// stored in order. One that cannot be read is reported, and does not stop the others.
func FromPlan(w *workspace.Workspace, plan []Transcript, asked bool, total *Learned, progress func(bytes int64)) (unread error) {
	if progress == nil {
		progress = func(int64) {}
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	type started struct {
		*reading
		ahead iter.Seq[batch]
	}
	var waiting []started
	for i, t := range plan {
		for len(waiting) < 2*runtime.GOMAXPROCS(0) && i+len(waiting) < len(plan) {
			next := plan[i+len(waiting)]
			r, err := newReading(w, next.Path, next.Dir, asked)
			if err != nil {
				return errors.Join(unread, err)
			}
			r.planned = true
			waiting = append(waiting, started{r, readAhead(ctx, r.batches)})
		}
		first := waiting[0]
		waiting = waiting[1:]
		progress(min(first.cursor.Read, t.Size))
		tally, err := first.store(w, first.ahead, total, progress)
		if err != nil && !agent.FaultOfFile(err) {
			return errors.Join(unread, fmt.Errorf("%s: %w", t.Path, err))
		}
		if err == nil && asked && tally.Records == 0 && tally.Damaged > 0 && first.cursor.Read == 0 {
			err = fmt.Errorf("%s: no line of it is a JSON record, so its format is unknown", t.Path)
		}
		unread = errors.Join(unread, err)
	}
	added, err := AcrossSessions(w)
	total.Added += added
	return errors.Join(unread, err)
}
