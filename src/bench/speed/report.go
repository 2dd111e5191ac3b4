//go:build unix

package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// percentile is in milliseconds.
func percentile(times []time.Duration, p int) float64 {
	return slices.Sorted(slices.Values(times))[(len(times)-1)*p/100].Seconds() * 1000
}

func (s *series) median() float64 { return percentile(s.wall, 50) }

func ms(value float64) string { return fmt.Sprintf("%.2f ms", value) }

func header(title string, cells ...string) {
	fmt.Printf("\n### %s\n\n", title)
	line(cells...)
	fmt.Println(strings.Repeat("|---", len(cells)) + "|")
}

func line(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

// printHooks gives each hook a line for each home. The first series is the floor.
func (b *bench) printHooks(all []*series) {
	header(fmt.Sprintf("Hooks, %d runs each", b.rounds), "process", "home", "median", "90th percentile", "CPU", "× floor", "peak MB")
	for _, s := range all {
		line(s.name, s.home.name, ms(s.median()), ms(percentile(s.wall, 90)), ms(percentile(s.cpu, 50)),
			fmt.Sprintf("%.2f", s.median()/all[0].median()), fmt.Sprintf("%.1f", s.peak))
	}
}
