// Package rank finds the memories that match a query or a prompt, and scores
// them. There is one scorer, and its weights are the table in weights.go.
package rank

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
)

// Hit is a memory that was found, and why.
type Hit struct {
	memory.Memory
	// Score is about the share of the query that the memory answers, from 0 to
	// 1, with bonuses on top.
	Score float64 `json:"score"`
	Why   string  `json:"why,omitempty"`

	// Passage is the part of an episode's turn that matches a search best.
	Passage string `json:"passage,omitempty"`
	Origin

	// PassageNumber is that passage's, or 0, in the store whose file is Database.
	PassageNumber int64  `json:"-"`
	Database      string `json:"-"`
	// Cosine is how close a hit by meaning is to the query, without what its neighbours add.
	Cosine float32 `json:"-"`
	// Cue is the one of its cues that called it up.
	Cue string `json:"-"`
	// Narrow marks a one-off variant of a command.
	Narrow bool `json:"-"`
	// Changed says that it took the place of an entry that the window was told.
	Changed bool `json:"-"`
	// Anchored says that one of its files was seen to exist on this machine.
	Anchored bool `json:"-"`

	number int64 // its row in its store
}

// Origin is the session that a search's hit is from.
type Origin struct {
	SessionTitle string `json:"session_title,omitempty"`
	// Resume is the command that goes on with the session, while its transcript exists.
	Resume string `json:"resume,omitempty"`
}

// Load fetches the numbered memories of a store, in no order.
func Load(st workspace.Store, numbers []int64) ([]Hit, error) {
	rows, err := st.Load(numbers)
	if err != nil {
		return nil, fmt.Errorf("load memories: %w", err)
	}
	hits := make([]Hit, len(rows))
	for i, row := range rows {
		hits[i] = HitOf(st, row)
	}
	return hits, nil
}

// LoadActive is Load without the memories that no longer hold.
func LoadActive(st workspace.Store, numbers []int64) ([]Hit, error) {
	hits, err := Load(st, numbers)
	return slices.DeleteFunc(hits, func(h Hit) bool { return h.Status != memory.Active }), err
}

// HitOf is a store's row as a hit.
func HitOf(st workspace.Store, row store.Row) Hit {
	row.Global = st.Global
	row.Project = st.Project
	return Hit{Memory: row.Memory, Database: st.Path(), Narrow: row.Narrow, Anchored: row.Anchored, number: row.N}
}

// lookups keeps the first failure among a ranking's many reads of a store. One that failed has found nothing.
type lookups struct{ err error }

func (l *lookups) keep(err error) { l.err = cmp.Or(l.err, err) }

func (l *lookups) numbers(found []int64, err error) []int64 {
	l.keep(err)
	return found
}

func (l *lookups) outlines(st workspace.Store, numbers []int64, f store.Filter) []store.Outline {
	found, err := st.Outlines(numbers, f)
	l.keep(err)
	return found
}

// Sort puts the best hit first, and among equals the newest.
func Sort(hits []Hit) {
	slices.SortStableFunc(hits, func(a, b Hit) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), b.LastSeen.Compare(a.LastSeen), cmp.Compare(b.number, a.number))
	})
}

// Top sorts hits and keeps the best few.
func Top(hits []Hit, limit int) []Hit {
	Sort(hits)
	return hits[:min(len(hits), limit)]
}

// rarity is BM25's inverse document frequency.
func rarity(holding, total float64) float64 {
	return math.Log(1 + (max(total, holding)-holding+0.5)/(holding+0.5))
}

// best returns the numbers with the highest scores, in order.
func best(scores map[int64]float64, limit int) []int64 {
	type scored struct {
		number int64
		score  float64
	}
	all := make([]scored, 0, len(scores))
	for number, score := range scores {
		all = append(all, scored{number, score})
	}
	slices.SortFunc(all, func(a, b scored) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.number, a.number)) })
	numbers := make([]int64, min(limit, len(all)))
	for i := range numbers {
		numbers[i] = all[i].number
	}
	return numbers
}
