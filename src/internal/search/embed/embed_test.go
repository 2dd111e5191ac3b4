package embed_test

import (
	"strings"
	"testing"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/model/modeltest"
	"carryover/src/internal/project/config"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/embed"
	"carryover/src/internal/store"
)

// project is a workspace whose embedding model is at the address, if there is one.
func project(t *testing.T, address string) *workspace.Workspace {
	variables := map[string]string{"CARRYOVER_EXCLUDE": "payroll/"}
	if address != "" {
		variables["CARRYOVER_EMBEDDINGS_PROVIDER"] = "ollama"
		variables["CARRYOVER_EMBEDDINGS_MODEL"] = "words"
		variables["CARRYOVER_EMBEDDINGS_URL"] = address
	}
	env := config.Env{Home: t.TempDir(), Dir: t.TempDir(), Now: time.Now, Environ: func() []string { return nil }}
	env.Getenv = func(name string) string { return variables[name] }
	w, err := workspace.Choose(env, "", true)
	must(t, err)
	t.Cleanup(func() { _ = w.Close() })
	return w
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestMemoriesGetVectorsThatAQueryFinds(t *testing.T) {
	server := modeltest.Ollama(t)
	w := project(t, server.URL)
	st, err := w.Open(&w.Own, true)
	must(t, err)
	for _, m := range []memory.Memory{
		{ID: "tabs", Text: "tabs over spaces"},
		{ID: "cents", Text: "prices in cents"},
		{ID: "salary", Text: "salaries in cents", Files: []string{"payroll/a.csv"}},
	} {
		m.Kind, m.CreatedAt = memory.Fact, time.Now()
		must(t, st.Write(func(tx *store.Tx) error {
			_, err := tx.Insert(m)
			return err
		}))
	}
	must(t, embed.All(t.Context(), w))
	calls := server.Calls()
	must(t, embed.All(t.Context(), w))
	if len(server.Calls()) != len(calls) || strings.Contains(calls[len(calls)-1].Body, "salaries") {
		t.Errorf("a memory was sent twice, or one that is excluded: %+v", server.Calls())
	}

	query, err := embed.Query(w, "cents")
	must(t, err)
	nearest, err := st.Nearest(query.Vector, store.Filter{}, 1)
	must(t, err)
	rows, err := st.Load([]int64{nearest[0].N})
	if err != nil || rows[0].ID != "cents" {
		t.Errorf("the nearest is %+v, %v", rows, err)
	}
}

// IsLocal opens no connection.
func TestOnlyAModelOnThisMachineIsLocal(t *testing.T) {
	for address, local := range map[string]bool{"": false, "localhost:11434": true, "http://[::1]:8080": true, "https://example.com": false} {
		if embed.IsLocal(project(t, address)) != local {
			t.Errorf("%q is local: %v", address, !local)
		}
	}
}
