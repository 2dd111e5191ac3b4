package jobs

import (
	"testing"

	"carryover/src/internal/project/workspace"
	"carryover/src/internal/project/workspace/workspacetest"
	"carryover/src/internal/worker/queue"
)

func TestWorkRunsWhatWasQueued(t *testing.T) {
	env := workspacetest.Env(t)
	w := workspacetest.Open(t, env, "shop")
	if _, err := w.Writable(); err != nil {
		t.Fatal(err)
	}
	w.QueueUpkeep()
	done, err := Work(env, true, queue.Lanes...)
	if done == 0 || err != nil || workspace.FileSize(w.Own.Backup) <= 0 {
		t.Errorf("%d jobs left a backup of %d bytes: %v", done, workspace.FileSize(w.Own.Backup), err)
	}
}
