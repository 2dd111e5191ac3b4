//go:build unix

package tests

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"carryover/src/internal/model/modeltest"
	"carryover/src/internal/vault/graph"
)

func TestBuildEnrichesThroughOllama(t *testing.T) {
	t.Parallel()
	m, server := newMachine(t), modeltest.Ollama(t)
	withVault(m)
	server.Answer(func(modeltest.Call) modeltest.Reply {
		return modeltest.Reply{Text: `{"concepts": ["Invoices", "Oracle"], "relations": []}`}
	})
	m.settings("ollama:\n  url: " + server.URL + "\n")
	if m.run("graph", "build"); len(server.Calls()) > 0 {
		t.Error("a plain build asked the model")
	}
	for _, want := range []string{"Enriched 2 notes with 1 concept", "Enriched 0 notes"} {
		if got := m.run("graph", "build", "--enrich"); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if e := jsonOf[graph.Explanation](m, "graph", "explain", "invoices"); len(e.Edges) != 1 || !e.Edges[0].Inferred {
		t.Errorf("%+v", e)
	}
}

func TestBuildsAndQueriesAtOnceAllSeeAWholeGraph(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	withVault(m)
	var all sync.WaitGroup
	for i := range 12 {
		args, want := []string{"graph", "build", "--force"}, "3 notes (3 added"
		if i%3 > 0 {
			args, want = []string{"graph", "path", "Retries", "Postgres"}, "2 hops"
		}
		all.Go(func() {
			if out, err := m.command(args...).CombinedOutput(); err != nil || !strings.Contains(string(out), want) {
				t.Errorf("%q: %v: %s", args, err, out)
			}
		})
	}
	all.Wait()
}

func TestEnrichingWithAHostedModelCountsTowardsTheCap(t *testing.T) {
	t.Parallel()
	server := modeltest.OpenAI(t)
	server.Answer(func(modeltest.Call) modeltest.Reply {
		return modeltest.Reply{Text: `{"concepts": [], "relations": []}`}
	})
	m := newMachine(t, "CARRYOVER_SUMMARIZER=openai", "CARRYOVER_SUMMARIZER_URL="+server.URL, "CARRYOVER_SUMMARIZER_MODEL=mock", "CARRYOVER_SUMMARIZER_DAILY_CALLS=1")
	m.withVault()
	for range 2 {
		wantText(t, "the warning", m.try("", "graph", "build", "--enrich").stderr, "1 note to go")
	}
	wantCalls(t, server, 1)
	wantText(t, "status", m.run("status"), "today: 1 call")
}

func TestExcludedNotesAreNotIndexedRecalledOrSent(t *testing.T) {
	t.Parallel()
	const note = "---\nsummary: The walrus bonus is paid in March.\ntags: [scope/global, convention/pay]\n---\nWalrus."
	for _, pattern := range []string{"secret/", "~/Documents/SecondBrain/secret", "~/elsewhere"} {
		m, server := newMachine(t), modeltest.Ollama(t)
		server.Answer(func(modeltest.Call) modeltest.Reply {
			return modeltest.Reply{Text: `{"concepts": [], "relations": []}`}
		})
		m = m.with("CARRYOVER_OLLAMA_URL=" + server.URL)
		folder := filepath.Join(m.withVault(), "secret")
		putFile(t, filepath.Join(m.home, "elsewhere/Bonus.md"), note)
		must(t, os.Symlink(filepath.Join(m.home, "elsewhere"), folder))
		wantText(t, "before it is excluded", m.run("graph", "query", "bonus"), "walrus")

		m.settings("exclude: [" + pattern + "]")
		seen := m.prompt("when is the walrus bonus paid?") + m.hook("session-start", nil).context
		m.settle()
		m.hook("post-tool-use", fields{"tool_name": "Write", "tool_input": fields{"file_path": filepath.Join(folder, "Bonus.md")}})
		m.run("graph", "build", "--enrich")
		wantCalls(t, server, 2)
		m.settings("exclude: [" + pattern) // a slip in the file lifts nothing
		m.run("graph", "build")
		wantNone(t, pattern, seen+sentTo(server)+m.run("search", "bonus")+m.run("graph", "query", "bonus"), "walrus")

		m.settings("")
		wantText(t, "once it is let in again", m.run("search", "bonus"), "walrus")
	}
}

func TestARepositoryCannotEmptyTheGraph(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.withVault()
	putFile(t, filepath.Join(m.project, ".carryover/config.yaml"), `exclude: ["*.md"]`)
	wantText(t, "the build", m.run("graph", "build"), "2 notes")
}

func TestForgetNamesTheJournal(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	journal := filepath.Join(m.withVault(), "journal")
	for _, id := range []string{"s1", "s2"} {
		m.session(id).prompt("Rename module " + id + " to bluefalcon").edit("go.mod").reply("It is renamed.").endAndWait()
	}
	wantNone(t, "forgetting what no session taught", m.try("", "forget", m.remember(wholeCents)).stderr, journal)
	wantText(t, "forget --session", m.try("", "forget", "--session", "s1").stderr, journal)
	wantText(t, "forget --all", m.try("", "forget", "--all", "--yes").stderr, journal)
}
