package drive

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Header starts a Markdown table.
func Header(title string, cells ...string) {
	fmt.Printf("\n### %s\n\n", title)
	Line(cells...)
	fmt.Println(strings.Repeat("|---", len(cells)) + "|")
}

// Line prints one row of it.
func Line(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

// Percentile is in milliseconds.
func Percentile(times []time.Duration, p int) float64 {
	return slices.Sorted(slices.Values(times))[(len(times)-1)*p/100].Seconds() * 1000
}

// Millis words a percentile.
func Millis(times []time.Duration, p int) string { return fmt.Sprintf("%.2f ms", Percentile(times, p)) }
