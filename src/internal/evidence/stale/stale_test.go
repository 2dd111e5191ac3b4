package stale

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace/workspacetest"
	"carryover/src/internal/store"
)

func TestAMemoryIsStaleWhileAFileThatWasSeenIsGone(t *testing.T) {
	w := workspacetest.Open(t, workspacetest.Env(t), "shop")
	st, err := w.Writable()
	if err != nil {
		t.Fatal(err)
	}
	wantStatus := func(change error, want memory.Status) {
		t.Helper()
		checked := CheckFiles(w)
		row, err := st.Get("a")
		if err := errors.Join(change, checked, err); err != nil || row.Status != want {
			t.Fatalf("it is %s, want %s: %v", row.Status, want, err)
		}
	}
	wantStatus(st.Write(func(tx *store.Tx) error {
		_, err := tx.Insert(memory.Memory{ID: "a", Kind: memory.Fact, Text: "It is generated", Files: []string{"cart.go"}, CreatedAt: time.Now()})
		return err
	}), memory.Active)
	file := filepath.Join(w.Project.Root, "cart.go")
	wantStatus(os.WriteFile(file, nil, 0o600), memory.Active)
	wantStatus(os.Remove(file), memory.Stale)
	wantStatus(os.WriteFile(file, nil, 0o600), memory.Active)
}
