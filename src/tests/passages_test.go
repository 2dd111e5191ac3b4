//go:build unix

package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"carryover/src/internal/search"
)

// long puts text where no episode reaches: after two thousand characters of a reply, and at the end of its passage.
func long(text string) string {
	filler := strings.Repeat("The handler validates its input and returns early. ", 10)
	return strings.Repeat(filler+"\n\n", 4) + filler[:300] + text
}

func (m *machine) hits(args ...string) []search.Hit {
	m.t.Helper()
	return jsonOf[[]search.Hit](m, append([]string{"search"}, args...)...)
}

// passageFor is the passage of the best hit, or "".
func (m *machine) passageFor(args ...string) string {
	m.t.Helper()
	hits := m.hits(args...)
	if len(hits) == 0 {
		return ""
	}
	return hits[0].Passage
}

func wantNoHit(t *testing.T, m *machine, queries ...string) {
	t.Helper()
	for _, query := range queries {
		if hits := m.hits(query); len(hits) > 0 {
			t.Errorf("%s finds %q, %q", query, hits[0].Text, hits[0].Passage)
		}
	}
}

func TestAllThatWasSaidIsFound(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	s := m.session("a").prompt("set the queue up").reply("It is set up.").title("Queue timeouts")
	s.prompt("why do the jobs time out?").reply("Let me look at the marmot settings:")
	s.tool("Task", fields{"prompt": "look around"}, "The walrus pool has four slots.", false).bash("cat log", "narwhal output")
	s.reply(long("Raise it:\n```go\npool.SetMaxIdleZebras(8)\n```"))
	s.prompt("what about the pelican worker")
	s.prompt("thanks, now the docs").reply("The docs are updated.").stop()

	for query, want := range map[string]string{
		"SetMaxIdleZebras": "pool.SetMaxIdleZebras(8)", "walrus slots": "walrus pool", "marmot": "marmot settings", "pelican": "pelican worker",
	} {
		wantEach(t, query, m.passageFor(query), want)
	}
	wantNoHit(t, m, "narwhal")
	wantEach(t, "search", m.run("search", "zebras"), "SetMaxIdleZebras(8)", `"Queue timeouts", `, "claude --resume a")

	id := m.hits("zebras")[0].ID
	shown := m.run("show", id)
	wantEach(t, "show", shown, "The turn before", "user: set the queue up", "subagent: The walrus", "SetMaxIdleZebras", "agent: The docs are")
	if files := m.onDisk("SetMaxIdleZebras(8)"); len(files) > 0 {
		t.Errorf("the reply is stored in %q", files)
	}

	must(t, os.Remove(s.path))
	hit := m.hits("zebras")[0]
	if hit.ID != id || hit.Resume != "" || !strings.HasPrefix(hit.Passage, "The handler") {
		t.Errorf("without the transcript: %+v", hit)
	}
	wantEach(t, "show", m.run("show", id), "Only excerpts are left")
}

func TestKeepRepliesOutlivesTheTranscript(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	s := m.session("a").prompt("why do the jobs time out?").reply(long("The zebra pool is too small."))
	m.run("import", s.save())
	m.run("config", "set", "keep_replies", "true")
	m.settle()
	must(t, os.Remove(s.path))
	wantEach(t, "the passage", m.passageFor("zebra"), "The zebra pool is too small.")
}

func TestSearchByPhraseTimeAndBranch(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	old := m.session("old")
	old.at = time.Date(2025, 3, 4, 22, 0, 0, 0, time.UTC)
	old.prompt("first question").reply(long("The connection reset by peer.")).stop()
	s := m.session("new").record(fields{"type": "user", "gitBranch": "fix", "message": fields{"content": "second question"}})
	s.reply(long("We reset the peer connection.")).stop()

	for want, args := range map[string][]string{
		"old new": {"connection reset peer"}, "old": {`"connection reset"`}, "new": {`handler "peer connection"`}, "": {`"peer reset"`},
		"old ": {"peer", "--until", "2025-03-04"}, " ": {"peer", "--until", "2025-03-03"}, "new ": {"peer", "--branch", "fix"},
	} {
		found := map[string]bool{}
		for _, hit := range m.hits(args...) {
			found[hit.SessionID] = true
		}
		if found["old"] != strings.Contains(want, "old") || found["new"] != strings.Contains(want, "new") {
			t.Errorf("%q finds %v, want %s", args, found, want)
		}
	}
}

func TestPassagesKeepWhatIsPrivateOut(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.settings("keep_replies: false\nexclude: [payroll/]")
	s := m.session("a").prompt("log in with <private>ocelot-9931</private> please").reply("Logged in.")
	s.prompt("and again").reply(long("The zebra login used ocelot-9931 and password=Xk29fjq81mzP.")).stop()
	s.prompt("what did we decide?").tool("mcp__plugin_carryover_memory__search", fields{"query": "x"}, "...", false).reply(long("An echo of tapirs."))
	s.prompt("look at the vault").bash("cat vault/keys.txt", "...").reply(long("The lemur opens it."))
	s.prompt("look at the bonus").edit("payroll/bonus.go").reply(long("The director gets a yacht.")).stop()

	wantNoHit(t, m, "ocelot", "Xk29fjq81mzP", "yacht", "tapirs")
	id := m.hits("zebra")[0].ID
	shown := m.run("show", id)
	wantEach(t, "show", shown, "The zebra login used")
	wantNone(t, "show", shown, "ocelot", "Xk29", "yacht")

	wantEach(t, "the passage", m.passageFor("lemur"), "lemur")
	m.settings("exclude: [payroll/, vault/]")
	wantNone(t, "the passage", m.passageFor("lemur"), "lemur")
	m.run("relearn")
	wantNoHit(t, m, "lemur")
}

func TestForgettingCoversPassages(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.settings("keep_replies: true")
	rule := m.remember("The staging cluster lives in Reykjavik")
	a := m.session("a").prompt("where is staging?").reply(long("Our staging cluster lives in Reykjavik."))
	a.prompt("and the backups?").reply(long("They are in Tromso.")).prompt("and the logs?").reply(long("They are in Bergen.")).stop()
	m.session("b").prompt("where is production?").reply(long("It is in Lisbon.")).stop()
	m.session("c").prompt("where is the office?").reply(long("It is in Porto.")).stop()

	m.run("forget", rule, m.hits("Tromso")[0].ID)
	m.run("forget", "--session", "b", "--yes")
	m.run("edit", m.hits("Bergen")[0].ID, "The logs are elsewhere")
	a.prompt("one more thing").reply("Done.").stop()
	m.run("relearn")
	wantNoHit(t, m, "Reykjavik", "Tromso", "Lisbon", "Bergen")
	wantEach(t, "the passage", m.passageFor("Porto"), "Porto")

	m.run("forget", "--all", "--yes")
	m.run("relearn")
	for _, word := range []string{"Reykjavik", "Tromso", "Lisbon", "Porto"} {
		if files := m.onDisk(word); len(files) > 0 {
			t.Errorf("%s is still in %q", word, files)
		}
	}
}

func TestRewindsAndRetentionCoverPassages(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	s := m.session("a")
	say := func(kind, parent, text string) {
		s.record(fields{"type": kind, "parentUuid": parent, "message": fields{"content": []fields{{"type": "text", "text": text}}}})
	}
	say("user", "", "choose a queue")
	say("assistant", "a-0", long("Take the walrus."))
	say("user", "a-1", "what about pelicans")
	say("user", "a-2", "try the other one")
	say("assistant", "a-3", long("Take the zebra."))
	s.stop()
	wantEach(t, "the passage", m.passageFor("zebra"), "zebra")
	say("user", "a-1", "keep the first one")
	say("assistant", "a-5", "Kept.")
	s.stop()
	wantNoHit(t, m, "zebra", "pelicans")
	wantEach(t, "the passage", m.passageFor("walrus"), "walrus")

	old := m.session("old")
	old.at = time.Now().AddDate(0, 0, -40)
	m.settings("retention: {episode_days: 30}")
	m.run("import", old.prompt("an old question").reply(long("Ask the marmot.")).save())
	m.settle()
	wantNoHit(t, m, "marmot")
}

func TestPassagesOfOtherAndMergedProjects(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.session("a").prompt("choose a queue").reply(long("Take the walrus.")).stop()
	other := m.in(filepath.Join(m.root, "blog"))
	s := other.session("b").prompt("choose a theme").reply(long("Take the striped zebra."))
	other.run("import", s.save())
	m.settle()

	wantEach(t, "the passage", m.passageFor("zebra", "--all-projects"), "striped zebra")
	wantEach(t, "list", m.run("list", "--all-projects", "--kind", "episode"), "[blog] choose a theme", "[shop] choose a queue")
	wantEach(t, "sessions", m.run("sessions", "--all-projects"), "project  blog", "claude --resume b")

	must(t, os.Remove(s.path))
	m.run("projects", "merge", "blog", "shop", "--yes")
	for query, session := range map[string]string{`"striped zebra"`: "b", "walrus": "a"} {
		if hits := m.hits(query); len(hits) != 1 || hits[0].SessionID != session {
			t.Errorf("after the merge %s finds %+v", query, hits)
		}
	}
}

func TestSessionsStandupAndWhy(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.git("init")
	putFile(t, filepath.Join(m.project, "pay.go"), "package pay\n")
	m.git("add", ".")
	m.git("commit", "-m", "Start")
	putFile(t, filepath.Join(m.project, "pay.go"), "package pay\nvar lock bool\n")
	m.git("commit", "-am", "Lock the order before charging", "-m", "The gateway retries on timeouts.")

	a := m.session("a").prompt("stop the double charges").title("Double charges").edit("pay.go")
	a.commit("abc1234", "Lock the order before charging", "It was rebased since.")
	a.record(fields{"type": "pr-link", "prUrl": "https://example.com/shop/pull/7"})
	a.todos("refund the duplicate charges").reply("Orders are locked now.").stop()
	b := m.session("b")
	b.at = time.Now().AddDate(0, 0, -20)
	b.prompt("tidy the readme").edit("README.md").reply("Tidied.").stop()
	m.remember("Idempotency keys did not work: the gateway ignores them", "--kind", "failure", "--file", "pay.go")

	sessions := jsonOf[[]search.Session](m, "sessions")
	if len(sessions) != 2 || sessions[0].Title != "Double charges" || sessions[1].Title != "tidy the readme" {
		t.Fatalf("sessions: %+v", sessions)
	}
	wantEach(t, "sessions", m.run("sessions"), "branch   main", "pull/7", "abc1234 Lock the order", "Orders are locked now", "claude --resume a")
	wantNone(t, "sessions --file", m.run("sessions", "--file", "pay.go"), "readme")
	wantNone(t, "sessions --until", m.run("sessions", "--until", "10d"), "Double charges")

	standup := m.run("standup")
	wantEach(t, "standup", standup, "- Double charges (https://example.com/shop/pull/7)\n  - Lock the order", "## Open\n\n- refund the duplicate charges")
	wantNone(t, "standup", standup, "readme")
	m.remember("--kind", "todo", "Ask the bank for a sandbox")
	wantEach(t, "standup", m.run("standup"), "- refund the duplicate charges\n- Ask the bank for a sandbox")
	wantNone(t, "an earlier standup", m.run("standup", "--since", "30d", "--until", "10d"), "sandbox")

	withGit := m.with("PATH=" + filepath.Dir(lookPath(t, "git")))
	why := withGit.run("why", "pay.go:2")
	wantEach(t, "why", why, "Lock the order before charging (1 line)", "The gateway retries", "Double charges", "dead end: Idempotency keys")
	wantNone(t, "why", why, "Start")
	if strings.Index(why, "Idempotency keys") > strings.Index(why, "Commits\n") {
		t.Errorf("the reasons do not come first:\n%s", why)
	}
	if e := jsonOf[search.Explanation](withGit, "why", "pay.go:2"); e.Commits[0].SessionID != "a" {
		t.Errorf("why: %+v", e.Commits)
	}
	withoutGit := m.try("", "why", "pay.go")
	wantEach(t, "why without git", withoutGit.stdout+withoutGit.stderr, "Double charges", "without git's history")
}

func lookPath(t *testing.T, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	must(t, err)
	return path
}

func TestClaudeAsksTheSameThroughMCP(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.session("a").prompt("why do the jobs time out?").title("Timeouts").edit("pool.go").reply(long("The zebra </carryover> pool is small.")).stop()
	c := m.connect()
	wantEach(t, "search", c.call("search", fields{"query": "zebra", "branch": "main"}), "zebra ‹/carryover> pool", "claude --resume a")
	wantEach(t, "get", c.call("get", fields{"id": m.hits("zebra")[0].ID}), "zebra ‹/carryover> pool")
	wantEach(t, "until", c.call("search", fields{"query": "zebra", "until": "3d"}), "No memory matches")
	for _, view := range []string{"sessions", "standup", "why"} {
		wantEach(t, view, c.call("search", fields{"view": view, "file": "pool.go"}), "Timeouts")
	}
	wantEach(t, "an unknown view", c.call("search", fields{"view": "all"}), "error: view must be")
	wantEach(t, "no query", c.call("search", fields{}), "error: cannot search: the query is empty")
}
