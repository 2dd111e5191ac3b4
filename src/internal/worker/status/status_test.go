package status

import (
	"strings"
	"testing"

	"carryover/src/internal/curate"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/project/workspace/workspacetest"
)

func TestReadCountsAndNamesProblems(t *testing.T) {
	env := workspacetest.Env(t, "CARRYOVER_SUMMARIZER=none")
	w := workspacetest.Open(t, env, "shop")
	for text, global := range map[string]bool{"Prices are kept in cents": false, "I like short answers": true} {
		if _, err := curate.Remember(w, curate.Request{Text: text, Source: memory.ByUser, Global: global}); err != nil {
			t.Fatal(err)
		}
	}
	NoteHookRun(env, "stop", true)
	w.Notify(workspace.AreaBackup, "the backup failed.")

	s := Read(w, []string{"stop", "session-end"})
	if s.Memories != 1 || s.Personal != 1 || s.Database.Bytes == 0 || s.Hooks[0].Last.IsZero() || !s.Hooks[1].Last.IsZero() {
		t.Errorf("%+v", s)
	}
	if problems := strings.Join(s.Problems, "\n"); !strings.Contains(problems, "the backup failed") || !strings.Contains(problems, "No hooks") {
		t.Errorf("the problems are %q", s.Problems)
	}
}
