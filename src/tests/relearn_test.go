//go:build unix

package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"carryover/src/internal/memory"
)

// misread learns a session as older rules might have: from a transcript that differs from the one left on disk.
func (s *session) misread(replacements ...string) *session {
	s.m.t.Helper()
	s.save()
	older := strings.NewReplacer(replacements...).Replace(s.text())
	putFile(s.m.t, s.path, older)
	s.m.run("import", "--project", s.m.project, s.path)
	putFile(s.m.t, s.path, s.text()+strings.Repeat("\n", max(0, len(older)-len(s.text()))))
	return s
}

func (m *machine) idOf(text string) string {
	m.t.Helper()
	for _, found := range m.list() {
		if strings.HasPrefix(found.Text, text) {
			return found.ID
		}
	}
	m.t.Fatalf("no memory starts with %q: %q", text, textsOf(m.list()))
	return ""
}

func TestRelearnReplacesWhatOlderRulesMade(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	s := m.session("s1").prompt("Fix the cart").bash("ls one", goPasses).bash("go vet ./...", "").bash("go test ./...", goPasses)
	s.reply("It rounds half up.").misread("ls one", "go test ./junk", "go vet ./...", "ls two", "rounds half up", "is being looked at")
	episode := m.idOf("Fix the cart")
	command := m.idOf("go test ./...")
	before := m.run("export")

	wantText(t, "a dry run", m.run("relearn", "--dry-run"), "go test ./junk", "go vet", "would add 1, change 2, remove 1")
	if m.run("export") != before {
		t.Error("the dry run changed memory")
	}
	wantText(t, "relearn", m.run("relearn"), "added 1, changed 2, removed 1")
	wantNone(t, "memory", m.run("export"), "junk", "looked at")
	wantText(t, "the episode, by its old id", m.show(episode).Text, "rounds half up")
	wantText(t, "a second run", m.run("relearn"), "added 0, changed 0, removed 0")

	s.prompt("thanks").reply("Glad to help.").stop()
	if got := m.show(command); got.Count != 1 || len(m.list()) != 4 {
		t.Errorf("as the session goes on, the count is %d and memory is %q", got.Count, textsOf(m.list()))
	}
}

func TestRelearnKeepsWhatItCannotMakeAgain(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	s := m.session("s1").prompt("Fix the cart. remember: the zanzibar contract is worth 40k")
	for _, name := range []string{"pinned", "edited", "shared", "twice"} {
		s.bash("ls ./"+name, goPasses)
	}
	s.bash("go test ./forgotten", goPasses).todos("Cover refunds").reply("It is fixed.").misread("ls ./", "go test ./")
	gone := m.session("s2").prompt("Tidy the orders").bash("go test ./twice", goPasses).reply("They are tidy.").misread()
	must(t, os.Remove(gone.path))
	m.session("s3").prompt("Feed the quokka").reply("It is fed.").misread()
	m.run("pin", m.idOf("go test ./pinned"))
	m.run("edit", m.idOf("go test ./edited"), "go test ./edited -short")
	m.run("share", m.idOf("go test ./shared"))
	m.run("done", m.idOf("Cover refunds"))
	m.run("forget", m.idOf("go test ./forgotten"), m.list("--kind", "fact")[0].ID)
	m.run("forget", "--session", "s3")
	m.remember("Prices are in cents")
	ids := func() string {
		var all []string
		for _, found := range m.list() {
			all = append(all, fmt.Sprintln(found.ID, found.Status, found.Pinned, found.Text))
		}
		return strings.Join(all, "")
	}
	before := ids()

	m.run("relearn")
	if after := ids(); after != before {
		t.Errorf("memory was\n%s\nand is\n%s", before, after)
	}
	if files := append(m.onDisk("zanzibar"), m.onDisk("quokka")...); files != nil {
		t.Errorf("what was forgotten is back in %q", files)
	}
	if twice := m.show(m.idOf("go test ./twice")); twice.Count != 1 {
		t.Errorf("a command with one sighting left has the count %d", twice.Count)
	}
}

func TestNewRulesRelearnOnceInTheBackground(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.session("s1").prompt("Fix the cart").bash("ls one", goPasses).reply("It is fixed.").misread("ls one", "go test ./junk")
	start := func() string {
		m.hook("session-start", fields{"session_id": "s2"})
		m.settle()
		return m.run("list")
	}
	wantText(t, "under the same rules", start(), "junk")
	askSQL(t, m.state().Database.Path, fmt.Sprintf("UPDATE facts SET value = %d WHERE name = 'rules'", memory.RulesVersion-1))
	wantNone(t, "after an upgrade", start(), "junk")
	m.session("s3").prompt("Fix the tax").bash("ls one", goPasses).reply("It is fixed.").misread("ls one", "go test ./junk")
	wantText(t, "at the next start", start(), "junk")
}

// The data folder is laid out as the first release left it.
func TestAVersion1FolderOpensWithItsBackupRegistryAndJobs(t *testing.T) {
	t.Parallel()
	for _, lost := range []bool{false, true} {
		m := ruleMachine(t)
		files := m.state().Database
		id := m.projectHere().ID
		registry := fmt.Sprintf(`[{"id":%q,"name":"shop","clones":[{"dir":%q}]}]`, id, m.project)
		for _, dir := range []string{m.data(), filepath.Dir(files.Backup)} {
			putFile(t, filepath.Join(dir, "projects.json"), registry)
		}
		putFile(t, files.Backup, fileText(t, formatFile(1, "db")))
		if !lost {
			putFile(t, files.Path, fileText(t, formatFile(1, "db")))
		}
		transcript := m.session("late").prompt("Tidy the orders").reply("They are tidy.").save()
		const job = `{"lane":"quick","kind":%q,"key":"k","dir":%q,"project":%q,"queued":"2026-03-14T09:30:00Z",%s}`
		for kind, rest := range map[string]string{
			"end":   fmt.Sprintf(`"transcript":%q`, transcript),
			"typed": `"detail":[{"Text":"Refunds take five days","Kind":"fact","Source":"user","Session":"late"}]`,
		} {
			putFile(t, m.data("queue/quick", kind+"-0123456789.job"), fmt.Sprintf(job, kind, m.project, id, rest))
		}

		wantSameFields(t, fileText(t, formatFile(1, "jsonl")), m.run("export", "--project", "shop"))
		m.hook("session-start", nil)
		m.settle()
		wantText(t, "after the queued jobs", m.run("list", "--limit", "0"), "Tidy the orders", "Refunds take five days", "Fix the rounding")
		state, schema := m.state(), len(migrations(t))
		if state.Database.Schema != schema || len(state.Problems) > 0 || askSQL(t, files.Backup, "PRAGMA user_version") != fmt.Sprint(schema) {
			t.Errorf("the status is %+v", state)
		}
		m.wantSound()
	}
}
