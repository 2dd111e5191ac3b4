//go:build unix

package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type listedProject struct {
	ID, Name, Dir, Key string
	Folders            []string
}

func (m *machine) projectHere() listedProject {
	m.t.Helper()
	return jsonOf[struct{ Project listedProject }](m, "status").Project
}

// cloneOf makes a repository whose origin has the given address.
func (m *machine) cloneOf(address, dir string) *machine {
	r := m.repository(dir)
	r.git("remote", "add", "origin", address)
	return r
}

func (m *machine) wantToKnow(texts ...string) {
	m.t.Helper()
	got := strings.Join(textsOf(m.list()), "\n")
	wantText(m.t, "the memory of "+m.project, got, texts...)
	if n := len(m.list()); n != len(texts) {
		m.t.Errorf("%s knows %q; want %q", m.project, got, texts)
	}
}

const starter = "https://git.example.com/templates/starter.git"

func TestClonesOfATemplatePartWhenTheyGetTheirOwnRemotes(t *testing.T) {
	t.Parallel()
	for name, adopt := range map[string]func(r *machine, address string){
		"set-url": func(r *machine, address string) { r.git("remote", "set-url", "origin", address) },
		"upstream": func(r *machine, address string) {
			r.git("remote", "rename", "origin", "upstream")
			r.git("remote", "add", "origin", address)
		},
		"a new history": func(r *machine, address string) {
			must(t, os.RemoveAll(filepath.Join(r.project, ".git")))
			r.git("init", "-q")
			r.git("remote", "add", "origin", address)
		},
	} {
		m := newMachine(t)
		blog := m.cloneOf(starter, "blog")
		store := m.cloneOf(starter, "store")
		blog.remember("Use pnpm")
		store.wantToKnow("Use pnpm")
		adopt(blog, "git@git.example.com:ana/blog.git")
		adopt(store, "git@git.example.com:ana/store.git")

		wantText(t, name, blog.hook("session-start", nil).context, "Use pnpm")
		blog.remember("Posts are Markdown")
		store.remember("Prices are in cents")
		blog.wantToKnow("Use pnpm", "Posts are Markdown")
		store.wantToKnow("Use pnpm", "Prices are in cents")
		m.cloneOf(starter, "later/blog").wantToKnow()
		m.cloneOf("https://git.example.com/ana/blog", "blog-again").wantToKnow("Use pnpm", "Posts are Markdown")
	}
}

func TestTheNextCloneOfATemplateStartsEmpty(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	first := m.cloneOf(starter, "one/app")
	first.remember("Posts are Markdown")
	first.git("remote", "set-url", "origin", "git@git.example.com:ana/blog.git")
	second := m.cloneOf(starter, "two/app")
	second.remember("Prices are in cents")
	second.wantToKnow("Prices are in cents")
	first.wantToKnow("Posts are Markdown")
}

func TestAForkOrAMoveKeepsClonesTogether(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	one := m.cloneOf("git@old.example.com:acme/api.git", "one")
	two := m.cloneOf("git@old.example.com:acme/api.git", "two")
	one.remember("Pages go by cursor")
	two.wantToKnow("Pages go by cursor")
	one.git("remote", "set-url", "origin", "git@new.example.com:ana/api.git")
	one.remember("Errors are JSON")
	two.wantToKnow("Pages go by cursor", "Errors are JSON")
}

func TestOneRepositoryHasManyAddresses(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	putFile(t, filepath.Join(m.home, ".gitconfig"), "[include]\n\tpath = ~/.gitconfig.local\n")
	putFile(t, filepath.Join(m.home, ".gitconfig.local"), "[url \"git@git.example.com:acme/\"]\n\tinsteadOf = acme:\n")
	putFile(t, filepath.Join(m.home, ".ssh/config"), "Host work\n  HostName git.example.com\n")
	first := m.cloneOf("https://git.example.com/acme/api.git", "first")
	first.remember("Pages go by cursor")
	mirrored := m.cloneOf("https://git.example.com/acme/api", "mirrored")
	mirrored.git("remote", "set-url", "--add", "origin", "git@backup.example.com:mirrors/acme-api.git")
	for _, other := range []*machine{mirrored, m.cloneOf("acme:api", "short"), m.cloneOf("git@work:acme/api.git", "alias")} {
		other.wantToKnow("Pages go by cursor")
		if other.projectHere().Key != first.projectHere().Key {
			t.Errorf("%s has another key", other.project)
		}
	}
}

func TestPlainFoldersUnderAHomeThatIsARepository(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	dotfiles := m.repository("home")
	dotfiles.remember("The shell is fish")
	thesis := m.in(filepath.Join(m.home, "thesis"))
	thesis.remember("Cite in APA style")
	thesis.wantToKnow("Cite in APA style")
	m.in(filepath.Join(m.home, "taxes")).wantToKnow()
	dotfiles.wantToKnow("The shell is fish")
}

func TestMemoryOutlivesANewGitFolder(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	r := m.repository("api")
	r.remember("Pages go by cursor")
	must(t, os.RemoveAll(filepath.Join(r.project, ".git")))
	r.git("init", "-q")
	r.wantToKnow("Pages go by cursor")
}

func TestMemoryOutlivesTheRegistryAndItsBackup(t *testing.T) {
	t.Parallel()
	for _, lost := range []string{"projects.json", "project*.json"} {
		m := newMachine(t)
		r := m.repository("api")
		r.remember("Pages go by cursor")
		r.git("remote", "add", "origin", "git@git.example.com:acme/api.git")
		r.wantToKnow("Pages go by cursor")
		m.with("CARRYOVER_PROJECT_NAME=platform").remember("Services talk over gRPC")
		m.settle()
		for _, file := range m.homeFiles(lost) {
			must(t, os.Remove(file))
		}
		wantText(t, "the projects", m.run("projects"), "api", "platform")
		r.wantToKnow("Pages go by cursor")
		wantText(t, "a named project", m.run("list", "--project", "platform"), "gRPC")
	}
}

func TestOutsideGitASubfolderIsAPartOfItsProject(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.settings("exclude: [interviews]")
	documents := m.in(filepath.Join(m.home, "Documents"))
	documents.remember("Scans are PDFs")
	thesis := m.in(filepath.Join(documents.project, "thesis"))
	earlier := m.in(filepath.Join(thesis.project, "ch0"))
	earlier.remember("The preface comes last")
	thesis.remember("Cite in APA style")

	chapter := m.in(filepath.Join(thesis.project, "ch1"))
	wantText(t, "the briefing", chapter.hook("session-start", nil).context, "Cite in APA style")
	putFile(t, filepath.Join(chapter.project, "intro.tex"), "")
	chapter.remember("The introduction is final", "--file", "intro.tex")
	wantTexts(t, thesis.list("--file", "ch1/intro.tex"), "The introduction is final")
	thesis.wantToKnow("Cite in APA style", "The introduction is final")
	wantText(t, "a folder with a memory of its own", earlier.run("load-context"), "The preface comes last", "Cite in APA style")
	wantText(t, "an excluded folder", m.in(filepath.Join(thesis.project, "interviews")).try("", "remember", "Ana said no").stderr, "exclude")
}

func TestASubmoduleIsToldWhatItsRepositoryKnows(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	app := m.repository("app")
	putFile(t, filepath.Join(app.project, "release.sh"), "")
	id := app.remember("Never release on a Friday", "--file", "release.sh")
	app.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", m.repository("library").project, "vendor/library")
	library := m.in(filepath.Join(app.project, "vendor/library"))
	wantText(t, "the first briefing", library.hook("session-start", nil).context, "Never release on a Friday")
	library.remember("The library has no dependencies")
	wantText(t, "a search", library.run("search", "friday"), "Never release")
	wantText(t, "forget", library.try("", "forget", id).stderr, "surrounding project")
	library.wantToKnow("The library has no dependencies")
	wantTexts(t, app.list("--status", "active"), "Never release on a Friday")
	wantNone(t, "a repository that is no submodule", m.repository("app/tools").run("load-context"), "Friday")

	m.settings("projects:\n  app:\n    mode: off\n")
	wantNone(t, "the briefing", library.run("load-context"), "Friday")
}

func TestAProjectHasOneKeyOnEveryMachine(t *testing.T) {
	t.Parallel()
	laptop := newMachine(t).repository("secret-client")
	laptop.remember("Pages go by cursor")
	desktop := newMachine(t)
	desktop.git("clone", "-q", laptop.project, ".")
	if a, b := laptop.projectHere().Key, desktop.projectHere().Key; a != b {
		t.Errorf("a repository and its clone have the keys %s and %s", a, b)
	}

	laptop.git("remote", "add", "origin", "https://dev.azure.com/acme/Web/_git/secret-client")
	desktop.git("remote", "set-url", "origin", "git@ssh.dev.azure.com:v3/acme/Web/secret-client")
	desktop.remember("Errors are JSON")
	key := jsonOf[[]listedProject](laptop, "projects")[0].Key
	if key == "" || key != desktop.projectHere().Key || strings.Contains(key, "secret") || key == laptop.repository("other").projectHere().Key {
		t.Errorf("the keys are %q and %q", key, desktop.projectHere().Key)
	}
}
