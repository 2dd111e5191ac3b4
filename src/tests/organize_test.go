//go:build unix

package tests

import (
	"path/filepath"
	"strings"
	"testing"
)

// wantToAskFirst checks that a command changes nothing with --dry-run or after a no, and then lets it run.
func (m *machine) wantToAskFirst(args ...string) {
	m.t.Helper()
	before := m.run("projects", "--json")
	wantText(m.t, "a dry run", m.run(append(args, "--dry-run")...), "Would "+strings.Replace(args[1], "remove", "delete", 1))
	if got := m.try("n\n", args...); got.code != 1 || m.run("projects", "--json") != before {
		m.t.Errorf("after the answer no: %+v", got)
	}
	if got := m.try("y\n", args...); got.code != 0 {
		m.t.Fatalf("after the answer yes: %+v", got)
	}
}

func TestRenameAProject(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.remember("Prices are in cents")
	m.repository("blog").remember("Posts are Markdown")
	before := m.projectHere()
	m.wantToAskFirst("projects", "rename", "shop", "Café")
	if after := m.projectHere(); after.Name != "Café" || after.ID != before.ID || after.Key != before.Key {
		t.Errorf("%+v became %+v", before, after)
	}
	wantText(t, "by its new name", m.run("list", "--project", "café"), "Prices are in cents")

	m.settings("exclude: [blog]")
	for args, cause := range map[string]string{
		"Café Blog": "another project is called", "Café a/b": "without slashes", "nowhere x": "no such project", "blog journal": "exclude",
	} {
		wantText(t, args, m.try("", append([]string{"projects", "rename", "--yes"}, strings.Fields(args)...)...).stderr, cause)
	}
}

func TestRemoveAProject(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.remember("The removalcanary sings")
	m.remember("I like short answers", "--global")
	blog := m.repository("blog")
	blog.remember("Posts are Markdown")
	m.wantToAskFirst("projects", "remove", m.project)
	m.settle()
	wantNone(t, "the projects", m.run("projects"), "shop")
	if files := m.onDisk("removalcanary"); files != nil {
		t.Errorf("left in %q", files)
	}
	blog.wantToKnow("Posts are Markdown", "I like short answers")

	m.run("projects", "remove", "blog", "--yes")
	if left := m.run("projects", "--json"); left != "[]\n" {
		t.Errorf("left: %s", left)
	}
}

func TestDetachAFolder(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	blog := m.cloneOf(starter, "blog")
	store := m.cloneOf(starter, "store")
	blog.remember("Use pnpm")
	wantText(t, "the only folder", m.try("", "projects", "detach", blog.project).stderr, "only folder")
	store.wantToKnow("Use pnpm")
	m.wantToAskFirst("projects", "detach", store.project)
	store.remember("Prices are in cents")
	store.wantToKnow("Use pnpm", "Prices are in cents")
	blog.wantToKnow("Use pnpm")
	if blog.projectHere().Key == store.projectHere().Key {
		t.Error("both have one key")
	}
	wantNone(t, "status", store.run("status"), "same git remote")

	m.remember("Stock is counted at night")
	inner := m.in(filepath.Join(m.project, "side-job"))
	inner.run("projects", "detach", ".", "--empty", "--yes")
	inner.remember("Invoices go out monthly")
	inner.wantToKnow("Invoices go out monthly")
	m.wantToKnow("Stock is counted at night")
}
