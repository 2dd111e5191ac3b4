//go:build unix

package tests

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func (m *machine) repository(dir string) *machine {
	r := m.in(filepath.Join(m.root, dir))
	r.git("init", "-q")
	r.git("commit", "-q", "--allow-empty", "-m", "First")
	return r
}

func TestAProjectIsItsRepository(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	api := m.repository("acme/api")
	api.remember("Acme pages by cursor")
	api.git("worktree", "add", "-q", "../api-hotfix")
	api.git("clone", "-q", ".", "../../cloned")
	must(t, os.Symlink(api.project, filepath.Join(m.root, "link")))
	for _, dir := range []string{"acme/api/deep/inside", "acme/api-hotfix", "cloned", "link"} {
		wantTexts(t, m.in(filepath.Join(m.root, dir)).list(), "Acme pages by cursor")
	}

	namesake := m.repository("globex/api")
	wantTexts(t, namesake.list())
	namesake.remember("Globex pages by offset")
	wantText(t, "an ambiguous name", m.try("", "list", "--project", "api").stderr, "2 projects are called", "globex/api")

	must(t, os.Rename(namesake.project, filepath.Join(m.root, "renamed")))
	wantTexts(t, m.repository("globex/api").list())
	wantTexts(t, m.in(filepath.Join(m.root, "renamed")).list(), "Globex pages by offset")
}

func TestARepositoryClonedAgainKeepsItsMemory(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	old := m.repository("old")
	old.git("remote", "add", "origin", "https://ana:remotecanary@git.example.com/Acme/shop.git")
	old.remember("Stock is counted at night")
	must(t, os.RemoveAll(old.project))
	fresh := m.repository("fresh")
	fresh.git("remote", "add", "origin", "git@git.example.com:acme/shop")
	wantTexts(t, fresh.list(), "Stock is counted at night")
	other := m.repository("old")
	other.git("remote", "add", "origin", "git@git.example.com:acme/blog")
	wantTexts(t, other.list())
	if files := m.onDisk("remotecanary"); files != nil {
		t.Errorf("the remote's password is in %q", files)
	}
}

func TestASessionStaysInTheProjectWhereItStarted(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	elsewhere := m.repository("elsewhere")
	s := m.session("s1")
	s.hook("session-start", nil)
	s.prompt("Compare with the other repository").reply("They are alike.").save()
	s.hook("stop", fields{"cwd": elsewhere.project})
	wantTexts(t, m.list("--kind", "episode"), "Compare with the other repository\n→ They are alike.")
	wantTexts(t, elsewhere.list())
	// Claude's own shell, after a cd, is not told where the session began.
	if below := m.in(filepath.Join(m.project, "sub")); len(below.with("CLAUDECODE=1").list()) == 0 || len(below.list()) == 0 {
		t.Error("a subfolder outside git should be a part of the project")
	}
}

func TestWhereMemoryIsKept(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	config := filepath.Join(m.root, awkwardName+" ?#%20")
	moved := m.with("CLAUDE_CONFIG_DIR=" + config).in(filepath.Join(m.root, awkwardName))
	moved.session("s1").prompt("remember: the café opens at nine").reply("Noted.").stop()
	moved.remember("I like short answers", "--global")
	moved.settle()
	wantTexts(t, moved.list(), "the café opens at nine", "I like short answers")
	wantText(t, "status", moved.run("status"), filepath.Join(config, "plugins/data/carryover-carryover"))
	for _, dir := range []string{filepath.Join(config, "plugins/data/carryover-carryover"), filepath.Join(m.home, ".local/state/carryover")} {
		must(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
			if err == nil && info.Mode().Perm()&0o077 != 0 {
				t.Errorf("%s has mode %v", path, info.Mode())
			}
			return err
		}))
	}
	if entries, _ := os.ReadDir(moved.project); len(entries) > 0 {
		t.Errorf("the project's folder was written to: %v", entries)
	}
}

func TestAProjectCanBeNamed(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.with("CARRYOVER_PROJECT_NAME=platform").remember("Services talk over gRPC")
	wantTexts(t, m.list())
	wantTexts(t, m.in(filepath.Join(m.root, "other")).with("CLAUDE_MEM_PROJECT_NAME=platform").list(), "Services talk over gRPC")
	wantText(t, "a search by name", m.run("--project", "Platform", "search", "grpc"), "Services talk")
}

func TestTheFirstSessionLearnsEarlierOnes(t *testing.T) {
	t.Parallel()
	for setting, want := range map[string]int{"CARRYOVER_MODE=auto": 1, "CARRYOVER_AUTO_IMPORT_HISTORY=false": 0, "CARRYOVER_MODE=manual": 0, "CARRYOVER_EXCLUDE=shop": 0} {
		m := newMachine(t)
		for _, dir := range []string{m.project, m.project + "-two"} {
			s := m.in(dir).session(filepath.Base(dir)).prompt("Speed up " + filepath.Base(dir)).reply("It is quicker.")
			s.path = filepath.Join(m.home, ".claude/projects", strings.NewReplacer("/", "-", "_", "-", ".", "-").Replace(dir), s.id+".jsonl")
			s.save()
		}
		m.with(setting).hook("session-start", nil)
		m.awaitWorkers()
		m.settle()
		if got := m.list("--kind", "episode"); len(got) != want {
			t.Errorf("with %s the first session learned %q", setting, textsOf(got))
		}
		if want == 0 {
			wantText(t, "a dry run", m.run("import", "--dry-run"), "shop: would read 1 transcript", "shop-two: would read")
			wantTexts(t, m.list())
			wantText(t, "a bare import", m.run("import"), "shop: read 1 transcript", "shop-two: read 1 transcript")
		}
	}
}
