//go:build unix

package main

import (
	"fmt"

	"carryover/src/bench/drive"
)

func (s *series) median() float64 { return drive.Percentile(s.wall, 50) }

// printHooks gives each hook a line for each home. The first series is the floor.
func (b *bench) printHooks(all []*series) {
	drive.Header(fmt.Sprintf("Hooks, %d runs each", *rounds), "process", "home", "median", "90th percentile", "CPU", "× floor", "peak MB")
	for _, s := range all {
		drive.Line(s.name, s.home.name, drive.Millis(s.wall, 50), drive.Millis(s.wall, 90), drive.Millis(s.cpu, 50),
			fmt.Sprintf("%.2f", s.median()/all[0].median()), fmt.Sprintf("%.1f", s.peak))
	}
}
