//go:build unix

package tests

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/goccy/go-json"
	"github.com/gofrs/flock"

	"carryover/src/bench/sample"
	"carryover/src/internal/memory"
	"carryover/src/internal/worker/queue"
)

var (
	soakKills = flag.Int("soak.kills", 30, "how many processes the soak kills")
	soakSeed  = flag.Uint64("soak.seed", 1, "the seed of the soak's data and of its moments")
)

// storm does everything on two machines that share a project, its transcripts
// and a vault. On one, processes are left in peace; on the other they are killed.
type storm struct {
	t           *testing.T
	calm, rough *machine
	data, dice  *sample.Source
	vault       string
	began       time.Time
	// The test holds every lane, so that each worker is one that it started and may kill.
	lanes map[*machine]map[queue.Lane]*flock.Flock
	kills map[string]int
	total int

	forgotten []string
}

func TestSoakKills(t *testing.T) {
	calm := ruleMachine(t, "CARRYOVER_VAULT_JOURNAL=false")
	s := &storm{
		t: t, data: sample.New(*soakSeed), dice: sample.New(^*soakSeed), vault: filepath.Join(calm.root, "vault"), began: time.Now(),
		lanes: map[*machine]map[queue.Lane]*flock.Flock{}, kills: map[string]int{},
	}
	s.calm = calm.with("CARRYOVER_VAULT=" + s.vault)
	s.rough = s.calm.with("HOME=" + filepath.Join(calm.root, "rough"))
	s.rough.home = filepath.Join(calm.root, "rough")
	for _, m := range []*machine{s.calm, s.rough} {
		s.lanes[m] = map[queue.Lane]*flock.Flock{}
		for _, lane := range queue.Lanes {
			s.lanes[m][lane] = m.holdLane(lane)
		}
	}
	for round := 0; s.total < *soakKills; round++ {
		if round > *soakKills {
			t.Fatalf("only %d kills hit a process in %d rounds", s.total, round)
		}
		start := s.began.AddDate(-5, 0, 2*round)
		s.buildGraph(round)
		s.importHistory(round, start)
		s.holdSession(round, start.Add(24*time.Hour))
		s.saveAndForget(round)
		s.work()
		if round%3 == 0 {
			s.reinstall()
		}
		s.rough.wantSound()
	}
	s.compare()
	t.Logf("seed %d: %d kills: %v", *soakSeed, s.total, s.kills)
}

// strike runs a command on the calm machine. On the rough one it starts it up
// to three times, each time killing it at a random moment of the time that it
// took. after, if given, sees what a killed run printed, and can end the tries.
// It reports whether the command still has to be run to its end.
func (s *storm) strike(part, stdin string, args []string, after func(stdout string) (done bool)) bool {
	s.t.Helper()
	start := time.Now()
	s.complete(s.calm, stdin, args)
	took := time.Since(start)
	for range 1 + s.dice.IntN(3) {
		var stdout, stderr bytes.Buffer
		cmd := s.rough.command(args...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
		must(s.t, cmd.Start())
		// The first fifth is the runtime starting, where a kill proves nothing.
		time.Sleep(took/5 + time.Duration(s.dice.Int64N(int64(took*4/5))))
		_ = cmd.Process.Kill() // it may have finished
		err := cmd.Wait()
		if !cmd.ProcessState.Sys().(syscall.WaitStatus).Signaled() {
			if err != nil {
				s.t.Fatalf("carryover %q: %v: %s", args, err, &stderr)
			}
			return false
		}
		s.kills[part]++
		if s.total++; after != nil && after(stdout.String()) {
			return false
		}
	}
	return true
}

// insist is strike for what a user, or the next hook, would start again.
func (s *storm) insist(part, stdin string, args []string, after func(stdout string) bool) {
	s.t.Helper()
	if s.strike(part, stdin, args, after) {
		s.complete(s.rough, stdin, args)
	}
}

func (s *storm) complete(m *machine, stdin string, args []string) {
	s.t.Helper()
	if o := m.try(stdin, args...); o.code != 0 {
		s.t.Fatalf("carryover %q exited with %d: %s", args, o.code, o.stderr)
	}
}

func (s *storm) buildGraph(round int) {
	const notes = 120
	for n := range notes {
		if path, content := s.data.Note(n, notes); round == 0 || s.data.IntN(4) == 0 {
			putFile(s.t, filepath.Join(s.vault, path), content)
			backdate(s.t, filepath.Join(s.vault, path), time.Duration(10_000-round)*time.Minute)
		}
	}
	s.insist("graph build", "", []string{"graph", "build", fmt.Sprint("--force=", round%4 == 3)}, nil)
}

func (s *storm) importHistory(round int, start time.Time) {
	session, turns := s.data.Session(s.calm.project, start), 10
	if round%4 == 1 {
		turns = 150 // more than one transaction holds
	}
	var transcript, export []byte
	for range turns {
		transcript = append(transcript, session.Turn(s.data.IntN(12))...)
	}
	for _, m := range s.data.Memories(60, start) {
		line, err := json.Marshal(m)
		must(s.t, err)
		export = append(append(export, line...), '\n')
	}
	for i, content := range [][]byte{transcript, export} {
		path := filepath.Join(s.calm.root, "history", fmt.Sprintf("%d-%d.jsonl", round, i))
		putFile(s.t, path, string(content))
		s.insist("import", "", []string{"import", path}, nil)
	}
}

// holdSession never repeats a killed stop: later events must make up for it.
// Every other session has no end, as when the client itself is killed.
func (s *storm) holdSession(round int, start time.Time) {
	session := s.data.Session(s.calm.project, start)
	path, transcript := filepath.Join(s.calm.root, "transcripts", session.ID+".jsonl"), ""
	payload := func(given fields) string {
		given["session_id"], given["transcript_path"] = session.ID, path
		return s.calm.payload(given)
	}
	s.insist("hooks", payload(fields{"source": "startup"}), []string{"hook", "session-start"}, nil)
	for range 3 {
		s.strike("hooks", payload(fields{"prompt": s.data.Prompt()}), []string{"hook", "user-prompt-submit"}, nil)
		transcript += string(session.Turn(1 + s.data.IntN(12)))
		putFile(s.t, path, transcript)
		s.strike("hooks", payload(fields{}), []string{"hook", "stop"}, nil)
	}
	if round%2 == 0 {
		s.insist("hooks", payload(fields{}), []string{"hook", "session-end"}, nil)
	} else {
		s.insist("hooks", s.calm.payload(fields{"source": "startup", "session_id": "next"}), []string{"hook", "session-start"}, nil)
	}
	s.insist("hooks", s.calm.payload(ranBash(session.ID, fmt.Sprint("go test ./round", round), goPasses)), []string{"hook", "post-tool-use"}, nil)
}

func (s *storm) saveAndForget(round int) {
	holding := func(word string) []memory.Memory {
		return slices.DeleteFunc(s.rough.search(word), func(m memory.Memory) bool { return !strings.Contains(m.Text, word) })
	}
	for i := range 2 {
		word := fmt.Sprintf("saved%dx%dx", round, i)
		s.insist("remember", "", []string{"remember", "--kind", "question", word + " " + s.data.Phrase(9)}, func(stdout string) bool {
			stored := len(holding(word)) > 0
			if !stored && stdout != "" {
				s.t.Fatalf("an acknowledged save is lost: %s", stdout)
			}
			return stored
		})
	}
	word := fmt.Sprintf("doomed%dx", round)
	path := filepath.Join(s.calm.root, "history", word+".jsonl")
	putFile(s.t, path, fmt.Sprintf(`{"id":"gone-%d","kind":"fact","text":"%s is to be forgotten"}`, round, word))
	s.insist("import", "", []string{"import", path}, nil)
	s.insist("forget", "", []string{"forget", fmt.Sprint("gone-", round)}, func(string) bool { return len(holding(word)) == 0 })
	s.forgotten = append(s.forgotten, word)
}

func (s *storm) work() {
	for _, lane := range []queue.Lane{queue.Quick, queue.Slow} {
		for _, locks := range s.lanes {
			must(s.t, locks[lane].Unlock())
		}
		s.insist("worker", "", []string{"worker", string(lane)}, nil)
		for _, locks := range s.lanes {
			must(s.t, locks[lane].Lock())
		}
	}
}

// reinstall loses the databases just after the worker has backed them up.
func (s *storm) reinstall() {
	for m := range s.lanes {
		must(s.t, os.RemoveAll(m.data("projects")))
	}
	s.insist("restore", "", []string{"list"}, nil)
}

func (s *storm) compare() {
	var results [2][]string
	for i, m := range []*machine{s.calm, s.rough} {
		for _, kept := range m.list() {
			// What was not read from a file has the clock's time, and a save has a random id.
			if kept.LastSeen.After(s.began) {
				kept.ID, kept.CreatedAt, kept.LastSeen = "", time.Time{}, time.Time{}
				kept.UpdatedAt = time.Time{}
			}
			if kept.UpdatedAt.After(s.began) {
				kept.UpdatedAt = time.Time{}
			}
			line, err := json.Marshal(kept)
			must(s.t, err)
			results[i] = append(results[i], string(line))
		}
		slices.Sort(results[i])
		out := filepath.Join(m.home, "graph")
		m.with("CARRYOVER_VAULT_GRAPH_DIR="+out).run("graph", "export")
		results[i] = append(results[i], strings.SplitAfter(fileText(s.t, filepath.Join(out, "graph.json")), "},")...)
		if state := m.state(); state.Queue > 0 || len(state.Problems) > 0 {
			s.t.Errorf("%s has %d jobs left, and the problems %q", m.home, state.Queue, state.Problems)
		}
	}
	wantSameLines(s.t, results[0], results[1])
	for _, word := range s.forgotten {
		if files := s.rough.onDisk(word); len(files) > 0 {
			s.t.Errorf("%s was forgotten, and is in %q", word, files)
		}
	}
	s.t.Logf("%d memories are the same on both machines", len(s.rough.list()))
}

func wantSameLines(t *testing.T, want, got []string) {
	t.Helper()
	for i := range min(len(want), len(got)) {
		if want[i] != got[i] {
			t.Fatalf("line %d of %d differs:\nwant %s\n got %s", i+1, len(want), want[i], got[i])
		}
	}
	if len(want) != len(got) || len(want) == 0 {
		t.Fatalf("got %d lines, want %d", len(got), len(want))
	}
}
