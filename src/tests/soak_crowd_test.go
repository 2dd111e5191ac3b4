//go:build unix

package tests

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"carryover/src/bench/sample"
)

const crowd = 32

// atOnce runs n subtests at the same moment, however few cores there are.
func (m *machine) atOnce(n int, do func(m *machine, i int)) {
	var ready, all sync.WaitGroup
	ready.Add(n)
	for i := range n {
		all.Go(func() {
			m.t.Run(fmt.Sprint(i), func(t *testing.T) {
				own := *m
				own.t = t
				ready.Done()
				ready.Wait()
				do(&own, i)
			})
		})
	}
	all.Wait()
}

func TestSoakCrowdOpensANewDatabase(t *testing.T) {
	m := ruleMachine(t)
	m.atOnce(crowd, func(m *machine, i int) { m.remember(fmt.Sprintf("Shard %d listens on port %d", i, 9000+i)) })
	if n, databases := len(m.list()), m.homeFiles("memory.db"); n != crowd || len(databases) != 1 {
		t.Errorf("%d memories are in %q", n, databases)
	}
	m.wantSound()
}

func TestSoakCrowdRestoresOneBackup(t *testing.T) {
	m := backedUp(t)
	putFile(t, m.state().Database.Path, strings.Repeat("not a database ", 500))
	m.atOnce(crowd, func(m *machine, i int) { m.remember(fmt.Sprintf("Shard %d listens on port %d", i, 9000+i)) })
	if n, aside := len(m.list()), m.homeFiles("*.damaged-*[0-9]"); n != crowd+1 || len(aside) != 1 {
		t.Errorf("there are %d memories, and %q were set aside", n, aside)
	}
}

// Sessions, their workers, an import and MCP share one project. The result must
// be that of reading the same files one after another.
func TestSoakCrowdOfSessions(t *testing.T) {
	m := ruleMachine(t)
	turns := 2 + *soakKills/125
	data := sample.New(*soakSeed)
	history := filepath.Join(m.root, "history")
	for i := range turns {
		old, text := data.Session(m.project, time.Now().AddDate(0, 0, i-100)), ""
		for range 20 {
			text += string(old.Turn(9))
		}
		putFile(t, filepath.Join(history, old.ID+".jsonl"), text)
	}
	question := func(i int) string { return fmt.Sprintf("Does shard %d need port %d?", i, 9000+i) }
	m.atOnce(crowd+2, func(m *machine, i int) {
		switch i {
		case crowd:
			m.run("import", history)
		case crowd + 1:
			client := m.connect()
			for n := range 5 * turns {
				saved, failed := client.try("save", fields{"text": question(n), "kind": "question"})
				if found, lost := client.try("search", fields{"query": question(n), "kind": "question"}); failed || lost || !strings.Contains(found, question(n)) {
					m.t.Errorf("save said %q, and search %q", saved, found)
				}
			}
		default:
			m.busySession(fmt.Sprint("crowd-", i), turns)
		}
	})
	m.settle()
	m.hook("session-start", fields{"source": "startup"})
	m.settle()

	alone := m.with("CARRYOVER_HOME=" + filepath.Join(m.root, "alone"))
	alone.run("import", history, filepath.Join(m.root, "transcripts"))
	for n := range 5 * turns {
		alone.remember("--kind", "question", question(n))
	}
	tally := func(m *machine) (lines []string) {
		for _, kept := range m.list() {
			lines = append(lines, fmt.Sprintf("%s × %d: %s", kept.Kind, kept.Count, kept.Text))
		}
		return slices.Sorted(slices.Values(lines))
	}
	wantSameLines(t, tally(alone), tally(m))
	wantNone(t, "the log", m.run("logs"), "locked", "failed", "panicked")
	if state := m.state(); state.Queue > 0 || len(state.Problems) > 0 {
		t.Errorf("%d jobs are left, and the problems %q", state.Queue, state.Problems)
	}
	m.wantSound()
}

func (m *machine) busySession(id string, turns int) {
	s := m.with("CARRYOVER_SILENT=1").session(id)
	said := s.hook("session-start", fields{"source": "startup"}).message
	for turn := range turns {
		prompt := fmt.Sprintf("Fix the rounding in step %d of %s", turn, id)
		said += s.hook("user-prompt-submit", fields{"prompt": prompt}).message
		said += s.hook("post-tool-use", ranBash(s.prompt(prompt).nextCall(), "go test ./cart", goPasses)).message
		said += s.bash("go test ./cart", goPasses).reply("It now rounds half to even.").stop().message
	}
	if said += s.hook("session-end", nil).message; said != "" {
		m.t.Errorf("the user was told %q", said)
	}
}
