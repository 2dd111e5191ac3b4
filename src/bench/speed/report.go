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

func atMost(value, target float64) string  { return judged(value, "≤", target, value <= target) }
func atLeast(value, target float64) string { return judged(value, "≥", target, value >= target) }

func judged(value float64, sign string, target float64, met bool) string {
	if met {
		return fmt.Sprintf("%.2f (%s %g)", value, sign, target)
	}
	return fmt.Sprintf("**%.2f** (%s %g: missed)", value, sign, target)
}

func header(title string, cells ...string) {
	fmt.Printf("\n### %s\n\n", title)
	line(cells...)
	fmt.Println(strings.Repeat("|---", len(cells)) + "|")
}

func line(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func (b *bench) printHooks(t *trial) {
	size := reference
	if t.homes[size] == nil {
		size = b.sizes[0]
	}
	header(fmt.Sprintf("Hooks at %d memories, %d runs each", size, b.rounds), "process", "median", "90th percentile", "CPU", "× floor",
		"Node ÷ hook", "peak MB")
	times := func(name string, s *series, rest ...string) {
		line(append([]string{name, ms(s.median()), ms(percentile(s.wall, 90)), ms(percentile(s.cpu, 50))}, rest...)...)
	}
	times("floor: empty Go program", t.floor, "1", "", fmt.Sprintf("%.1f", t.floor.peak))
	if t.node != nil {
		times("empty Node script", t.node, fmt.Sprintf("%.2f", t.node.median()/t.floor.median()), "", fmt.Sprintf("%.1f", t.node.peak))
	}
	for _, r := range t.rows {
		s, node := t.find(r.name, t.homes[size]), "no Node here"
		if t.node != nil {
			node = atLeast(t.node.median()/s.median(), 5)
		}
		times(r.name, s, atMost(s.median()/t.floor.median(), r.floors), node, atMost(s.peak, 30))
	}
	if slices.Max(b.sizes) > size {
		b.printGrowth(t, size)
	}
	if t.before != nil {
		header(fmt.Sprintf("Beside %s, at %d memories", b.before, b.sizes[0]), "hook", "before", "now", "now ÷ before")
		for _, r := range t.rows {
			before := t.find(r.name, t.before).median()
			now := t.find(r.name, t.homes[b.sizes[0]]).median()
			line(r.name, ms(before), ms(now), atMost(now/before, 1))
		}
	}
	if t.vault != nil {
		header(fmt.Sprintf("With a vault of %d notes, at %d memories", b.notes, reference), "hook", "without", "with", "added", "× floor",
			"peak MB")
		for _, r := range t.rows {
			with := t.find(r.name, t.vault)
			if with != nil {
				without := t.find(r.name, t.homes[reference]).median()
				line(r.name, ms(without), ms(with.median()), ms(with.median()-without), atMost(with.median()/t.floor.median(), r.floors),
					atMost(with.peak, 30))
			}
		}
	}
}

func (b *bench) printGrowth(t *trial, base int) {
	largest := slices.Max(b.sizes)
	cells := []string{"hook"}
	for _, size := range b.sizes {
		cells = append(cells, fmt.Sprint(size))
	}
	header("Medians by number of memories", append(cells, fmt.Sprintf("%d ÷ %d", largest, base), fmt.Sprintf("peak MB at %d", largest))...)
	for _, r := range t.rows {
		cells = []string{r.name}
		for _, size := range b.sizes {
			cells = append(cells, ms(t.find(r.name, t.homes[size]).median()))
		}
		s := t.find(r.name, t.homes[largest])
		line(append(cells, atMost(s.median()/t.find(r.name, t.homes[base]).median(), 2), atMost(s.peak, 30))...)
	}
}
