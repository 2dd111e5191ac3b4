//go:build unix

package tests

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"carryover/src/internal/worker/queue"
)

// upkeep has the worker do what it does after every session.
func (m *machine) upkeep() {
	m.t.Helper()
	m.remember("This asks for upkeep")
	m.settle()
}

func TestLogsRotate(t *testing.T) {
	m := ruleMachine(t)
	for range 12 {
		putFile(t, m.data("logs", "carryover.log"), strings.Repeat("an old line....\n", 1<<16))
		m.checked("stop", m.try("not a payload", "hook", "stop"))
	}
	if files := m.homeFiles("carryover*.log"); len(files) != 4 {
		t.Errorf("the logs are %q", files)
	}
	wantText(t, "the log", m.run("logs"), "hook ignored")
}

func TestOldInjectionsFoldIntoTotals(t *testing.T) {
	m := backedUp(t)
	for i := range 5 {
		m.hook("session-start", fields{"source": "startup", "session_id": fmt.Sprint("s", i)})
	}
	before := m.state()
	askSQL(t, before.Database.Path, fmt.Sprintf("UPDATE ledger SET at = %d", time.Now().AddDate(0, 0, -31).UnixNano()))
	m.upkeep()
	if rows, cost := askSQL(t, before.Database.Path, "SELECT count(*) FROM ledger"), m.state().Cost; rows != "1" || cost != before.Cost || cost.Injections != 5 {
		t.Errorf("the ledger has %s rows that cost %+v; before, %+v", rows, cost, before.Cost)
	}
}

func TestUpkeepRemovesWhatIsLeftOver(t *testing.T) {
	m := backedUp(t)
	m.heard("s1")
	m.settle()
	db := m.state().Database
	must(t, os.Remove(m.session("s1").path)) // as the client does after a month
	old := []string{
		m.data("projects.json81726"), m.data("queue", "quick", "learn-a.job81726"), m.data("queue", "slow", "upkeep-a.running81726"),
		m.data("trouble", "a.json81726"), m.data("vaults", "a", "graph.db.new"), m.data("vaults", "a", "briefing.tsv81726"), m.data("sessions", "old"),
		db.Path + ".new", db.Path + ".new-journal", db.Backup + ".before-v1.new",
	}
	kept := []string{db.Path + ".damaged-20250101-000000.000", m.data("my notes", "data.json5"), m.data("trouble", "being-written.json81726")}
	for _, path := range slices.Concat(old, kept) {
		if putFile(t, path, "left"); path != kept[2] {
			backdate(t, path, 31*24*time.Hour)
		}
	}
	m.upkeep()
	for _, path := range slices.Concat(old, kept) {
		if _, err := os.Stat(path); (err == nil) != slices.Contains(kept, path) {
			t.Errorf("%s: %v", path, err)
		}
	}
	if state := m.state(); state.Transcripts != 0 || state.Queue != 0 || len(m.homeFiles("*.job"))+len(m.homeFiles("*.running")) > 0 {
		t.Errorf("%d cursors and %d jobs are left", state.Transcripts, state.Queue)
	}
}

func TestJobThatKeepsFailingIsDropped(t *testing.T) {
	m := ruleMachine(t)
	must(t, queue.Enqueue(m.inProcess(), queue.Job{Lane: queue.Quick, Kind: "from-the-future", Dir: m.project}))
	for range 12 {
		wantText(t, "compress", m.try("", "compress").stderr, "unknown kind of job")
	}
	wantText(t, "compress", m.try("", "compress").stderr, "given up after 12 attempts")
	if n := m.state().Queue; n != 0 {
		t.Errorf("%d jobs are left", n)
	}
}

func TestEpisodesAreKeptUnlessRetentionIsSet(t *testing.T) {
	m := ruleMachine(t)
	old := m.session("old")
	old.at = time.Now().AddDate(-3, 0, 0)
	old.prompt("Fix the rounding in the invoice").bash("go test ./cart", goPasses).reply("It now rounds half to even.").stop()
	m.session("new").prompt("Fix the currency of the refund").reply("It now follows the order.").stop()
	m.upkeep()
	m.wantKept("episode", "invoice", "refund")

	m.settings("retention:\n  episode_days: 30\n")
	m.upkeep()
	m.run("import", old.path)
	if episodes := m.list("--kind", "episode"); len(episodes) != 1 {
		t.Errorf("the episodes are %q", textsOf(episodes))
	}
	m.wantKept("episode", "refund")
	m.wantKept("command", "go test ./cart")
}
