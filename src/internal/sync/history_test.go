//go:build unix

package sync_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/cryptotest"
	"time"

	"carryover/src/internal/curate"
	"carryover/src/internal/memory"
	"carryover/src/internal/store"
	"carryover/src/internal/sync/synctest"
)

var (
	seeds     = flag.Uint64("sync.seeds", 50, "how many random histories to try")
	firstSeed = flag.Uint64("sync.first", 0, "the seed of the first")
)

const stepsInHistory = 30

// history is what three machines do, and what must be true of it in the end.
//
// Every text has a word that no other has, by which it is found wherever it gets to.
// Texts that are wordings of one memory share a topic.
type history struct {
	*carrier
	machines []*machine
	exports  []export
	// story tells the steps, for a failure.
	story []string

	topics map[string]string
	// written are the user's own words that nobody has knowingly replaced, and the folder in which each was written.
	written map[string]string
	// pins and dismissals are what the user chose for a topic, in the order of the steps.
	pins, dismissals map[string][]bool
	forgets          []forget
	// mayGo are the topics of which something was forgotten, and mayReturn those that were brought back by force.
	mayGo, mayReturn map[string]bool
	// parted says that merged projects went their own ways again, each with its own copy of the memories.
	parted bool
}

// forget is a memory or a session that the user forgot.
type forget struct {
	folder  string
	memory  memory.Memory
	session string
}

func TestAnyHistoryEndsInAgreement(t *testing.T) {
	empty := emptyDatabase(t)
	// These learn from a forgotten session, or read a forgotten turn for the first time,
	// or forget a session known only from personal memory, or have one id both in a project and there,
	// or leave a second copy of a batch where no project syncs any more, or summarise a turn that is forgotten or edited elsewhere.
	// One reaches a record by both its names. Few histories do.
	tried := []uint64{689, 1357, 2299, 3359, 3477, 4262, 4594, 4709, 5041, 5153, 5773}
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		tried = append(tried, seed)
	}
	for _, seed := range tried {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			cryptotest.SetGlobalRandom(t, seed) // ids and the names of batches decide ties and the order of reading
			h := newHistory(t, seed)
			defer func() {
				if t.Failed() {
					t.Log("\n" + strings.Join(h.story, "\n"))
				}
			}()
			const year = 365 * 24 * time.Hour
			for i, clockError := range []time.Duration{0, -5 * year, 3 * time.Hour} {
				h.join(newMachine(t, string(rune('A'+i)), clockError, empty))
			}
			steps := h.chooseSteps()
			for range stepsInHistory {
				pick(h, steps)(pick(h, h.machines), pick(h, []string{"shop", "shop", "shop", "blog"}))
			}
			h.comeToRest()
			late := newMachine(t, "D", 0, empty)
			h.join(late)
			h.syncFully(late)

			h.checkAgreement()
			h.checkNothingIsLost()
			h.checkNothingReturns()
			h.checkRebuilds()
			h.checkExports(empty)
		})
	}
}

func newHistory(t *testing.T, seed uint64) *history {
	c := &carrier{t: t, random: rand.New(rand.NewPCG(seed, 0)), files: map[string][]byte{}, whole: map[string]map[string]bool{}}
	return &history{
		carrier: c, topics: map[string]string{}, written: map[string]string{}, pins: map[string][]bool{}, dismissals: map[string][]bool{},
		mayGo: map[string]bool{}, mayReturn: map[string]bool{},
	}
}

func pick[T any](h *history, all []T) T { return all[h.random.IntN(len(all))] }

func (h *history) join(m *machine) {
	h.machines = append(h.machines, m)
	h.whole[m.remote] = map[string]bool{}
}

func (h *history) syncFully(m *machine) {
	h.deliver(m.remote, false)
	for _, folder := range folders {
		m.sync(folder)
	}
	h.collect(m.remote)
}

// comeToRest syncs until every machine in a row has written and deleted nothing.
func (h *history) comeToRest() {
	for turn, quiet := 0, 0; quiet < len(h.machines); turn++ {
		before := maps.Clone(h.files)
		h.syncFully(h.machines[turn%len(h.machines)])
		if !maps.EqualFunc(before, h.files, slices.Equal) {
			quiet = 0
		}
		quiet++
		if turn == 20 {
			h.t.Fatal("the machines never stop sending")
		}
	}
}

func (h *history) checkAgreement() {
	first := h.machines[0]
	for _, folder := range folders {
		want := first.dump(folder)
		for _, m := range h.machines[1:] {
			if got := m.dump(folder); got != want {
				h.t.Fatalf("in %s, only %s has\n%s\nand only %s\n%s", folder, m.name, only(got, want), first.name, only(want, got))
			}
		}
	}
}

func only(dump, other string) []string {
	return slices.DeleteFunc(slices.Collect(strings.Lines(dump)), func(line string) bool { return strings.Contains(other, line) })
}

// checkNothingIsLost looks on the late machine, which has only what the remote holds.
func (h *history) checkNothingIsLost() {
	late := h.machines[len(h.machines)-1]
	for _, folder := range folders {
		inSight := late.dump(folder) + late.review(folder)
		for word, writtenIn := range h.written {
			if writtenIn == folder && !h.mayGo[h.topics[word]] && !strings.Contains(inSight, word) {
				h.t.Errorf("%s is lost from %s, which has\n%s", word, folder, inSight)
			}
		}
		for _, m := range late.memories(folder) {
			h.checkChoices(m)
		}
	}
}

// checkChoices wants a pin or a dismissal to hold if it is the only choice of its kind that was made of a saved memory.
func (h *history) checkChoices(m memory.Memory) {
	topic := h.topicOf(m)
	if !strings.HasPrefix(topic, saved) || h.mayReturn[topic] || h.parted {
		return
	}
	if slices.Equal(h.pins[topic], []bool{true}) && !m.Pinned {
		h.t.Errorf("the pin of %+v is lost", m)
	}
	if slices.Equal(h.dismissals[topic], []bool{true}) && m.Status != memory.Dismissed {
		h.t.Errorf("the dismissal of %+v is lost", m)
	}
}

func (h *history) checkNothingReturns() {
	remote := synctest.Text(h.machines[0].remote)
	for _, f := range h.forgets {
		if h.mayReturn[h.topicOf(f.memory)] || h.mayReturn[f.session] {
			continue
		}
		for _, m := range h.machines[0].memories(f.folder) {
			if h.parted && m.Global != f.memory.Global {
				continue // it may be the other project's copy
			}
			fromSession := slices.ContainsFunc(m.Sightings, func(s memory.Sighting) bool { return s.SessionID == f.session })
			if m.ID == f.memory.ID || f.session != "" && fromSession && !m.Global {
				h.t.Errorf("%+v was forgotten, and %+v is there", f, m)
			}
		}
		if !h.parted {
			h.checkErased(f, remote)
		}
	}
}

// checkErased looks for every wording of a saved memory or a turn. A statement can be heard anew in another session.
func (h *history) checkErased(f forget, remote string) {
	topic := h.topicOf(f.memory)
	if strings.HasPrefix(topic, heard) || f.memory.Kind == memory.Summary {
		return
	}
	for word, of := range h.topics {
		if of != topic {
			continue
		}
		if strings.Contains(remote, word) {
			h.t.Errorf("%s was forgotten, and is on the remote", word)
		}
		for _, m := range h.machines {
			if strings.Contains(m.dump(f.folder)+m.records(f.folder), word) {
				h.t.Errorf("%s was forgotten, and is on %s", word, m.name)
			}
		}
	}
}

func (h *history) checkRebuilds() {
	for _, m := range h.machines {
		for _, folder := range folders {
			before := m.dump(folder)
			stores, err := m.in(folder).Stores()
			must(h.t, err)
			for _, st := range stores {
				must(h.t, st.Write((*store.Tx).Rebuild))
			}
			if after := m.dump(folder); after != before {
				h.t.Fatalf("in %s on %s, only the tables have\n%s\nand only a rebuild\n%s", folder, m.name, only(before, after), only(after, before))
			}
		}
	}
}

// checkExports wants a new machine to have the same memories, with all their records, once it has imported another's exports.
func (h *history) checkExports(empty []byte) {
	from, folder := pick(h, h.machines), pick(h, folders)
	to := newMachine(h.t, "E", 0, empty)
	h.export(from, folder)
	path := h.exports[len(h.exports)-1].path
	content, err := curate.ReadExport(to.in(folder), path)
	must(h.t, err)
	_, err = curate.Import(to.in(folder), content, curate.ImportOptions{})
	must(h.t, err)
	want, got := from.histories(folder), to.histories(folder)
	if got != want {
		h.t.Errorf("in %s, only %s has\n%s\nand only its import\n%s", folder, from.name, only(want, got), only(got, want))
	}
}

// histories lists the records of every memory.
func (m *machine) histories(folder string) string {
	stores, err := m.in(folder).Stores()
	must(m.t, err)
	var lines []string
	for _, st := range stores {
		must(m.t, st.Each(store.Filter{}, func(row store.Row) error {
			v, err := st.View(row.ID)
			for _, r := range v.Records {
				lines = append(lines, fmt.Sprintln(row.ID, row.Text, r.ID, r.Type, r.Field))
			}
			return err
		}))
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}
