// Package vector stores embeddings compactly and finds the nearest ones.
//
// A search reads one bit for each dimension of every vector, and one byte for
// each dimension of only the most promising.
package vector

import (
	"cmp"
	"math"
	"slices"
)

// Packed is a vector's direction, as one signed byte for each dimension.
type Packed []byte

// Pack scales v so that its largest part uses a byte's whole range.
func Pack(v []float32) Packed {
	var largest float64
	for _, x := range v {
		largest = max(largest, math.Abs(float64(x)))
	}
	p := make(Packed, len(v))
	for i := 0; i < len(v) && largest > 0; i++ {
		p[i] = byte(int8(math.Round(float64(v[i]) / largest * math.MaxInt8)))
	}
	return p
}

func (p Packed) unit() []float32 {
	v := make([]float32, len(p))
	for i, b := range p {
		v[i] = float32(int8(b))
	}
	return normalize(v)
}

func normalize(v []float32) []float32 {
	var squares float64
	for _, x := range v {
		squares += float64(x) * float64(x)
	}
	for i, length := 0, math.Sqrt(squares); i < len(v) && length > 0; i++ {
		v[i] = float32(float64(v[i]) / length)
	}
	return v
}

// Query is a vector prepared for comparing with many.
type Query struct {
	unit []float32
	// sums holds, for each byte of a sketch and each of its values, the sum of
	// the query's eight parts under those signs.
	sums [][256]float32
}

// NewQuery prepares v.
func NewQuery(v []float32) Query {
	q := Query{unit: normalize(slices.Clone(v)), sums: make([][256]float32, signBytes(len(v)))}
	for i, x := range q.unit {
		for signs := range 256 {
			q.sums[i/8][signs] += x * float32(signs>>(i%8)&1*2-1)
		}
	}
	return q
}

// Cosine is how alike the query and p are, from -1 to 1. It is 0 for a vector
// of another dimension or of no length.
func (q Query) Cosine(p Packed) float32 {
	if len(p) != len(q.unit) {
		return 0
	}
	var dot float32
	var squares int
	for i, b := range p {
		x := int(int8(b))
		dot += q.unit[i] * float32(x)
		squares += x * x
	}
	return dot / float32(math.Sqrt(float64(max(squares, 1))))
}

// Match is a vector's number and its likeness to a query.
type Match struct {
	N     int64
	Score float32
}

// Best keeps the highest of the scores that it is offered.
type Best struct {
	limit   int
	floor   float32
	matches []Match
}

// NewBest keeps up to limit matches.
func NewBest(limit int) *Best { return &Best{limit: limit, floor: -math.MaxFloat32} }

// Offer considers one match.
func (b *Best) Offer(n int64, score float32) {
	if score > b.floor {
		b.matches = append(b.matches, Match{n, score})
	}
	if len(b.matches)/2 > b.limit {
		b.Matches() // which drops the worse half
	}
}

// Matches lists those kept, best first.
func (b *Best) Matches() []Match {
	slices.SortFunc(b.matches, func(x, y Match) int { return cmp.Or(cmp.Compare(y.Score, x.Score), cmp.Compare(y.N, x.N)) })
	if len(b.matches) > b.limit {
		b.floor, b.matches = b.matches[b.limit].Score, b.matches[:b.limit]
	}
	return b.matches
}
