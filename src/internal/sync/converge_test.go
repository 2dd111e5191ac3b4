package sync

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/cryptotest"
	"time"

	"carryover/src/internal/curate"
	"carryover/src/internal/memory"
	"carryover/src/internal/store"
	"carryover/src/internal/sync/batch"
	"carryover/src/internal/sync/synctest"
)

var seeds = flag.Int("sync.seeds", 12, "how many random histories of three machines to try")

// carrier copies files and their deletion between the machines' own folders: late, in any order, in halves and twice.
type carrier struct {
	t      *testing.T
	random *rand.Rand
	// files are by their path in the folder. A deleted one is nil.
	files map[string][]byte
	// whole are the files that each folder has had in full.
	whole map[string]map[string]bool
}

// collect notices what a machine has written and deleted.
func (c *carrier) collect(folder string) {
	present := map[string]bool{}
	for _, path := range synctest.Files(folder) {
		name, _ := filepath.Rel(folder, path)
		present[name] = true
		content, err := os.ReadFile(path)
		must(c.t, err)
		known, seen := c.files[name]
		if !seen {
			c.files[name] = content
			c.whole[folder][name] = true
		} else if known != nil && !strings.HasPrefix(string(known), string(content)) {
			c.t.Fatalf("%s was changed, which a carrier would report as a conflict", name)
		}
	}
	for name := range c.whole[folder] {
		if !present[name] {
			c.files[name] = nil
		}
	}
}

// deliver brings a folder up to date, or if it is unreliable only in part.
func (c *carrier) deliver(folder string, unreliable bool) {
	for _, name := range slices.Sorted(maps.Keys(c.files)) {
		content, path := c.files[name], filepath.Join(folder, name)
		roll := c.random.IntN(20)
		switch {
		case unreliable && roll < 6:
		case content == nil:
			must(c.t, os.RemoveAll(path))
		case c.whole[folder][name]:
		case unreliable && roll < 9:
			putFile(c.t, path, content[:len(content)/2])
		default:
			putFile(c.t, path, content)
			c.whole[folder][name] = true
			if unreliable && roll == 9 {
				c.files[strings.Replace(name, ".gz", " (conflicted copy).gz", 1)] = content
			}
		}
	}
}

// history is what three machines do, and what must be true of it in the end.
type history struct {
	*carrier
	machines []*machine
	// heard are the occasions of each statement, wherever they were read.
	heard map[string]map[string]bool
	// edits are the wordings that no machine has replaced, and forgotten the ids of what the user forgot.
	edits, forgotten map[string]bool
	// removed says that something was forgotten or retracted, after which counts and edits may be fewer.
	removed bool
}

func TestThreeMachinesConverge(t *testing.T) {
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			cryptotest.SetGlobalRandom(t, seed) // the names of batches decide the order in which they are read
			c := &carrier{t: t, random: rand.New(rand.NewPCG(seed, 0)), files: map[string][]byte{}, whole: map[string]map[string]bool{}}
			h := &history{carrier: c, heard: map[string]map[string]bool{}, edits: map[string]bool{}, forgotten: map[string]bool{}}
			const year = 365 * 24 * time.Hour
			for _, clockError := range []time.Duration{0, -5 * year, 3 * year} {
				m := newMachine(t, t.TempDir(), clockError)
				h.machines = append(h.machines, m)
				c.whole[m.folder] = map[string]bool{}
			}
			for step := range 90 {
				h.act(h.machines[c.random.IntN(3)], step, seed%2 == 1)
			}
			h.comeToRest()
			h.check()
		})
	}
}

func statement(n int) string {
	return "Always run the " + []string{"walrus", "heron", "otter", "lynx", "badger", "gecko"}[n] + " suite first."
}

func (h *history) act(m *machine, step int, removes bool) {
	all := m.memories()
	roll := h.random.IntN(100)
	if roll < 35 {
		h.deliver(m.folder, true)
		m.sync()
		h.collect(m.folder)
		return
	}
	if roll < 65 || len(all) == 0 {
		h.hear(m)
		return
	}
	chosen := all[h.random.IntN(len(all))]
	switch {
	case roll < 77:
		text := fmt.Sprintf("Wording number %d.", step)
		delete(h.edits, chosen.Text)
		h.edits[text] = true
		m.correct(chosen.ID, curate.Edit{Text: &text})
	case roll < 85:
		m.correct(chosen.ID, curate.Edit{Pinned: new(!chosen.Pinned)})
	case roll < 92:
		m.correct(chosen.ID, curate.Edit{Status: new([]memory.Status{memory.Active, memory.Done}[roll%2])})
	case removes && roll < 97:
		h.removed = true
		h.forgotten[chosen.ID] = true
		m.forget(chosen.ID)
	case removes:
		h.removed = true
		m.write(func(tx *store.Tx) error {
			row, err := tx.Get(chosen.ID)
			must(h.t, err)
			return tx.Delete(row)
		})
	}
}

// hear reads one of few occasions, so that machines often read the same.
func (h *history) hear(m *machine) {
	n := h.random.IntN(6)
	occasion := memory.NewID(fmt.Sprint(n), fmt.Sprint(h.random.IntN(4)))
	if h.heard[statement(n)] == nil {
		h.heard[statement(n)] = map[string]bool{}
	}
	h.heard[statement(n)][occasion] = true
	m.hear(occasion, statement(n))
}

// comeToRest syncs until a whole round writes and deletes nothing.
func (h *history) comeToRest() {
	for round := 0; ; round++ {
		before := maps.Clone(h.files)
		for _, m := range h.machines {
			h.deliver(m.folder, false)
			m.sync()
			h.collect(m.folder)
		}
		if maps.EqualFunc(before, h.files, slices.Equal) {
			return
		}
		if round == 6 {
			h.t.Fatal("the machines never stop sending")
		}
	}
}

func (h *history) check() {
	first := h.machines[0]
	fresh := newMachine(h.t, first.folder, 0)
	fresh.sync()
	for i, m := range append(h.machines, fresh) {
		if m.dump() != first.dump() {
			h.t.Fatalf("only machine %d has\n%s\nand only the first\n%s", i, only(m, first), only(first, m))
		}
	}
	counted := map[string]int{}
	inForce := map[string]bool{}
	for _, m := range first.memories() {
		delete(h.edits, m.Text)
		if h.forgotten[m.ID] {
			h.t.Errorf("%s was forgotten, and is back", m.ID)
		}
		if m.Status == memory.Active && inForce[m.Text] {
			h.t.Errorf("%q is in force twice", m.Text)
		}
		inForce[m.Text] = inForce[m.Text] || m.Status == memory.Active
		if m.Count != len(m.Sightings) || h.heard[m.Text] != nil && m.Count > len(h.heard[m.Text]) {
			h.t.Errorf("%q is counted %d times, and was heard %d times", m.Text, m.Count, len(h.heard[m.Text]))
		}
		for _, s := range m.Sightings {
			counted[s.Source]++
		}
	}
	h.checkRemote(first.folder)
	if h.removed {
		return
	}
	if len(h.edits) > 0 {
		h.t.Errorf("these edits were lost: %v", h.edits)
	}
	for text, occasions := range h.heard {
		for occasion := range occasions {
			if counted[occasion] == 0 {
				h.t.Errorf("occasion %s of %q was lost", occasion, text)
			}
		}
	}
}

func only(m, other *machine) []string {
	theirs := other.dump()
	return slices.DeleteFunc(slices.Collect(strings.Lines(m.dump())), func(line string) bool { return strings.Contains(theirs, line) })
}

func (h *history) checkRemote(folder string) {
	for _, path := range synctest.Files(folder) {
		name, _ := batch.ParseName(filepath.Base(path))
		content, err := os.ReadFile(path)
		must(h.t, err)
		for id := range h.forgotten {
			if name.Kind == batch.Memories && strings.Contains(synctest.Unzipped(content), `{"id":"`+id) {
				h.t.Errorf("%s was forgotten, and is still in %s", id, name.Full)
			}
		}
	}
}
