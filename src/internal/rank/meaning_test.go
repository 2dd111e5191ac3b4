package rank

import (
	"slices"
	"testing"

	"carryover/src/internal/memory"
)

func TestMeaningDecidesWhereWordsFindLittle(t *testing.T) {
	hit := func(id string, score float64) Hit { return Hit{Memory: memory.Memory{ID: id}, Score: score} }
	for _, scale := range []float64{0.05, 1} { // each model has its own
		byWords := []Hit{hit("full match", 1), hit("one word", 0.25), hit("a word and the meaning", 0.2)}
		byMeaning := []Hit{hit("meaning alone", 0.6*scale), hit("a word and the meaning", 0.5*scale), hit("barely", 0.05*scale)}
		var order []string
		for _, h := range Fuse(byWords, byMeaning) {
			order = append(order, h.ID)
		}
		if !slices.Equal(order, []string{"full match", "a word and the meaning", "meaning alone", "one word", "barely"}) {
			t.Errorf("at scale %v: %q", scale, order)
		}
	}
}
