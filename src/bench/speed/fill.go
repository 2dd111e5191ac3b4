//go:build unix

package main

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"
	"time"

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

func (b *bench) newWork(most int) (*work, error) {
	w := &work{Source: sample.New(1), transcript: b.path("long.jsonl")}
	w.memories = w.Memories(most, time.Now())
	for _, m := range w.memories[:smallest/4] {
		if m.Status == memory.Active && (m.Kind == memory.Decision || m.Kind == memory.Constraint) {
			w.statements = append(w.statements, m)
		}
	}
	// Long turns reach the size with few enough memories for the smallest home.
	w.session = w.Session(b.project, time.Now().Add(-24*time.Hour))
	if err := writeTurns(w.transcript, 100*megabyte, func() []byte { return w.session.Turn(150) }); err != nil {
		return nil, err
	}
	return w, writeTurns(w.transcript, 1, func() []byte { return w.session.Turn(usualCalls) })
}

// transcript is the home's copy of the long one. If homes shared it, a turn
// added for one's stop would be caught up by another's session-start.
func (h *home) transcript() string { return h.path("homes", h.name, "long.jsonl") }

// writeTurns appends at least so many bytes to a transcript.
func writeTurns(path string, size int, turn func() []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	for size > 0 && err == nil {
		lines := turn()
		_, err = file.Write(lines)
		size -= len(lines)
	}
	return errors.Join(err, file.Close())
}

// count is the number of exported memories whose line holds all the parts.
func (h *home) count(parts ...string) (n int, err error) {
	export, err := h.Run("export")
	for line := range bytes.Lines(export.Stdout) {
		if !slices.ContainsFunc(parts, func(part string) bool { return !bytes.Contains(line, []byte(part)) }) {
			n++
		}
	}
	return n, err
}

// filled is a home that has read the long transcript and holds size memories in all.
func (b *bench) filled(name, program string, size int, w *work) (*home, error) {
	log.Print("filling the home ", name)
	h, err := b.newHome(name, program)
	if err != nil {
		return nil, err
	}
	if err := loud(exec.Command("cp", w.transcript, h.transcript())); err != nil {
		return nil, err
	}
	if _, err := h.Run("import", h.transcript()); err != nil {
		return nil, err
	}
	learned, err := h.count()
	if err != nil || learned > smallest*3/4 {
		return nil, errors.Join(err, fmt.Errorf("the transcript alone taught %d memories", learned))
	}
	memories := slices.Clone(w.memories[:size-learned])
	slices.Reverse(memories)
	if err := h.Import(memories); err != nil {
		return nil, err
	}
	_, err = h.Run("compress") // so that no hook wakes a worker
	return h, err
}

// addVault gives a home a vault whose graph is built.
func (h *home) addVault(s *sample.Source) error {
	log.Print("writing the vault")
	for n := range h.notes {
		path, content := s.Note(n, h.notes)
		if err := errors.Join(os.MkdirAll(h.path("vault", path, ".."), 0o700),
			os.WriteFile(h.path("vault", path), []byte(content), 0o600)); err != nil {
			return err
		}
	}
	h.Env = append(h.Env, "CARRYOVER_VAULT="+h.path("vault"))
	_, err := h.Run("graph", "build")
	return err
}
