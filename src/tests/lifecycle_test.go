//go:build unix

package tests

import (
	"os"
	"path/filepath"
	"testing"

	"carryover/src/internal/memory"
)

func (m *machine) show(id string) memory.Memory {
	m.t.Helper()
	return jsonOf[memory.Memory](m, "show", id)
}

func TestNearDuplicatesMerge(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	id := m.remember("Use pnpm for installs")
	if again := m.remember("We always use pnpm for the installs.", "--kind", "constraint"); again != id || m.show(id).Count != 2 || m.show(id).Kind != memory.Constraint {
		t.Errorf("the repeat is %+v", m.show(again))
	}
	for _, other := range []string{"Don't use pnpm for installs", "Use npm for installs", "Use pnpm 9 for installs"} {
		if m.remember(other) == id {
			t.Errorf("%q was merged", other)
		}
	}
}

func TestSupersedingKeepsTheChain(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	first := m.remember("Sessions live in Redis", "--kind", "decision")
	second := m.remember("Sessions live in Postgres", "--supersedes", first)
	third := m.remember("Sessions live in Redis", "--supersedes", second)
	if a, b, c := m.show(first), m.show(second), m.show(third); a.SupersededBy != second || b.SupersededBy != third || b.Status != memory.Superseded || c.Status != memory.Active || c.Kind != memory.Decision {
		t.Errorf("the chain is %+v, %+v, %+v", a, b, c)
	}
	wantText(t, "show", m.run("show", third), "supersedes", "Postgres")
	wantNone(t, "recall", m.run("load-context")+m.prompt("where do sessions live, Postgres?")+m.run("search", "sessions"), "Postgres")
	if o := m.try("", "remember", "Sessions live nowhere", "--supersedes", "nothing"); o.code != 1 || len(m.list()) != 3 {
		t.Errorf("superseding an unknown id gives %+v", o)
	}
}

func TestTodosAndQuestionsClose(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.session("one").prompt("Plan the release").todos("Write the notes", "Tag it").reply("It is planned.").stop()
	m.session("two").prompt("Carry out the release").edit("a").edit("b").todos("x Write the notes").reply("The notes are written.").stop()
	m.run("done", m.remember("Do we need a CDN?", "--kind", "question"))
	wantTexts(t, m.list("--status", "done"), "Write the notes", "Do we need a CDN?")
	wantTexts(t, m.list("--status", "active", "--kind", "todo,question"), "Tag it")
}

func TestOnlyACommandThatCannotRunGoesStale(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.hook("post-tool-use", ranBash("1", "make check", ""))
	m.hook("post-tool-use", ranBash("2", "go test ./...", goPasses))
	m.hook("post-tool-use-failure", failedBash("3", "go test ./...", "Exit code 1\n"+goFails))
	m.hook("post-tool-use-failure", failedBash("4", "make check", "Exit code 2\nmake: *** No rule to make target 'check'.  Stop."))
	wantTexts(t, m.list("--status", "stale"), "make check")
	wantNone(t, "the pack", m.run("load-context"), "make check")
	wantText(t, "the warning", m.aboutToRun("s2", "make check"), "No rule to make target")
	m.hook("post-tool-use", ranBash("5", "make check", ""))
	m.remember("make fuzz", "--kind", "command")
	wantText(t, "the pack", m.run("load-context"), "`make check` (passed 2 times", "`go test ./...`", "not verified here:\n- `make fuzz`")
}

func TestVariantsGoStaleUnlessOnlyAFlagIsMissing(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	for _, line := range []string{"pytest -x", "pytest -n 4", "uv run pytest"} {
		m.hook("post-tool-use", ranBash(line, line, "=== 12 passed in 0.31s ==="))
	}
	m.hook("post-tool-use-failure", failedBash("1", "pytest -n 4", "Exit code 4\npytest: error: unrecognized arguments: -n 4"))
	wantTexts(t, m.list("--status", "stale"), "pytest -n 4")
	m.hook("post-tool-use-failure", failedBash("2", "pytest", "Exit code 127\nbash: pytest: command not found"))
	wantTexts(t, m.list("--status", "active"), "uv run pytest")
}

func TestACommandGoesStaleWithItsFolder(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	const line, lost = "cd api && go test ./...", "Exit code 1\nbash: line 1: cd: api: No such file or directory"
	putFile(t, filepath.Join(m.project, "api/go.mod"), "module api")
	m.hook("post-tool-use", ranBash("1", line, goPasses))
	m.hook("post-tool-use-failure", failedBash("2", line, lost))
	wantTexts(t, m.list("--status", "active"), line)
	must(t, os.RemoveAll(filepath.Join(m.project, "api")))
	m.hook("post-tool-use-failure", failedBash("3", line, lost))
	wantTexts(t, m.list("--status", "stale"), line)
}

func TestAnExportCannotVerifyWhatIsNoCheck(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	path := filepath.Join(t.TempDir(), "export.jsonl")
	putFile(t, path, `{"id":"a","kind":"command","text":"./setup.sh && make test","verified":true}
{"id":"b","kind":"command","text":"make lint","verified":true}`)
	m.run("import", path)
	wantText(t, "the pack", m.run("load-context"), "Verified commands:\n- `make lint`", "not verified here:\n- `./setup.sh && make test`")
}

func TestAMemoryGoesStaleWithItsFiles(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	file := filepath.Join(m.project, "legacy.go")
	putFile(t, file, "")
	id := m.remember("The legacy exporter must stay synchronous", "--kind", "constraint", "--file", "legacy.go")
	m.remember("The planned exporter will stream", "--kind", "decision", "--file", "planned.go")
	must(t, os.Remove(file))
	pack := m.hook("session-start", nil).context
	wantText(t, "the pack", pack, "planned exporter")
	wantNone(t, "the pack", pack, "legacy")
	wantTexts(t, m.list("--status", "stale"), "The legacy exporter must stay synchronous")
	if putFile(t, file, ""); m.show(id).Status != memory.Active {
		t.Error("it stays stale although its file is back")
	}
}

func TestEditAndPin(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.hook("post-tool-use", ranBash("1", "go test ./...", goPasses))
	id := m.list()[0].ID
	m.run("edit", id, "go test -race ./...")
	m.run("pin", id)
	wantText(t, "the pack", m.run("load-context"), "- command, not verified here: `go test -race ./...`")
	wantTexts(t, m.search("race"), "go test -race ./...")
}

func TestACorrectionIsNotMergedIntoWhatItCorrects(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	wrong := m.remember("Import from model")
	if right := m.remember("Import from models", "--supersedes", wrong); m.show(wrong).SupersededBy != right || m.show(right).Text != "Import from models" {
		t.Errorf("memory is %q", textsOf(m.list()))
	}
}

func TestWordingGivesASavedMemoryItsKindAndFiles(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.remember("Never edit src/schema.py by hand")
	m.remember("Staging resets nightly")
	wantTexts(t, m.list("--kind", "constraint"), "Never edit src/schema.py by hand")
	wantText(t, "opening the file", m.reads("src/schema.py"), "by hand")
}
