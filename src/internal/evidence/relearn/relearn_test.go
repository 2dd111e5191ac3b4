package relearn

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"carryover/src/internal/evidence/learn"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace/workspacetest"
	"carryover/src/internal/store"
)

const transcript = `{"type":"user","uuid":"u1","sessionId":"s1","timestamp":"2026-03-14T09:30:00Z","message":{"content":"Fix the cart"}}
{"type":"assistant","uuid":"a1","parentUuid":"u1","sessionId":"s1","timestamp":"2026-03-14T09:31:00Z","message":{"content":[{"type":"text","text":"It is fixed."}]}}
`

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestRunRetractsWhatTheTranscriptDoesNotBearOut(t *testing.T) {
	w := workspacetest.Open(t, workspacetest.Env(t), "shop")
	path := filepath.Join(w.Env.Home, "s1.jsonl")
	must(t, os.WriteFile(path, []byte(transcript), 0o600))
	must(t, learn.FromTranscript(w, path, w.Env.Dir, false))
	st := w.Own.Store
	for id, kind := range map[string]memory.Kind{"junk": memory.Todo, "guess": memory.Constraint} {
		old := memory.Memory{ID: id, Kind: kind, Source: memory.ByRule, Text: "Never mind the " + id, SessionID: "s1", CreatedAt: time.Now()}
		old.Evidence.MessageID = "u1"
		must(t, st.Write(func(tx *store.Tx) error {
			_, _, err := tx.Save(old)
			return err
		}))
	}
	for _, session := range []string{"s1", "gone"} {
		must(t, st.Observe(memory.Observation{ID: session, Kind: "old", SessionID: session, Text: "Never mind", At: time.Now()}))
	}

	result, err := Run(w, false)
	must(t, err)
	if len(result.Removed) != 1 || result.Removed[0].ID != "junk" || len(result.Added)+len(result.Changed) > 0 {
		t.Errorf("the result is %+v", result)
	}
	if guess, err := st.Get("guess"); err != nil || guess.Status != memory.Active {
		t.Errorf("what older rules guessed is %+v, %v", guess, err)
	}
	if left, err := st.Observations("old", 10); err != nil || len(left) != 1 || left[0].SessionID != "gone" {
		t.Errorf("the observations are %+v, %v", left, err)
	}
}

func TestAStatementKeepsItsIDWhenItsNumberChanges(t *testing.T) {
	w := workspacetest.Open(t, workspacetest.Env(t), "shop")
	scratch, err := w.Writable()
	must(t, err)
	row := func(id, text string) store.Row {
		return store.Row{Memory: memory.Memory{ID: id, Kind: memory.Constraint, Text: text, SessionID: "s1", CreatedAt: time.Now()}}
	}
	fresh := []store.Row{row("first", "Never delete orders")}
	must(t, scratch.Write(func(tx *store.Tx) error {
		_, err := tx.Insert(fresh[0].Memory)
		return err
	}))
	pairs, err := pairUp([]store.Row{row("first", "Never mind"), row("second", "Never delete orders")}, fresh, scratch)
	if err != nil || len(pairs) != 2 || pairs[0].fresh != nil || pairs[1].fresh == nil {
		t.Errorf("the pairs are %+v, %v", pairs, err)
	}
}
