package record_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/sync/record"
)

var noon = time.Date(2026, 3, 14, 12, 0, 0, 0, time.UTC)

func first() record.Record {
	r, _ := record.State{}.Advance(&memory.Memory{
		ID: "m", Kind: memory.Fact, Status: memory.Active, Source: memory.ByRule, Text: "Deploys go out on Tuesdays.", UpdatedAt: noon,
	})
	return r
}

// changed is r after a change on a machine whose clock is off by so much.
func changed(r record.Record, clockError time.Duration, change func(*memory.Memory)) record.Record {
	m := *first().Memory
	if r.Memory != nil {
		m = *r.Memory
	}
	change(&m)
	m.UpdatedAt = noon.Add(clockError)
	next, _ := record.StateOf(r).Advance(record.Portable(m))
	return next
}

func edit(text string) func(*memory.Memory) {
	return func(m *memory.Memory) { m.Text, m.Source, m.Edited = text, memory.ByUser, true }
}

const year = 365 * 24 * time.Hour

func TestALaterChangeWinsWhateverItsClockSaid(t *testing.T) {
	pinned := changed(first(), year, func(m *memory.Memory) { m.Pinned = true })
	unpinned := changed(pinned, -year, func(m *memory.Memory) { m.Pinned = false })
	if record.Merge(pinned, unpinned).Memory.Pinned {
		t.Error("the pin from the machine whose clock is ahead has stayed")
	}
}

func TestChangesToDifferentPartsAreAllKept(t *testing.T) {
	pinned := changed(first(), 0, func(m *memory.Memory) { m.Pinned = true })
	done := changed(first(), 0, func(m *memory.Memory) { m.Status = memory.Done })
	edited := changed(first(), -year, edit("Deploys go out on Mondays."))
	m := record.Merge(record.Merge(pinned, edited), done).Memory
	if !m.Pinned || m.Status != memory.Done || m.Text != edited.Memory.Text {
		t.Errorf("merged into %+v", m)
	}
}

func TestAnEditIsLostOnlyToOneThatHadNotSeenIt(t *testing.T) {
	mondays := changed(first(), 0, edit("Deploys go out on Mondays."))
	fridays := changed(first(), time.Hour, edit("Deploys go out on Fridays."))
	lost, ok := record.LostEdit(fridays, mondays)
	if !ok || lost.Text != mondays.Memory.Text || lost.SupersededBy != "m" || !lost.IsEarlierWording() {
		t.Errorf("of two edits at once, %+v was kept", lost)
	}
	for _, older := range []record.Record{first(), mondays} {
		lost, ok = record.LostEdit(older, changed(mondays, -year, edit("Deploys go out daily.")))
		if ok {
			t.Errorf("an edit that followed another kept %q", lost.Text)
		}
	}
}

func TestMergeIsCommutativeAssociativeAndIdempotent(t *testing.T) {
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 0))
		all := []record.Record{first()}
		pick := func() record.Record { return all[random.IntN(len(all))] }
		for range 30 {
			all = append(all, randomSuccessor(random, pick(), pick()))
		}
		for range 50 {
			a, b, c := pick(), pick(), pick()
			ab := record.Merge(a, b)
			switch {
			case ab.Digest() != record.Merge(b, a).Digest():
				t.Fatalf("seed %d: the order matters for %+v and %+v", seed, a, b)
			case record.Merge(ab, c).Digest() != record.Merge(a, record.Merge(b, c)).Digest():
				t.Fatalf("seed %d: the grouping matters for %+v, %+v and %+v", seed, a, b, c)
			case record.Merge(ab, a).Digest() != ab.Digest(), record.Merge(a, a).Digest() != a.Digest():
				t.Fatalf("seed %d: a repeat matters for %+v and %+v", seed, a, b)
			case ab.Check() != nil:
				t.Fatalf("seed %d: %v: %+v", seed, ab.Check(), ab)
			}
		}
	}
}

func randomSuccessor(random *rand.Rand, r, other record.Record) record.Record {
	word := fmt.Sprint("word", random.IntN(4))
	changes := []func(*memory.Memory){
		edit(word),
		func(m *memory.Memory) { m.Text = word },
		func(m *memory.Memory) { m.Pinned = !m.Pinned },
		func(m *memory.Memory) { m.Files = []string{word} },
		func(m *memory.Memory) { m.Evidence.Quote = word },
		func(m *memory.Memory) { m.Kind = memory.Kinds[random.IntN(len(memory.Kinds))] },
		func(m *memory.Memory) { m.Status = memory.Statuses[random.IntN(len(memory.Statuses))] },
		func(m *memory.Memory) {
			m.Sightings = memory.UniteSightings(m.Sightings, []memory.Sighting{{Source: word, At: noon.AddDate(0, 0, random.IntN(2))}})
		},
	}
	switch roll := random.IntN(20); {
	case roll == 0:
		return record.StateOf(r).Retract(r.ID, word)
	case roll < 4:
		return record.Merge(r, other)
	}
	return changed(r, time.Duration(random.IntN(3)-1)*year, changes[random.IntN(len(changes))])
}
