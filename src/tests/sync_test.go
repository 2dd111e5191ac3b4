//go:build unix

package tests

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"carryover/src/bench/sample"
	"carryover/src/internal/memory"
	"carryover/src/internal/sync"
	"carryover/src/internal/sync/batch"
	"carryover/src/internal/sync/synctest"
)

// syncing is a machine with a clone of one repository, in a folder of the given name.
func syncing(t *testing.T, url, folder string, env ...string) *machine {
	t.Helper()
	m := ruleMachine(t, append([]string{"CARRYOVER_SYNC_URL=" + url}, env...)...)
	m = m.in(filepath.Join(m.root, folder))
	m.git("init")
	m.git("remote", "add", "origin", "git@example.com:team/shop.git")
	return m
}

func twoMachines(t *testing.T) (laptop, desktop *machine, folder string) {
	t.Helper()
	t.Parallel()
	folder = filepath.Join(t.TempDir(), "Dropbox", "my memory")
	return syncing(t, folder, "shop"), syncing(t, folder, "checkout"), folder
}

func syncAll(machines ...*machine) {
	for _, m := range machines {
		m.t.Helper()
		m.run("sync")
	}
}

// everything is the project's memories and the personal ones, with their sightings and in a fixed order.
func (m *machine) everything() string {
	m.t.Helper()
	lines := slices.Collect(strings.Lines(m.run("export") + m.run("export", "--global")))
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.Contains(line, `"tombstones":`) })
	slices.Sort(lines)
	return strings.Join(lines, "")
}

func wantSameMemory(t *testing.T, a, b *machine) {
	t.Helper()
	if a.everything() != b.everything() {
		t.Errorf("one machine has\n%s\nand the other\n%s", a.everything(), b.everything())
	}
}

// wantSyncFails runs a sync that must fail, name its cause, and keep that for status.
func (m *machine) wantSyncFails(cause ...string) {
	m.t.Helper()
	o := m.try("", "sync")
	if o.code != 1 {
		m.t.Errorf("sync exited with %d: %s", o.code, o.stdout)
	}
	wantEach(m.t, "the error", o.stderr, cause...)
	wantEach(m.t, "status", m.run("status"), cause...)
}

func batchesOf(folder string, kind batch.Kind) []string {
	return slices.DeleteFunc(synctest.Files(folder), func(path string) bool { return !strings.Contains(path, "v2-"+string(kind)) })
}

func draftWish() fields { return standingWish("Open pull requests as drafts", "Open a draft PR") }

func TestSyncCarriesMemoryBetweenClonesOfOneRepository(t *testing.T) {
	laptop, desktop, folder := twoMachines(t)
	for _, id := range []string{"s1", "s2", "s3"} {
		laptop.session(id).prompt("Tidy the "+id+" cart. Open a draft PR.").bash("go test ./...", "ok  \tshop\t0.1s").reply("Done.").stop()
		laptop.settle()
		laptop.answerWith(nil, draftWish())
	}
	old := laptop.remember("Deploys go out on Tuesdays.")
	rule := laptop.remember("--supersedes", old, "Deploys go out on Thursdays.")
	laptop.run("pin", rule)
	laptop.run("guard", rule, "--command", "make deploy")
	laptop.run("edit", laptop.remember("The cart is in Redis."), "The cart is in Valkey.")
	laptop.run("done", laptop.remember("--kind", "todo", "Rename the basket."))
	laptop.remember("--global", "Answer in British English.")

	wantEach(t, "a dry run", laptop.run("sync", "--dry-run"), "personal: would send 1,")
	if len(synctest.Files(folder)) > 0 {
		t.Errorf("a dry run wrote %q", synctest.Files(folder))
	}
	sent := jsonOf[sync.Result](laptop, "sync").Sent
	theirs := synctest.Files(folder)
	planned := jsonOf[sync.Result](desktop, "sync", "--dry-run")
	wantTexts(t, desktop.list())
	received := jsonOf[sync.Result](desktop, "sync")
	if sent < 10 || planned.Received != sent || received.Counts != (sync.Counts{Received: sent}) {
		t.Errorf("%d were sent, %+v planned and %+v done", sent, planned.Counts, received.Counts)
	}
	wantSameMemory(t, laptop, desktop)
	preference := desktop.list("--kind", "preference")
	if len(preference) != 1 || preference[0].Sessions != 3 || len(desktop.state().Guards) > 0 {
		t.Errorf("the preferences are %+v, and the guards %+v", preference, desktop.state().Guards)
	}
	wantEach(t, "the pack", desktop.pack("s4"), "Thursdays", "British English", "go test ./...")
	desktop.awaitWorkers()

	desktop.run("unpin", rule)
	status := desktop.state().Sync
	if status.Waiting != 1 || len(status.Machines) != 1 || status.LastSync.IsZero() {
		t.Errorf("status says %+v", status)
	}
	wantEach(t, "status", desktop.run("status"), "last synced", "1 change waiting")
	syncAll(desktop, laptop)
	wantSameMemory(t, laptop, desktop)
	for _, path := range theirs {
		_, err := os.Stat(path)
		must(t, err)
	}
	wantNone(t, "the folder", synctest.Text(folder), "SQLite format", "make deploy")
}

func TestSyncCountsOnceWhatBothMachinesRead(t *testing.T) {
	laptop, desktop, _ := twoMachines(t)
	var transcripts []string
	for _, id := range []string{"s1", "s2", "s3"} {
		transcripts = append(transcripts, laptop.session(id).prompt("Fix cart "+id).bash("go test ./...", "ok  \tshop\t0.1s").reply("Done.").save())
	}
	laptop.run("import", "--project", laptop.project, transcripts[0], transcripts[1])
	desktop.run("import", "--project", desktop.project, transcripts[1], transcripts[2])
	syncAll(laptop, desktop, laptop)
	desktop.run("import", "--project", desktop.project, transcripts[0])
	syncAll(desktop, laptop)
	wantSameMemory(t, laptop, desktop)
	commands := laptop.list("--kind", "command")
	if len(commands) != 1 || commands[0].Count != 3 || len(laptop.list("--kind", "episode")) != 3 {
		t.Errorf("three sessions gave\n%s", laptop.everything())
	}
}

func TestSyncKeepsBothOfTwoEdits(t *testing.T) {
	laptop, desktop, folder := twoMachines(t)
	id := laptop.remember("Deploys go out on Tuesdays.")
	syncAll(laptop, desktop)
	laptop.run("edit", id, "Deploys go out on Mondays.")
	desktop.run("edit", id, "Deploys go out on Fridays.")
	syncAll(laptop, desktop, laptop)
	wantSameMemory(t, laptop, desktop)
	for _, m := range []*machine{laptop, desktop} {
		wantEach(t, "the review", m.run("review", "--json"), "Mondays", "Fridays")
	}
	laptop.run("forget", id)
	syncAll(laptop)
	wantNone(t, "the folder", synctest.Text(folder), "Deploys")
}

func TestAForgetReachesEveryMachineAndTheRemote(t *testing.T) {
	laptop, desktop, folder := twoMachines(t)
	offline := syncing(t, folder, "shop")
	const words = "the staging host is called zanzibar"
	laptop.session("s1").prompt("Fix the deploy script; " + words + ".").edit("deploy.sh").reply("Fixed, and " + words + ".").stop()
	id := laptop.remember(words)
	laptop.remember("Deploys go out on Tuesdays.")
	syncAll(laptop, desktop, offline)
	original := batchesOf(folder, batch.Memories)[0]
	content := fileText(t, original)
	putFile(t, strings.Replace(original, ".gz", " (conflicted copy).gz", 1), content)
	offline.run("pin", id)

	// The machine that wrote it takes no part.
	desktop.run("forget", id)
	syncAll(desktop)
	wantNone(t, "the folder", synctest.Text(folder), "zanzibar")
	wantEach(t, "the folder", synctest.Text(folder), "Tuesdays")

	// A machine returns after a long time, and its carrier brings the old file back.
	putFile(t, original, content)
	syncAll(offline, desktop, laptop, offline, desktop)
	wantNone(t, "the folder", synctest.Text(folder), "zanzibar")
	for _, m := range []*machine{laptop, desktop, offline} {
		wantSameMemory(t, laptop, m)
		wantEach(t, "the memory", m.everything(), "Tuesdays", "[forgotten]")
		files := slices.DeleteFunc(m.onDisk("zanzibar"), func(path string) bool { return strings.HasSuffix(path, ".jsonl") })
		if len(files) > 0 {
			t.Errorf("it is still in %q", files)
		}
	}
}

func TestEveryWayOfRemovingTravels(t *testing.T) {
	laptop, desktop, folder := twoMachines(t)
	laptop.session("s1").prompt("Fix the quokka cart").bash("go test ./...", "ok  \tshop\t0.1s").reply("Done.").stop()
	moved := laptop.remember("Answer in British English.")
	laptop.remember("Deploys go out on Tuesdays.")
	syncAll(laptop, desktop)
	desktop.run("personal", moved)
	desktop.run("forget", "--session", "s1", "--yes")
	syncAll(desktop, laptop)
	wantSameMemory(t, laptop, desktop)
	wantTexts(t, laptop.list(), "Deploys go out on Tuesdays.", "Answer in British English.")
	wantNone(t, "the folder", synctest.Text(folder), "quokka")

	backup := laptop.exportFile("backup.jsonl")
	laptop.run("forget", "--all", "--yes")
	syncAll(laptop, desktop)
	wantTexts(t, desktop.list(), "Answer in British English.")
	wantNone(t, "the folder", synctest.Text(folder), "Tuesdays")

	laptop.run("import", "--force", backup)
	syncAll(laptop, desktop)
	wantTexts(t, desktop.list(), "Deploys go out on Tuesdays.", "Answer in British English.")
}

func TestWhatIsTrueOfOneMachineStaysThere(t *testing.T) {
	laptop, desktop, _ := twoMachines(t)
	file := filepath.Join(laptop.project, "cart.go")
	putFile(t, file, "package shop")
	id := laptop.remember("--file", "cart.go", "The cart rounds down.")
	must(t, os.Remove(file))
	laptop.run("status")
	syncAll(laptop, desktop)
	desktop.run("pin", id)
	syncAll(desktop, laptop)
	here, there := laptop.list("--status", "stale"), desktop.list("--status", "active")
	if len(here) != 1 || !here[0].Pinned || len(there) != 1 {
		t.Errorf("stale where the file has gone: %+v; active elsewhere: %+v", here, there)
	}
}

func TestSettingsKeepAProjectAtHome(t *testing.T) {
	t.Parallel()
	for name, keepHome := range map[string]func(m *machine){
		"exclude":        func(m *machine) { m.settings("exclude: [shop]") },
		"excluded file":  func(m *machine) { m.settings("exclude: [billing/]") },
		"mode off":       func(m *machine) { m.settings("projects:\n  shop:\n    mode: off") },
		"sync false":     func(m *machine) { m.settings("projects:\n  shop:\n    sync: false") },
		"the repository": func(m *machine) { putFile(t, filepath.Join(m.project, ".carryover/config.yaml"), "sync: false") },
	} {
		folder := t.TempDir()
		m := syncing(t, folder, "shop")
		m.remember("--file", "billing/tax.go", "Tax is rounded up.")
		m.remember("--global", "Answer in British English.")
		keepHome(m)
		syncAll(m, m.in(m.home))
		wantNone(t, "with "+name+", the folder", synctest.Text(folder), "Tax")
		wantEach(t, "with "+name+", the folder", synctest.Text(folder), "British")
		m.settings("")
		must(t, os.RemoveAll(filepath.Join(m.project, ".carryover")))
		syncAll(m)
		wantEach(t, "without "+name+", the folder", synctest.Text(folder), "Tax")
	}
}

func TestOnlyTheUserCanSayWhereToSync(t *testing.T) {
	m := parallelMachine(t)
	folder := t.TempDir()
	putFile(t, filepath.Join(m.project, ".carryover/config.yaml"), "sync:\n  url: "+folder)
	m.remember("Deploys go out on Tuesdays.")
	wantEach(t, "the error", m.try("", "sync").stderr, "config set sync.url")
	m.run("config", "set", "sync.url", "memory")
	m.wantSyncFails("full path")

	m.run("config", "set", "sync", "false")
	m.run("config", "set", "sync.url", "~/Sync")
	m.run("config", "set", "sync.key", "a mistyped key")
	wantEach(t, "config", m.run("config"), "sync: false", "sync.url: ~/Sync", "sync.key: [redacted]")
	if len(synctest.Files(folder)) > 0 {
		t.Errorf("the repository's folder has %q", synctest.Files(folder))
	}
}

func TestSessionsSyncByThemselves(t *testing.T) {
	laptop, container, _ := twoMachines(t)
	s := laptop.session("earlier").prompt("Remember: never push to the release branch.").reply("Noted.")
	s.save()
	s.hook("session-end", nil)
	laptop.awaitWorkers()

	// With the worker held up, the hook is seen not to wait for it.
	lane := container.holdLane("slow")
	wantEach(t, "the start", container.hook("session-start", fields{"source": "startup"}).message, "your other machines")
	wantTexts(t, container.list())
	must(t, lane.Close())
	container.settle()
	first := container.hook("user-prompt-submit", fields{"prompt": "Make the footer green"})
	wantEach(t, "the first prompt", first.message+first.context, "from your other machines", "never push to the release branch")
	wantNone(t, "the next", container.hook("user-prompt-submit", fields{"prompt": "Make the header blue"}).message, "machines")
}

func TestWithAKeyTheRemoteHoldsOnlyCiphertext(t *testing.T) {
	laptop, desktop, folder := twoMachines(t)
	laptop.remember("Deploys go out on Tuesdays.")
	syncAll(laptop)
	key := laptop.run("sync", "--new-key")
	laptop = laptop.with("CARRYOVER_SYNC_KEY=" + key)
	laptop.wantSyncFails("is not encrypted", "--encrypt")
	laptop.remember("The cart is in Redis.")
	laptop.run("sync", "--encrypt")

	desktop.remember("Tax is rounded up.")
	desktop.wantSyncFails("is encrypted: set sync.key")
	desktop.with("CARRYOVER_SYNC_KEY=" + desktop.run("sync", "--new-key")).wantSyncFails("another key")
	desktop.with("CARRYOVER_SYNC_KEY=" + key[:40]).wantSyncFails("not one whole age key")
	putFile(t, filepath.Join(desktop.root, "key.txt"), "\uFEFF# my key\r\n"+strings.TrimSpace(key)+"\r\n")
	desktop = desktop.with("CARRYOVER_SYNC_KEY=" + filepath.Join(desktop.root, "key.txt"))
	syncAll(desktop, laptop)
	wantSameMemory(t, laptop, desktop)
	wantTexts(t, desktop.list(), "Tax is rounded up.", "The cart is in Redis.", "Deploys go out on Tuesdays.")
	wantNone(t, "status", desktop.run("status"), "sync failed")
	for _, path := range synctest.Files(folder) {
		if !strings.HasPrefix(fileText(t, path), "age-encryption.org/v1\n") {
			t.Errorf("%s is not encrypted", path)
		}
	}
	laptop.hook("session-start", nil)
	if len(laptop.onDisk(key[20:50])) > 0 {
		t.Errorf("the key is in %q", laptop.onDisk(key[20:50]))
	}
}

func TestFilesThatCannotBeReadAreNamed(t *testing.T) {
	laptop, desktop, folder := twoMachines(t)
	laptop.remember("Deploys go out on Tuesdays.")
	desktop.remember("Tax is rounded up.")
	syncAll(laptop)
	path := batchesOf(folder, batch.Memories)[0]
	content := fileText(t, path)

	putFile(t, path, content[:len(content)/2])
	wantEach(t, "sync", desktop.run("sync"), path+" has not arrived in full")
	putFile(t, path, content[:30]+"damage"+content[36:])
	desktop.wantSyncFails(filepath.Base(path), "damaged", "Delete it")
	must(t, os.Remove(path))
	syncAll(laptop, desktop)
	wantSameMemory(t, laptop, desktop)

	newer := filepath.Join(filepath.Dir(path), "v3-something-new")
	putFile(t, newer, "")
	desktop.wantSyncFails("v3-something-new", "update carryover")
	must(t, os.RemoveAll(folder))
	desktop.wantSyncFails("has gone: mount it")
	wantTexts(t, desktop.list(), "Tax is rounded up.", "Deploys go out on Tuesdays.")
}

func TestWhatArrivesIsCheckedLikeAnImport(t *testing.T) {
	laptop, desktop, folder := twoMachines(t)
	laptop.remember("Deploys go out on Tuesdays.")
	syncAll(laptop)
	token := "ghp_" + strings.Repeat("a1B2", 9)
	line := func(id string, kind memory.Kind, text string) []byte {
		return []byte(`{"id":"` + id + `","version":{"changes":1},"memory":{"id":"` + id + `","kind":"` + string(kind) +
			`","status":"active","source":"user","verified":true,"created_at":"2026-03-14T12:00:00Z","text":"` + text + `"}}`)
	}
	name, content, err := batch.Pack(1, batch.Memories, "other", batch.Key{}, [][]byte{
		line("one", memory.Fact, "The bot signs in with "+token),
		line("two", memory.Command, "make clean"),
		line("three", memory.Fact, strings.Repeat("long ", memory.MaxText)),
		line("four", "riddle", "A kind of the future."),
		[]byte("not JSON"),
	})
	must(t, err)
	putFile(t, filepath.Join(filepath.Dir(batchesOf(folder, batch.Memories)[0]), name), string(content))
	wantEach(t, "the error", desktop.try("", "sync").stderr, "line 3 of", "longer than", "line 4 of", "newer carryover", "line 5 of")
	if len(desktop.list()) != 3 || desktop.list("--kind", "command")[0].Verified || len(desktop.onDisk(token)) > 0 {
		t.Errorf("it has\n%s", desktop.everything())
	}
	wantNone(t, "the folder", synctest.Text(folder), token)
}

func TestADismissalAndItsUndoingTravel(t *testing.T) {
	laptop, desktop, _ := twoMachines(t)
	id := laptop.remember("--kind", "constraint", "Never deploy on Fridays.")
	syncAll(laptop, desktop)
	desktop.run("dismiss", id)
	syncAll(desktop, laptop)
	wantTexts(t, laptop.list("--status", "dismissed"), "Never deploy on Fridays.")
	laptop.run("dismiss", "--undo", id)
	syncAll(laptop, desktop)
	wantTexts(t, desktop.list("--status", "active"), "Never deploy on Fridays.")
}

func TestOccasionsOnSeveralMachinesMakeOnePreference(t *testing.T) {
	laptop, desktop, _ := twoMachines(t)
	for i, m := range []*machine{laptop, desktop, laptop, desktop} {
		syncAll(m)
		id := fmt.Sprint("s", i)
		m.session(id).prompt("Tidy the " + id + " cart. Open a draft PR.").reply("Done.").taught(draftWish())
		m.settle()
		syncAll(m)
	}
	syncAll(laptop, desktop)
	wantSameMemory(t, laptop, desktop)
	preferences := laptop.list("--kind", "preference", "--status", "active")
	if len(preferences) != 1 || preferences[0].Sessions != 4 {
		t.Errorf("four sessions gave\n%s", laptop.everything())
	}
}

// The moments of the kills vary with the machine's speed, and the outcome must not.
func TestAKilledSyncLosesNothing(t *testing.T) {
	laptop, desktop, _ := twoMachines(t)
	var export strings.Builder
	for _, m := range sample.New(1).Memories(1200, time.Now()) {
		if m.Kind != memory.Command { // two that are alike would be joined
			must(t, json.NewEncoder(&export).Encode(m))
		}
	}
	putFile(t, filepath.Join(laptop.root, "export.jsonl"), export.String())
	laptop.run("import", filepath.Join(laptop.root, "export.jsonl"))
	before := laptop.everything()
	for _, m := range []*machine{laptop, desktop} {
		for wait := 5 * time.Millisecond; ; wait += wait / 4 {
			cmd := m.command("sync")
			must(t, cmd.Start())
			kill := time.AfterFunc(wait, func() { _ = cmd.Process.Kill() })
			err := cmd.Wait()
			if kill.Stop() || err == nil {
				must(t, err)
				break
			}
		}
	}
	syncAll(laptop)
	if laptop.everything() != before || desktop.everything() != before {
		t.Errorf("of %d bytes of memories, the machines have %d and %d", len(before), len(laptop.everything()), len(desktop.everything()))
	}
}

func TestAMemoryWithTwoIDsShowsWhatEitherRetired(t *testing.T) {
	laptop, desktop, _ := twoMachines(t)
	const decision = "Queue orders in Postgres"
	first := laptop.remember("--supersedes", laptop.remember("--kind", "decision", "Queue orders in Redis"), decision)
	second := desktop.remember("--supersedes", desktop.remember("--kind", "decision", "Queue orders in Kafka"), decision)
	syncAll(laptop, desktop)
	for _, id := range []string{first, second} {
		wantEach(t, "show", desktop.run("show", id), "in Redis", "in Kafka")
	}
}
