//go:build unix

package sync_test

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
	"carryover/src/internal/sync"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func putFile(t *testing.T, path string, content []byte) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, content, 0o600))
}

var (
	noon = time.Date(2026, 3, 14, 12, 0, 0, 0, time.UTC)
	// folders are those of the projects that every machine has.
	folders = []string{"shop", "blog"}
)

// emptyDatabase is copied to each machine, since making one takes longer than most histories do.
func emptyDatabase(t *testing.T) []byte {
	path := filepath.Join(t.TempDir(), "memory.db")
	st, err := store.Open(path, store.Options{Create: true})
	must(t, err)
	must(t, st.Close())
	content, err := os.ReadFile(path)
	must(t, err)
	return content
}

// machine has its own copy of the remote, and a clock that ticks a second whenever it is read.
type machine struct {
	t      *testing.T
	name   string
	env    config.Env
	remote string
	// open are its workspaces, by folder.
	open map[string]*workspace.Workspace
	// oldBackups are copies that the user has put aside, by the backup's path.
	oldBackups map[string][]byte
}

func newMachine(t *testing.T, name string, clockError time.Duration, empty []byte) *machine {
	m := &machine{t: t, name: name, remote: t.TempDir(), open: map[string]*workspace.Workspace{}, oldBackups: map[string][]byte{}}
	m.env = workspacetest.Env(t, "CARRYOVER_SYNC_URL="+m.remote)
	m.env.Exe = "true" // no worker runs
	now := noon.Add(clockError)
	m.env.Now = func() time.Time {
		now = now.Add(time.Second)
		return now
	}
	for _, folder := range folders {
		w := workspacetest.Open(t, m.env, folder)
		_, err := w.Registry.Register(w.Project)
		must(t, err)
		putFile(t, w.Own.Path, empty)
		putFile(t, w.Personal.Path, empty)
	}
	t.Cleanup(m.close)
	return m
}

// in is the workspace of a folder, whose project it makes if it was removed.
func (m *machine) in(folder string) *workspace.Workspace {
	if m.open[folder] == nil {
		w := workspace.At(m.env, filepath.Join(m.env.Home, folder), workspace.Patient)
		_, err := w.Writable()
		must(m.t, err)
		m.open[folder] = w
	}
	return m.open[folder]
}

// close must come before the files or the list of projects change.
func (m *machine) close() {
	for _, w := range m.open {
		must(m.t, w.Close())
	}
	clear(m.open)
}

// sync syncs a folder's project and the personal memories.
func (m *machine) sync(folder string) {
	m.t.Helper()
	result, err := sync.Run(m.in(folder), sync.Options{})
	must(m.t, err)
	if len(result.Problems) > 0 {
		m.t.Fatal(result.Problems)
	}
}

// memories are those of a folder's project and then the personal ones, with their sightings.
func (m *machine) memories(folder string) (all []memory.Memory) {
	stores, err := m.in(folder).Stores()
	must(m.t, err)
	for _, st := range stores {
		rows, err := st.List(store.Filter{}, 0, 0)
		must(m.t, err)
		slices.SortFunc(rows, func(a, b store.Row) int { return strings.Compare(a.ID, b.ID) })
		for _, row := range rows {
			row.Global = st.Global
			row.Sightings, err = st.Sightings(row)
			must(m.t, err)
			all = append(all, row.Memory)
		}
	}
	return all
}

// dump is all that a user can see of those memories, one to a line.
func (m *machine) dump(folder string) string {
	var text strings.Builder
	for _, kept := range m.memories(folder) {
		must(m.t, json.NewEncoder(&text).Encode(kept))
	}
	return text.String()
}

// review is the questions that the user is asked, as JSON.
func (m *machine) review(folder string) string {
	questions, err := curate.Review(m.in(folder))
	must(m.t, err)
	text, err := json.Marshal(questions)
	must(m.t, err)
	return string(text)
}

// records is all that a folder's project and the personal store hold, as JSON.
func (m *machine) records(folder string) string {
	stores, err := m.in(folder).Stores()
	must(m.t, err)
	var text strings.Builder
	for _, st := range stores {
		all, err := st.Unsent("no space")
		must(m.t, err)
		records, err := st.RecordsAt(all)
		must(m.t, err)
		must(m.t, json.NewEncoder(&text).Encode(records))
	}
	return text.String()
}
