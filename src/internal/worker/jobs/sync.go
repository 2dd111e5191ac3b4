package jobs

import (
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/sync"
)

// syncProject does not fail the job: a laptop is often offline, status has the cause, and the next session tries again.
func syncProject(w *workspace.Workspace) error {
	result, err := sync.Run(w, sync.Options{})
	w.Log.Debug("synced", "project", w.Project.ID, "sent", result.Sent, "received", result.Received, "error", err)
	return nil
}

// thenSync sends on what a job has added, unless it failed.
func thenSync(w *workspace.Workspace, failure error) error {
	if failure != nil {
		return failure
	}
	return w.SyncLater()
}
