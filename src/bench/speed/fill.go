//go:build unix

package main

import (
	"bytes"
	"log"
	"os"
	"os/exec"
	"slices"
	"time"

	"carryover/src/bench/drive"
	"carryover/src/bench/sample"
	"carryover/src/internal/memory"
)

const (
	megabyte = 1e6
	// smallest leaves room for what the long transcript teaches.
	smallest = 1000
	// usualCalls is the number of tool calls in a turn of average length.
	usualCalls = 9
)

// work is what every home has been through, and what the hooks are then asked about.
type work struct {
	*sample.Source
	session    *sample.Session
	transcript string
	memories   []memory.Memory
	// statements are those that every home holds.
	statements []memory.Memory
}

func (b *bench) newWork(most int) *work {
	w := &work{Source: sample.New(1), transcript: b.path("long.jsonl")}
	w.memories = w.Memories(most, time.Now())
	for _, m := range w.memories[:smallest/4] {
		if m.Status == memory.Active && (m.Kind == memory.Decision || m.Kind == memory.Constraint) {
			w.statements = append(w.statements, m)
		}
	}
	// Long turns reach the size with few enough memories for the smallest home.
	w.session = w.Session(b.project, time.Now().Add(-24*time.Hour))
	writeTurns(w.transcript, 100*megabyte, func() []byte { return w.session.Turn(150) })
	writeTurns(w.transcript, 1, func() []byte { return w.session.Turn(usualCalls) })
	return w
}

// transcript is the home's copy of the long one. If homes shared it, a turn
// added for one's stop would be caught up by another's session-start.
func (h *home) transcript() string { return h.path("homes", h.name, "long.jsonl") }

// writeTurns appends at least so many bytes to a transcript.
func writeTurns(path string, size int, turn func() []byte) {
	file := drive.Must(os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600))
	for size > 0 {
		size -= drive.Must(file.Write(turn()))
	}
	drive.Check(file.Close())
}

// count is the number of exported memories whose line holds all the parts.
func (h *home) count(parts ...string) (n int) {
	for line := range bytes.Lines(h.Run("export").Stdout) {
		if !slices.ContainsFunc(parts, func(part string) bool { return !bytes.Contains(line, []byte(part)) }) {
			n++
		}
	}
	return n
}

// filled is a home that has read the long transcript and holds size memories in all.
func (b *bench) filled(name, program string, size int, w *work) *home {
	log.Print("filling the home ", name)
	h := b.newHome(name, program)
	loud(exec.Command("cp", w.transcript, h.transcript()))
	h.Run("import", h.transcript())
	learned := h.count()
	if learned > smallest*3/4 {
		drive.Failf("the transcript alone taught %d memories", learned)
	}
	memories := slices.Clone(w.memories[:size-learned])
	slices.Reverse(memories)
	h.Import(memories)
	h.Run("compress") // so that no hook wakes a worker
	return h
}

// addVault gives a home a vault whose graph is built.
func (h *home) addVault(s *sample.Source) {
	log.Print("writing the vault")
	for n := range *notes {
		path, content := s.Note(n, *notes)
		drive.Write(h.path("vault", path), content)
	}
	h.Env = append(h.Env, "CARRYOVER_VAULT="+h.path("vault"))
	h.Run("graph", "build")
}
