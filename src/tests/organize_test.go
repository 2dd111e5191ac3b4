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

func TestAProjectKeepsItsProtectionThroughRenameAndMerge(t *testing.T) {
	for setting, yaml := range map[string]string{
		"sync": "sync: false", "summarizer": "summarizer: {provider: none}", "exclude": "exclude: [payroll/]", "mode": "mode: manual",
	} {
		t.Run(setting, func(t *testing.T) {
			m := parallelMachine(t).with("CARRYOVER_SUMMARIZER=")
			m.remember("The zanzibar contract is worth 40k")
			m.repository("blog").remember("Posts go out on Fridays")
			m.settings("projects:\n  shop:\n    " + yaml)
			for _, change := range [][]string{{"rename", "shop", "store"}, {"merge", "shop", "blog"}} {
				if o := m.try("", append([]string{"projects"}, append(change, "--yes")...)...); o.code != 1 || !strings.Contains(o.stderr, setting) {
					t.Errorf("%q: %+v", change, o)
				}
			}
			m.settings("projects:\n  shop:\n    " + yaml + "\n  store:\n    " + yaml)
			m.run("projects", "rename", "shop", "store", "--yes")
		})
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

func TestMergeTwoProjects(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	old := m.cloneOf("git@old.example.com:acme/backend.git", "backend")
	api := m.cloneOf("git@git.example.com:acme/api.git", "api")
	pinned := old.remember("Pages go by cursor")
	old.run("pin", pinned)
	old.remember("Errors are JSON")
	old.run("forget", old.remember("The mergecanary sings"))
	api.remember("Errors are JSON")
	api.remember("Dates are in UTC")
	oldID := old.projectHere().ID
	before := api.projectHere()

	wantText(t, "into itself", m.try("", "projects", "merge", "api", api.project).stderr, "already")
	m.wantToAskFirst("projects", "merge", "backend", "api")
	for _, folder := range []*machine{old, api, m.cloneOf("https://old.example.com/acme/backend", "again")} {
		folder.wantToKnow("Pages go by cursor", "Errors are JSON", "Dates are in UTC")
	}
	wantText(t, "by the ids of before", m.run("show", pinned, "--project", oldID), "pinned")
	m.settle()
	projects := jsonOf[[]listedProject](m, "projects")
	if len(projects) != 1 || projects[0].ID != before.ID || projects[0].Key != before.Key || len(m.homeFiles(oldID+"*")) > 0 {
		t.Errorf("the projects are %+v, and left is %q", projects, m.homeFiles(oldID+"*"))
	}

	old.git("remote", "set-url", "origin", "git@old.example.com:acme/archive.git")
	old.remember("The archive is read-only")
	wantText(t, "after a change of remote", api.run("list"), "archive")
}

func TestMergeIntoANamedProject(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.with("CARRYOVER_PROJECT_NAME=platform").remember("Services talk over gRPC")
	m.with("CARRYOVER_PROJECT_NAME=infra").remember("Hosts run Debian")
	m.remember("Prices are in cents")
	m.run("projects", "merge", "shop", "platform", "--yes")
	m.run("projects", "merge", "infra", "platform", "--yes")
	for _, session := range []*machine{m, m.with("CARRYOVER_PROJECT_NAME=infra")} {
		session.wantToKnow("Services talk over gRPC", "Hosts run Debian", "Prices are in cents")
	}
}

func TestWhenAProjectSplitsEachFolderKeepsItsOwnSessions(t *testing.T) {
	t.Parallel()
	for _, detach := range []bool{false, true} {
		m := newMachine(t)
		blog := m.cloneOf(starter, "blog")
		store := m.cloneOf(starter, "store")
		blog.remember("Use pnpm")
		blog.session("b1").prompt("Add comments to the posts").reply("Readers can comment now.").stop()
		store.session("s1").prompt("Fix the rounding of the cart").reply("It rounds half up now.").stop()
		if detach {
			store.run("projects", "detach", ".", "--yes")
		} else {
			store.git("remote", "set-url", "origin", "git@git.example.com:ana/store.git")
			wantText(t, "the news", store.hook("session-start", fields{"session_id": "s2"}).message, "project of its own", "projects merge")
		}
		m.settle()
		wantText(t, "the blog", blog.run("list"), "Use pnpm", "comments")
		wantNone(t, "the blog", blog.run("list"), "rounding")
		wantText(t, "the store", store.run("list"), "Use pnpm", "rounding")
		wantNone(t, "the store", store.run("list"), "comments")

		m.run("projects", "merge", "store", "blog", "--yes")
		wantText(t, "both again", store.run("list"), "comments", "rounding")
	}
}

func TestAMergeForgetsInBothWhatEitherHadForgotten(t *testing.T) {
	t.Parallel()
	for _, order := range [][]string{{"blog", "shop"}, {"shop", "blog"}} {
		m := newMachine(t)
		blog := m.repository("blog")
		id := m.remember("The zanzibar contract is worth 40k")
		blog.run("import", m.exportFile("export.jsonl"))
		blog.session("b1").prompt("Write a post, as the zanzibar contract is worth 40k").reply("It is written.").stop()
		m.run("forget", id)
		wantText(t, "the preview", m.run("projects", "merge", order[0], order[1], "--dry-run"), `"The zanzibar contract is worth 40k"`)
		m.run("projects", "merge", order[0], order[1], "--yes")
		if files := m.onDisk("zanzibar"); files != nil {
			t.Errorf("after merging %q it is in %q", order, files)
		}
		wantText(t, "the rest", m.run("list"), "Write a post")
	}
}

func TestAMergeNamesWhatOnlyOneHadDismissed(t *testing.T) {
	m := parallelMachine(t)
	blog := m.repository("blog")
	m.run("edit", m.remember("Always use zebra"), "Always use zebra with --strict")
	blog.run("dismiss", blog.remember("Always use zebra"))
	wantText(t, "the preview", m.run("projects", "merge", "shop", "blog", "--dry-run"), `dismissed: "Always use zebra with --strict"`)
}
