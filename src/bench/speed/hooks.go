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

	"carryover/src/bench/drive"

	"github.com/goccy/go-json"
)

const (
	// reference is how many memories the home with a vault has.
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
	homes, err := b.homes(w)
	if err != nil {
		return err
	}
	all, err := b.series(w, homes)
	if err != nil {
		return err
	}
	log.Print("timing hooks")
	if err := b.interleave(all, homes[0], w); err != nil {
		return err
	}
	b.printHooks(all)
	return nil
}

// homes makes a home of each size, and those that are compared with them.
func (b *bench) homes(w *work) (homes []*home, err error) {
	for _, size := range b.sizes {
		h, err := b.filled(fmt.Sprint(size), "carryover", size, w)
		if err != nil {
			return nil, err
		}
		homes = append(homes, h)
	}
	if b.before != "" {
		h, err := b.filled(fmt.Sprint(b.sizes[0], "-before"), "before", b.sizes[0], w)
		if err != nil {
			return nil, err
		}
		homes = append(homes, h)
	}
	if !b.wants("vault") {
		return homes, nil
	}
	h, err := b.filled(fmt.Sprint(reference, "-vault"), "carryover", reference, w)
	if err != nil {
		return nil, err
	}
	return append(homes, h), h.addVault(w.Source)
}

// series lists what is timed: the floor, Node if there is one, and each chosen hook in each home.
func (b *bench) series(w *work, homes []*home) ([]*series, error) {
	var manifest struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	content, err := os.ReadFile("hooks/hooks.json")
	if err = errors.Join(err, json.Unmarshal(content, &manifest)); err != nil {
		return nil, err
	}
	command := func(r row) string { return manifest.Hooks[r.event][0].Hooks[0].Command }
	empty, err := b.newHome("empty", "empty")
	if err != nil {
		return nil, err
	}
	rows := b.rows(w)
	idle := rows[0]
	idle.name = "floor: empty Go program"
	all := []*series{{row: idle, home: empty, command: command(idle)}}
	node, noNode := exec.LookPath("node")
	if noNode == nil {
		idle.name = "empty Node script"
		all = append(all, &series{row: idle, home: empty, command: fmt.Sprintf("exec %q %q", node, b.path("empty.js"))})
	}
	rows = slices.DeleteFunc(rows, func(r row) bool { return !strings.Contains(r.name, b.row) })
	if len(rows) == 0 {
		return nil, fmt.Errorf("no row's name holds %q", b.row)
	}
	for _, r := range rows {
		for _, h := range homes {
			all = append(all, &series{row: r, home: h, command: command(r)})
		}
	}
	return all, nil
}

// interleave runs every series once a round, in a new order each time, so that
// whatever else the machine does falls on all alike.
func (b *bench) interleave(all []*series, first *home, w *work) error {
	episodes := []string{`"kind":"episode"`, w.session.ID}
	before, err := first.count(episodes...)
	if err != nil {
		return err
	}
	for round := range weighedRounds + b.rounds {
		turn, payloads := w.session.Turn(usualCalls), map[string]fields{}
		for _, i := range w.Perm(len(all)) {
			s := all[i]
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
	for _, s := range all {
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
	var r drive.Result
	size, changed := s.home.databases()
	argv := []string{s.home.shell, "-c", s.command}
	if weigh {
		var peak float64
		r, peak, err = s.home.weigh(payload, argv...)
		s.peak = max(s.peak, peak)
	} else {
		r, err = s.home.Exec(payload, argv...)
		s.wall, s.cpu = append(s.wall, r.Wall), append(s.cpu, r.CPU)
	}
	sizeNow, changedNow := s.home.databases()
	switch {
	case err != nil:
		return err
	case s.injects != bytes.Contains(r.Stdout, []byte("additionalContext")):
		return fmt.Errorf("it answered %q", r.Stdout)
	case s.writes && sizeNow == size && changedNow.Equal(changed):
		return errors.New("it stored nothing")
	}
	return nil
}
