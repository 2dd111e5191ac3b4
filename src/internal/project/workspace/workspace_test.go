package workspace_test

import (
	"errors"
	"os"
	"testing"

	"carryover/src/internal/project"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/project/workspace/workspacetest"
	"carryover/src/internal/worker/queue"
)

func TestOnlyWritingMakesAProject(t *testing.T) {
	env := workspacetest.Env(t)
	w := workspacetest.Open(t, env, "shop")
	if st, err := w.Store(); st != nil || err != nil {
		t.Fatalf("before any memory: %v, %v", st, err)
	}
	if _, err := workspace.Choose(env, "Shop", false); !errors.Is(err, project.ErrUnknown) || workspace.FileSize(env.DataDir()) >= 0 {
		t.Errorf("reading left a trace: %v", err)
	}
	if _, err := w.Writable(); err != nil {
		t.Fatal(err)
	}
	byName, err := workspace.Choose(env, "Shop", false)
	if err != nil || byName.Own.Path != w.Own.Path {
		t.Errorf("by its name: %v", err)
	}
}

func TestALostDatabaseComesBackFromItsBackup(t *testing.T) {
	env := workspacetest.Env(t)
	w := workspacetest.Open(t, env, "shop")
	if _, err := w.Writable(); err != nil {
		t.Fatal(err)
	}
	w.Changed()
	if err := errors.Join(w.Close(), os.RemoveAll(env.DataDir())); err != nil {
		t.Fatal(err)
	}
	if st, err := workspacetest.Open(t, env, "shop").Store(); st == nil {
		t.Errorf("there is no store: %v", err)
	}
}

func TestAJobRunsUnderTheSettingsOfItsSession(t *testing.T) {
	session := workspacetest.Open(t, workspacetest.Env(t, "CARRYOVER_MODE=read-only"), "shop")
	worker := session.Env
	worker.Getenv = func(string) string { return "" }
	w := workspace.ForJob(worker, session.Job(queue.JobUpkeep))
	if w.Project.ID != session.Project.ID || !errors.Is(w.MaySave(), workspace.ErrNotRecording) {
		t.Errorf("the job is for %s, in mode %s", w.Project.ID, w.Settings.Mode)
	}
}
