package sync

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-json"

	"carryover/src/internal/curate"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/config"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/project/workspace/workspacetest"
	"carryover/src/internal/store"
	"carryover/src/internal/sync/record"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var noon = time.Date(2026, 3, 14, 12, 0, 0, 0, time.UTC)

// machine has a project "shop", and a clock that ticks a second whenever it is read.
type machine struct {
	t      *testing.T
	env    config.Env
	folder string
	w      *workspace.Workspace
	st     *store.Store
}

func newMachine(t *testing.T, folder string, clockError time.Duration) *machine {
	m := &machine{t: t, folder: folder, env: workspacetest.Env(t, "CARRYOVER_SYNC_URL="+folder)}
	now := noon.Add(clockError)
	m.env.Now = func() time.Time {
		now = now.Add(time.Second)
		return now
	}
	m.w = workspacetest.Open(t, m.env, "shop").AsHook() // which leaves backups to the worker
	var err error
	m.st, err = m.w.Writable()
	must(t, err)
	return m
}

func (m *machine) sync() {
	m.t.Helper()
	result, err := Run(m.w, Options{})
	must(m.t, err)
	if len(result.Problems) > 0 {
		m.t.Fatal(result.Problems)
	}
}

func (m *machine) write(change func(tx *store.Tx) error) {
	m.t.Helper()
	must(m.t, m.st.Write(change))
}

// hear learns a statement as it is learned from a transcript: its id names the occasion, on whichever machine it is read.
func (m *machine) hear(occasion, text string) {
	m.t.Helper()
	m.write(func(tx *store.Tx) error {
		_, _, err := tx.Save(memory.Memory{
			ID: occasion, Kind: memory.Constraint, Source: memory.ByRule, Text: text, CreatedAt: noon, SessionID: "session-" + occasion,
		})
		return err
	})
}

func (m *machine) correct(id string, e curate.Edit) {
	m.t.Helper()
	_, err := curate.Correct(m.w, id, e)
	must(m.t, err)
}

func (m *machine) forget(id string) {
	m.t.Helper()
	_, err := curate.Forget(m.w, []string{id})
	must(m.t, err)
}

// memories are all that the project has, by id and with their sightings.
func (m *machine) memories() (all []memory.Memory) {
	rows, err := m.st.List(store.Filter{}, 0, 0)
	must(m.t, err)
	for _, row := range rows {
		row.Sightings, err = m.st.Sightings(row)
		must(m.t, err)
		all = append(all, row.Memory)
	}
	slices.SortFunc(all, func(a, b memory.Memory) int { return strings.Compare(a.ID, b.ID) })
	return all
}

func (m *machine) dump() string {
	var text strings.Builder
	for _, kept := range m.memories() {
		must(m.t, json.NewEncoder(&text).Encode([]any{kept.Count, kept.Sessions, record.Portable(kept)}))
	}
	return text.String()
}

func putFile(t *testing.T, path string, content []byte) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, content, 0o600))
}
