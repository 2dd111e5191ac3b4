package workspace

import (
	"fmt"

	"github.com/goccy/go-json"

	"carryover/src/internal/worker/queue"
)

// splitOff starts the memory of a checkout that is leaving another project, and tells the user.
func (w *Workspace) splitOff() error {
	if w.Project.SplitFrom == "" || FileSize(w.Own.Path) >= 0 || w.OffTheRecord() {
		return nil
	}
	if err := w.Inherit(); err != nil {
		return err
	}
	undo := fmt.Sprintf("`carryover projects merge %s %s` undoes that.", w.Project.ID, w.Project.SplitFrom)
	news := fmt.Sprintf("%s is a project of its own, with a copy of the memory so far, because %s. %s", w.Project.Name, w.Project.Why, undo)
	w.Warnf("%s", news)
	if w.Untold != nil {
		w.Untold(news)
	}
	job := w.Job(queue.JobSeparate)
	job.Detail, _ = json.Marshal(w.Project.SplitFrom)
	if err := w.Later(job); err != nil {
		w.Log.Warn("the two projects' sessions could not be sorted out", "error", err)
	}
	return nil
}

// Inherit copies the memory of the project that this one is split from.
// The copy is made as its backup, which Open restores unless another process was quicker.
func (w *Workspace) Inherit() error {
	p, err := w.Registry.Find(w.Project.SplitFrom)
	if err != nil {
		return err
	}
	former := w.Other(p)
	defer former.Close()
	if err := w.shareWithWorker(former.Own.Bytes()); err != nil {
		return err
	}
	st, err := former.Open(&former.Own, false)
	if st == nil {
		return err
	}
	if err := st.BackUp(w.Own.Backup); err != nil {
		return fmt.Errorf("copy the memory of project %s: %w", p.Name, err)
	}
	return nil
}
