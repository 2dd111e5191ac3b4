//go:build unix

package tests

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"carryover/src/internal/memory"
	"carryover/src/internal/store/foreign/foreigntest"
)

func TestMovingInFromClaudeMem(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	key := "ghp_" + strings.Repeat("aB3d", 9)
	path, _ := foreigntest.Write(t, strings.Replace(foreigntest.ClaudeMem, "Floats lost a cent.", "Pushed with "+key, 1), m.project)
	blog := m.in(filepath.Join(m.root, "blog"))
	putFile(t, filepath.Join(m.home, ".claude/projects/x/s.jsonl"), blog.session("s").prompt("hello there").text())
	elsewhere := m.in(m.home)

	wantText(t, "the dry run", elsewhere.run("import", "--dry-run", path), "shop: would add 4 memories", "blog: would add 1 memory")
	if _, err := os.Stat(m.data()); err == nil {
		t.Error("the dry run made the data folder")
	}
	// Reading the database of a running tool must see its log and change nothing.
	files := func() string { return fileText(t, path) + fileText(t, path+"-wal") + fileText(t, path+"-shm") }
	before := files()
	wantText(t, "the import", elsewhere.run("import", path), "From claude-mem", "shop: added 4 memories", "skipped 1: marked sensitive")
	if files() != before {
		t.Error("claude-mem's files changed")
	}
	got := m.list("--kind", "decision")[0]
	if got.Source != memory.ByImport || got.CreatedAt.Format("2006-01-02") != "2026-01-05" || !slices.Equal(got.Files, []string{"price.go"}) || m.onDisk(key) != nil {
		t.Errorf("stored %+v", got)
	}
	wantText(t, "blog", blog.run("search", "feeds"), "cached for an hour")
	wantText(t, "the next session", m.hook("session-start", nil).context, "Fix the totals")
	putFile(t, filepath.Join(m.project, "price.go"), "package shop")
	wantText(t, "its file", m.reads("price.go"), "Keep prices in cents")

	m.run("forget", got.ID)
	wantText(t, "the second import", elsewhere.run("import", path), "shop: added 0 memories; 3 already there; 1 forgotten")
}

func TestMovingInAProjectWithoutAFolder(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	path, _ := foreigntest.Write(t, foreigntest.ClaudeMem, "/another/machine/shop")
	wantText(t, "the warning", m.try("", "import", path).stderr, "no single folder is known for blog")
	if len(m.list()) != 4 || len(m.list("--project", "blog")) != 1 || m.list("--kind", "decision")[0].Files[0] != "price.go" {
		t.Errorf("stored %+v", m.list())
	}
	blog := m.in(filepath.Join(m.root, "src", "blog"))
	wantText(t, "the import", m.run("import", path, "--project", blog.project), "blog: added 1 memory", "skipped 4: of another project")
	wantText(t, "the error", m.try("", "import", path, "--project", m.home).stderr, "several projects (blog, shop)")
}

func TestMovingInRespectsExclude(t *testing.T) {
	t.Parallel()
	for _, exclude := range []string{"shop", "/another/machine"} {
		m := newMachine(t, "CARRYOVER_EXCLUDE="+exclude)
		path, _ := foreigntest.Write(t, foreigntest.ClaudeMem, "/another/machine/shop")
		wantText(t, "the import", m.in(m.home).run("import", path), "skipped 4: mode or exclude covers shop", "blog: added 1")
	}
}

func TestMovingInFromEngramAndAutoMemory(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	database, _ := foreigntest.Write(t, foreigntest.Engram, m.project)
	export := filepath.Join(m.root, "engram-export.json")
	putFile(t, export, `{"version":"0.1.0","exported_at":"2026-02-03 00:00:00","observations":[{"id":1,"type":"architecture",
		"title":"One queue","content":"Orders go through one queue.","project":"shop","created_at":"2026-02-01 08:10:00"}]}`)
	notes := filepath.Join(m.home, ".claude/projects", regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(m.project, "-"), "memory")
	putFile(t, filepath.Join(notes, "tests.md"), "---\ndescription: No mocks\ntype: feedback\n---\nUse a real database.\n")

	wantText(t, "the import", m.in(m.home).run("import", database, notes), "From engram", "added 2 memories", "skipped 1: deleted", "From auto-memory")
	wantText(t, "the export", m.run("import", export), "added 0 memories; 1 already there")
	wantText(t, "the next session", m.hook("session-start", nil).context, "One queue", "Use a real database")
	putFile(t, filepath.Join(notes, "tests.md"), "---\ndescription: No mocks\ntype: feedback\n---\nUse a real queue too.\n")
	wantText(t, "an edited note", m.run("import", notes), "added 0 memories; 1 kept as they are here")
	wantText(t, "another project", m.in(m.home).run("search", "tabs"), "Indent with tabs")
}

func TestImportTellsNamesakesApartAndADryRunCountsWhatIsNew(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	other := m.in(filepath.Join(m.root, "fork", "shop"))
	args := []string{"import", m.session("s1").chatter(2).save(), other.session("s2").chatter(2).save()}
	wantNone(t, "the first dry run", m.run(append(args, "--dry-run")...), "(0 kB new)")
	wantText(t, "the import", m.run(args...), "for "+m.project+".", "for "+other.project+".")
	wantText(t, "the second dry run", m.run(append(args, "--dry-run")...), "(0 kB new) for "+m.project, "(0 kB new) for "+other.project)
}
