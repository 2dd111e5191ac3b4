package organize

import (
	"errors"
	"strings"
	"testing"

	"carryover/src/internal/project"
	"carryover/src/internal/project/workspace/workspacetest"
)

func TestAPlanChangesNothingUntilItIsApplied(t *testing.T) {
	env := workspacetest.Env(t)
	if _, err := workspacetest.Open(t, env, "shop").Writable(); err != nil {
		t.Fatal(err)
	}
	w, err := Open(env, "shop")
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	plan, err := Rename(w, "store")
	if err != nil || !strings.HasPrefix(plan.What, "rename project shop (0 memories") {
		t.Fatalf("%q, %v", plan.What, err)
	}
	if _, err := Open(env, "store"); !errors.Is(err, project.ErrUnknown) {
		t.Errorf("before: %v", err)
	}
	if err := plan.Apply(); err != nil {
		t.Fatal(err)
	}
	if renamed, err := Open(env, "store"); err != nil || renamed.Project.ID != w.Project.ID {
		t.Errorf("after: %v", err)
	}
}
