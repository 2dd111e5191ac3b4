//go:build unix

package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"carryover/src/internal/worker/queue"
)

// largeSession is more than the index takes at once, and so more than an import indexes itself.
func largeSession(m *machine) *session {
	s := m.session("large")
	for i := range 20 {
		s.prompt(fmt.Sprint("look at part ", i)).bash("cat part", strings.Repeat("output ", 150_000))
		s.reply(long(fmt.Sprintf("The staging cluster of zebra%d lives in Reykjavik.", i)))
	}
	return s
}

func TestNoSearchMissesWhatAnImportLeftToTheWorker(t *testing.T) {
	t.Parallel()
	for _, fromOutside := range []bool{false, true} {
		m := newMachine(t)
		release := m.holdWorkers()
		m.run("import", largeSession(m).save())
		searcher, args := m, []string{}
		if fromOutside {
			searcher, args = m.in(filepath.Join(m.root, "blog")), []string{"--all-projects"}
		}
		for _, word := range []string{"zebra0", "zebra15", "zebra16", "zebra17", "zebra19"} {
			wantEach(t, "the passage", searcher.passageFor(append(args, word)...), word)
		}
		release()
	}
}

func TestWhatIsForgottenBeforeItIsIndexedStaysForgotten(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	rule := m.remember("The staging cluster lives in Reykjavik")
	m.session("a").prompt("where is staging?").reply(long("Our staging cluster lives in Reykjavik.")).stop()
	m.run("forget", rule)
	wantNoHit(t, m, "Reykjavik")
}

func TestTheIndexAndTheKeeperStartAgainInATranscriptThatWasReplaced(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	first := m.session("s1").prompt("Find the leak").reply("Found.").prompt("Find the next").reply(long("It is in the walrus pool."))
	first.stop()
	wantEach(t, "the passage", m.passageFor("walrus"), "walrus")
	m.run("learn", "--next")
	if applied := m.try(`{"changes":[]}`, "learn", "--apply", "-"); applied.stderr != "" {
		t.Fatal(applied.stderr)
	}
	second := m.session("s2").prompt("Find the other leak").reply(long("Zebra."))
	second.path = first.path
	second.stop()
	wantEach(t, "the passage", m.passageFor("zebra"), "Zebra.")
	wantEach(t, "the request", m.run("learn", "--next"), "USER: Find the other leak")
}

// holdWorkers keeps the slow lane's worker from starting, until release is called.
func (m *machine) holdWorkers() (release func()) {
	m.remember("The data folder exists")
	lane := m.data("queue", string(queue.Slow))
	must(m.t, os.MkdirAll(lane, 0o700))
	lock := flock.New(filepath.Join(lane, "lock"))
	must(m.t, lock.Lock())
	return func() { must(m.t, lock.Close()) }
}
