package rank

import (
	"fmt"
	"slices"
	"testing"

	"carryover/src/internal/memory"
)

func hit(id string, score float64) Hit { return Hit{Memory: memory.Memory{ID: id}, Score: score} }

func TestMeaningDecidesWhereWordsFindLittle(t *testing.T) {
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

func TestTheOneCloseHitIsNotBuriedByPartialMatches(t *testing.T) {
	byWords := []Hit{hit("full match", 1)}
	for i := range FusionDepth {
		byWords = append(byWords, hit(fmt.Sprint("half the words ", i), 0.7))
	}
	for _, byMeaning := range [][]Hit{{hit("the same meaning", 0.9)}, {hit("the same meaning", 0.9), hit("barely", 0.1)}} {
		fused := Fuse(byWords, byMeaning)
		if fused[0].ID != "full match" || fused[1].ID != "the same meaning" {
			t.Errorf("with %d close hits, the first two are %q and %q", len(byMeaning), fused[0].ID, fused[1].ID)
		}
	}
}
