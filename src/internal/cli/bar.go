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
	out   io.Writer
	what  string
	total int64

	mu          sync.Mutex
	done, shown int64
}

const (
	barWidth  = 25
	clearLine = "\r\x1b[K"
)

// bar shows progress on standard error, if that is a terminal. It clears itself when it is full.
func (a *app) bar(total int64, what string) *bar {
	b := &bar{out: a.stderr, what: memory.Printable(what), total: max(total, 1), shown: -1}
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
	b.draw()
}

func (b *bar) set(done int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.done = done
	b.draw()
}

func (b *bar) finish() { b.set(b.total) }

// Write counts bytes as they are copied.
func (b *bar) Write(p []byte) (int, error) {
	b.add(int64(len(p)))
	return len(p), nil
}

func (b *bar) draw() {
	percent := min(100*b.done/b.total, 100)
	if percent == b.shown {
		return
	}
	b.shown = percent
	line := ""
	if percent < 100 {
		line = fmt.Sprintf("%s %3d%% |%-*s|", b.what, percent, barWidth, strings.Repeat("█", int(percent)*barWidth/100))
	}
	fmt.Fprint(b.out, clearLine+line)
}
