package vector

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// cloud draws vectors around a point at the given distance from the origin.
// Far out they lie in a narrow cone, as some models' do.
func cloud(count, dimensions int, distance float64) [][]float32 {
	random := rand.New(rand.NewPCG(1, 2))
	vectors := make([][]float32, count)
	for n := range vectors {
		for i := range dimensions {
			vectors[n] = append(vectors[n], float32(random.NormFloat64()+distance*math.Sin(float64(i))))
		}
	}
	return vectors
}

func TestPackingKeepsTheCosine(t *testing.T) {
	vectors := cloud(50, 100, 1)
	q := NewQuery(vectors[0])
	for _, v := range vectors {
		var exact float32
		for i, x := range normalize(slices.Clone(v)) {
			exact += x * q.unit[i]
		}
		if got := q.Cosine(Pack(v)); math.Abs(float64(got-exact)) > 0.005 {
			t.Errorf("%v for %v", got, exact)
		}
	}
	if got := q.Cosine(Pack(make([]float32, 100))); got != 0 {
		t.Errorf("a vector of no length scores %v", got)
	}
}

// Unrelated random vectors are the hard case: none is clearly the nearest.
func TestSketchesShortlistTheNearest(t *testing.T) {
	for _, distance := range []float64{0, 4} {
		vectors := cloud(4020, 381, distance)
		members := []Packed{nil}
		for _, v := range vectors[20:] {
			members = append(members, Pack(v))
		}
		sketches, found := NewSketches(members), 0
		for _, v := range vectors[:20] {
			q, rough, exact := NewQuery(v), NewBest(200), NewBest(5)
			for slot, score := range q.Estimates(sketches) {
				rough.Offer(int64(slot), score)
				exact.Offer(int64(slot), q.Cosine(members[slot]))
			}
			for _, want := range exact.Matches() {
				if slices.ContainsFunc(rough.Matches(), func(m Match) bool { return m.N == want.N }) {
					found++
				}
			}
		}
		if t.Logf("distance %v: %d of 100", distance, found); found < 90 {
			t.Fail()
		}
	}
}
