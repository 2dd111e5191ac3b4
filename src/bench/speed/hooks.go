//go:build unix

package main

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-json"
)

const (
	// reference is the size at which the targets are set.
	reference = 10_000
	// The first rounds warm the caches, and weigh each process instead of timing it.
	weighedRounds = 5
)

// series is one row in one home, and what was measured of it.
type series struct {
	row
	home      *home
	command   string
	wall, cpu []time.Duration
	peak      float64
}

// trial is everything that is interleaved in one run.
type trial struct {
	floor, node *series
	rows        []row
	homes       map[int]*home
	vault       *home
	// before has the earlier program, and as many memories as the home of the first size.
	before *home
	all    []*series
}

func (t *trial) find(name string, h *home) *series {
	i := slices.IndexFunc(t.all, func(s *series) bool { return s.name == name && s.home == h })
	if i >= 0 {
		return t.all[i]
	}
	return nil
}

func (b *bench) hooks() error {
	if !b.wants("hooks") {
		b.sizes, b.row = nil, sessionStart
	}
	if b.wants("vault") {
		b.sizes = append(b.sizes, reference)
	}
	b.sizes = slices.Compact(slices.Sorted(slices.Values(b.sizes)))
	w, err := b.newWork(slices.Max(b.sizes))
	if err != nil {
		return err
	}
	t, err := b.newTrial(w)
	if err != nil {
		return err
	}
	log.Print("timing hooks")
	if err := b.interleave(t, w); err != nil {
		return err
	}
	b.printHooks(t)
	return nil
}

func (b *bench) newTrial(w *work) (*trial, error) {
	var manifest struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	content, err := os.ReadFile("hooks/hooks.json")
	if err = errors.Join(err, json.Unmarshal(content, &manifest)); err != nil {
		return nil, err
	}
	t := &trial{homes: map[int]*home{}}
	add := func(r row, h *home) *series {
		t.all = append(t.all, &series{row: r, home: h, command: manifest.Hooks[r.event][0].Hooks[0].Command})
		return t.all[len(t.all)-1]
	}
	empty, err := b.newHome("floor", "empty")
	if err != nil {
		return nil, err
	}
	rows := b.rows(w)
	t.floor = add(rows[0], empty)
	node, noNode := exec.LookPath("node")
	if noNode == nil {
		t.node = add(rows[0], empty)
		t.node.command = fmt.Sprintf("exec %q %q", node, b.path("empty.js"))
	}
	t.rows = slices.DeleteFunc(rows, func(r row) bool { return !strings.Contains(r.name, b.row) })
	if len(t.rows) == 0 {
		return nil, fmt.Errorf("no row's name holds %q", b.row)
	}
	for _, size := range b.sizes {
		t.homes[size], err = b.filled(fmt.Sprint(size), "carryover", size, w)
		if err != nil {
			return nil, err
		}
		for _, r := range t.rows {
			add(r, t.homes[size])
		}
	}
	if b.before != "" {
		t.before, err = b.filled("before", "before", b.sizes[0], w)
		if err != nil {
			return nil, err
		}
		for _, r := range t.rows {
			add(r, t.before)
		}
	}
	if b.wants("vault") {
		t.vault, err = b.filled("vault", "carryover", reference, w)
		if err != nil {
			return nil, err
		}
		for _, r := range t.rows {
			if r.event == "SessionStart" || r.event == "UserPromptSubmit" {
				add(r, t.vault)
			}
		}
		err = t.vault.addVault(w.Source)
	}
	return t, err
}

// interleave runs every series once a round, in a new order each time, so that
// whatever else the machine does falls on all alike.
func (b *bench) interleave(t *trial, w *work) error {
	episodes := []string{`"kind":"episode"`, w.session.ID}
	before, err := t.homes[b.sizes[0]].count(episodes...)
	if err != nil {
		return err
	}
	for round := range weighedRounds + b.rounds {
		turn, payloads := w.session.Turn(usualCalls), map[string]fields{}
		for _, i := range w.Perm(len(t.all)) {
			s := t.all[i]
			if payloads[s.name] == nil {
				id := fmt.Sprintf("round-%d-%d", round, len(payloads))
				payloads[s.name] = fields{"session_id": id, "tool_use_id": id, "cwd": b.project, "transcript_path": b.path(id + ".jsonl"),
					"hook_event_name": s.event}
				maps.Copy(payloads[s.name], s.payload(round))
			}
			if s.name == stop {
				payloads[stop]["transcript_path"] = s.home.transcript()
				if err := writeTurns(s.home.transcript(), 1, func() []byte { return turn }); err != nil {
					return err
				}
			}
			payload, _ := json.Marshal(payloads[s.name])
			if err := s.once(payload, round < weighedRounds); err != nil {
				return fmt.Errorf("%s in the home %s, given %s: %w", s.name, s.home.name, payload, err)
			}
		}
	}
	for _, s := range t.all {
		if s.name != stop {
			continue
		}
		after, err := s.home.count(episodes...)
		if err != nil || after-before != weighedRounds+b.rounds {
			return errors.Join(err,
				fmt.Errorf("%d stops in the home %s learned %d turns", weighedRounds+b.rounds, s.home.name, after-before))
		}
	}
	return nil
}

func (s *series) once(payload []byte, weigh bool) (err error) {
	var r result
	size, changed := s.home.databases()
	argv := []string{s.home.shell, "-c", s.command}
	if weigh {
		var peak float64
		r, peak, err = s.home.weigh(payload, argv...)
		s.peak = max(s.peak, peak)
	} else {
		r, err = s.home.run(payload, argv...)
		s.wall, s.cpu = append(s.wall, r.wall), append(s.cpu, r.cpu)
	}
	sizeNow, changedNow := s.home.databases()
	switch {
	case err != nil:
		return err
	case s.injects != bytes.Contains(r.stdout, []byte("additionalContext")):
		return fmt.Errorf("it answered %q", r.stdout)
	case s.writes && sizeNow == size && changedNow.Equal(changed):
		return errors.New("it stored nothing")
	}
	return nil
}
