//go:build unix

package tests

import (
	"os"
	"path/filepath"
	"strings"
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
	wantText(t, "the pack", m.run("load-context"), "Pinned:\n- command, not verified here: `go test -race ./...`")
	wantTexts(t, m.search("race"), "go test -race ./...")
}

// Row 17.
func TestForgetLeavesNoTrace(t *testing.T) {
	t.Parallel()
	for kind, canary := range map[string]string{"constraint": "zanzibar", "episode": "quokka", "todo": "marzipan"} {
		m := newMachine(t)
		s := m.session("s1").prompt("Tidy the cart. remember: never mention zanzibar to clients").reply("It is tidy.").
			prompt("Feed the quokka. Don't wake the quokka.").todos("Order marzipan today").reply("The quokka is fed.")
		s.stop()
		m.hook("user-prompt-submit", fields{"session_id": "s2", "prompt": "tell me of " + canary})
		s.hook("session-end", nil)
		m.settle()
		id := m.search(canary, "--kind", kind)[0].ID
		if o := m.try("", "forget", id, "unknown"); o.code != 1 || m.onDisk(canary) == nil {
			t.Fatalf("forgetting with an unknown id gives %+v", o)
		}
		export := filepath.Join(m.root, "before.jsonl")
		putFile(t, export, m.run("export", "--project", m.project))
		m.run("forget", id)
		if files := m.onDisk(canary); files != nil {
			t.Errorf("after forgetting the %s it is in %q:\n%s", kind, files, m.run("export"))
		}
		s.path += ".copy.jsonl"
		m.run("import", s.save())
		wantText(t, "importing an old export", m.run("import", export), "1 forgotten earlier")
		must(t, os.RemoveAll(m.data()))
		if got := m.run("export"); strings.Contains(got, canary) || !strings.Contains(got, "It is tidy.") {
			t.Errorf("after forgetting the %s, importing again and a restore, memory is:\n%s", kind, got)
		}
	}
}

func TestForgetASessionOrEverything(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.remember("Keep commits small", "--global")
	s := m.fullSession()
	s.stop()
	m.session("s2").prompt("Tidy the cart").reply("It is tidy.").stop()
	m.run("forget", "--session", "s1")
	s.prompt("More on the orders").reply("They are sorted.").stop()
	if files := m.onDisk("orders"); files != nil || len(m.list()) != 3 {
		t.Errorf("the session is in %q, and memory is %q", files, textsOf(m.list()))
	}
	for _, reply := range []string{"", "n\n"} {
		if o := m.try(reply, "forget", "--all"); o.code != 1 || len(m.list()) != 3 {
			t.Errorf("forget --all answered %q gives %+v", reply, o)
		}
	}
	m.try("yes\n", "forget", "--all")
	wantTexts(t, m.list(), "Keep commits small")
	if files := m.onDisk("tidy"); files != nil {
		t.Errorf("a forgotten turn is in %q", files)
	}
	for _, args := range [][]string{{"forget"}, {"forget", "x", "--all"}, {"list", "--nope"}, {"list", "--limit", "-1"}} {
		if o := m.try("", args...); o.code != 2 {
			t.Errorf("%q exits with %d, want 2", args, o.code)
		}
	}
}
