//go:build unix

package main

import (
	"bytes"
	"fmt"
	"log"
	"maps"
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

func (b *bench) hooks(sizes []int) {
	if !wants("hooks") {
		sizes, *onlyRows = nil, sessionStart
	}
	if wants("vault") {
		sizes = append(sizes, reference)
	}
	sizes = slices.Compact(slices.Sorted(slices.Values(sizes)))
	w := b.newWork(slices.Max(sizes))
	homes := b.homes(w, sizes)
	all := b.series(w, homes)
	log.Print("timing hooks")
	b.interleave(all, homes[0], w)
	b.printHooks(all)
}

// homes makes a home of each size, and those that are compared with them.
func (b *bench) homes(w *work, sizes []int) (homes []*home) {
	for _, size := range sizes {
		homes = append(homes, b.filled(fmt.Sprint(size), "carryover", size, w))
	}
	if *earlier != "" {
		homes = append(homes, b.filled(fmt.Sprint(sizes[0], "-before"), "before", sizes[0], w))
	}
	if !wants("vault") {
		return homes
	}
	h := b.filled(fmt.Sprint(reference, "-vault"), "carryover", reference, w)
	h.addVault(w.Source)
	return append(homes, h)
}

// series lists what is timed: the floor, Node if there is one, and each chosen hook in each home.
func (b *bench) series(w *work, homes []*home) []*series {
	manifest := drive.ReadHooks("hooks/hooks.json")
	command := func(r row) string { return manifest[r.event][0].Hooks[0].Command }
	empty := b.newHome("empty", "empty")
	rows := b.rows(w)
	idle := rows[0]
	idle.name = "floor: empty Go program"
	all := []*series{{row: idle, home: empty, command: command(idle)}}
	node, noNode := exec.LookPath("node")
	if noNode == nil {
		idle.name = "empty Node script"
		all = append(all, &series{row: idle, home: empty, command: fmt.Sprintf("exec %q %q", node, b.path("empty.js"))})
	}
	rows = slices.DeleteFunc(rows, func(r row) bool { return !strings.Contains(r.name, *onlyRows) })
	if len(rows) == 0 {
		drive.Failf("no row's name holds %q", *onlyRows)
	}
	for _, r := range rows {
		for _, h := range homes {
			all = append(all, &series{row: r, home: h, command: command(r)})
		}
	}
	return all
}

// interleave runs every series once a round, in a new order each time, so that
// whatever else the machine does falls on all alike.
func (b *bench) interleave(all []*series, first *home, w *work) {
	episodes := []string{`"kind":"episode"`, w.session.ID}
	before := first.count(episodes...)
	for round := range weighedRounds + *rounds {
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
				writeTurns(s.home.transcript(), 1, func() []byte { return turn })
			}
			payload, _ := json.Marshal(payloads[s.name])
			s.once(payload, round < weighedRounds)
		}
	}
	for _, s := range all {
		if s.name != stop {
			continue
		}
		after := s.home.count(episodes...)
		if after-before != weighedRounds+*rounds {
			drive.Failf("%d stops in the home %s learned %d turns", weighedRounds+*rounds, s.home.name, after-before)
		}
	}
}

func (s *series) once(payload []byte, weigh bool) {
	var r drive.Result
	size, changed := s.home.databases()
	argv := []string{s.home.shell, "-c", s.command}
	if weigh {
		var peak float64
		r, peak = s.home.weigh(payload, argv...)
		s.peak = max(s.peak, peak)
	} else {
		r = drive.Must(s.home.Exec(payload, argv...))
		s.wall, s.cpu = append(s.wall, r.Wall), append(s.cpu, r.CPU)
	}
	sizeNow, changedNow := s.home.databases()
	switch {
	case s.injects != bytes.Contains(r.Stdout, []byte("additionalContext")):
		drive.Failf("%s in the home %s, given %s, answered %q", s.name, s.home.name, payload, r.Stdout)
	case s.writes && sizeNow == size && changedNow.Equal(changed):
		drive.Failf("%s in the home %s, given %s, stored nothing", s.name, s.home.name, payload)
	}
}
