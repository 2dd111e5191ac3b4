package curate

import (
	"errors"
	"slices"
	"testing"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace/workspacetest"
	"carryover/src/internal/store"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestRememberCorrectAndForget(t *testing.T) {
	w := workspacetest.Open(t, workspacetest.Env(t), "shop")
	saved, err := Remember(w, Request{Text: "Prices are in euros", Source: memory.ByAgent})
	must(t, err)
	text := "Prices are in cents"
	edited, err := Correct(w, saved.ID, Edit{Text: &text})
	if err != nil || edited.Text != text || edited.Source != memory.ByUser {
		t.Errorf("edited: %+v, %v", edited, err)
	}
	_, err = Forget(w, []string{saved.ID})
	must(t, err)
	if _, _, err := w.Find(saved.ID); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("forgotten: %v", err)
	}
}

func TestWhatIsForgottenIsNotObservedAnyMore(t *testing.T) {
	for _, global := range []bool{false, true} {
		w := workspacetest.Open(t, workspacetest.Env(t), "shop")
		st, err := w.Writable()
		must(t, err)
		observe := func() {
			for _, text := range []string{"Please open a draft PR", "open a Draft PR for this", "open the report"} {
				must(t, st.Observe(memory.Observation{ID: text, Kind: "request", SessionID: "s1", MessageID: text, Text: text, At: time.Now()}))
			}
		}
		observe()
		w = workspacetest.Open(t, w.Env, "shop")
		saved, err := Remember(w, Request{Text: "Open a draft PR", Source: memory.ByUser, Global: global})
		must(t, err)
		_, err = Forget(w, []string{saved.ID})
		must(t, err)
		observe()
		left, err := st.Observations("request", 10)
		must(t, err)
		if !slices.EqualFunc(left, []string{"open the report"}, func(o memory.Observation, text string) bool { return o.Text == text }) {
			t.Errorf("global %v: left are %+v", global, left)
		}
	}
}
