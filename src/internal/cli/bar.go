package cli

import (
	"fmt"
	"io"
	"strings"
	"sync"

	"carryover/src/internal/memory"
)

// bar is one line of progress. The libraries for it all work at start-up, which every hook would pay for.
type bar struct {
	out io.Writer

	mu          sync.Mutex
	what        string
	done, total int64
	shown       string
}

const (
	barWidth  = 25
	clearLine = "\r\x1b[K"
)

// bar shows progress on standard error, if that is a terminal. It is seen only while it is not full.
func (a *app) bar(total int64, what string) *bar {
	b := &bar{out: a.stderr, what: what, total: total}
	if !isTerminal(b.out) {
		b.out = io.Discard
	}
	b.add(0)
	return b
}

func (b *bar) add(amount int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.done += amount
	line := ""
	if b.done < b.total {
		percent := int(100 * b.done / b.total)
		line = fmt.Sprintf("%s %3d%% |%-*s|", b.what, percent, barWidth, strings.Repeat("█", percent*barWidth/100))
	}
	if line != b.shown {
		fmt.Fprint(b.out, clearLine+memory.Printable(line))
		b.shown = line
	}
}

// step is for work that tells its own steps, and their sizes, as it goes.
func (b *bar) step(what string, done, total int) {
	b.mu.Lock()
	b.what, b.done, b.total = what, int64(done), int64(total)
	b.mu.Unlock()
	b.add(0)
}

// count is step for work that has only one.
func (b *bar) count(done, total int) { b.step(b.what, done, total) }

func (b *bar) finish() { b.count(0, 0) }

// Write counts bytes as they are copied.
func (b *bar) Write(p []byte) (int, error) {
	b.add(int64(len(p)))
	return len(p), nil
}
