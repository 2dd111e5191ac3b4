package vector

import (
	"encoding/binary"
	"iter"
	"math"
)

// Sketches are a group of vectors in rough: the group's centre as float32s,
// then for each member its slot (uint16), a scale and a bias (float32), and on
// which side of the centre each dimension lies. Plain signs would say little,
// since many models put all their vectors in one narrow cone.
type Sketches []byte

const (
	slotBytes  = 2
	floatBytes = 4
)

func signBytes(dimensions int) int { return (dimensions + 7) / 8 }

func appendFloat(b []byte, x float32) []byte {
	return binary.LittleEndian.AppendUint32(b, math.Float32bits(x))
}

func floatAt(b []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(b)) }

// NewSketches sketches up to 65,536 vectors of one dimension. A slot may be empty.
func NewSketches(members []Packed) Sketches {
	var centre []float32
	var slots []int
	var units [][]float32
	for slot, p := range members {
		if len(centre) == 0 {
			centre = make([]float32, len(p))
		}
		if len(p) > 0 && len(p) == len(centre) {
			slots, units = append(slots, slot), append(units, p.unit())
		}
	}
	for _, unit := range units {
		for i, x := range unit {
			centre[i] += x / float32(len(units))
		}
	}
	s := Sketches{}
	for _, x := range centre {
		s = appendFloat(s, x)
	}
	for member, unit := range units {
		signs := make([]byte, signBytes(len(centre)))
		var sum, squares, along, alongSigns float32
		for i, x := range unit {
			offset, sign := x-centre[i], float32(-1)
			if offset > 0 {
				signs[i/8] |= 1 << (i % 8)
				sign = 1
			}
			sum, squares = sum+sign*offset, squares+offset*offset
			along, alongSigns = along+centre[i]*offset, alongSigns+centre[i]*sign
		}
		// The bias makes the estimate exact for a query at the centre, and the
		// scale for one at the member.
		scale := squares / max(sum, math.SmallestNonzeroFloat32)
		s = binary.LittleEndian.AppendUint16(s, uint16(slots[member]))
		s = append(appendFloat(appendFloat(s, scale), along-scale*alongSigns), signs...)
	}
	return s
}

// Estimates yields each member's slot and its rough cosine with the query.
func (q Query) Estimates(s Sketches) iter.Seq2[int, float32] {
	return func(yield func(int, float32) bool) {
		header, size := floatBytes*len(q.unit), slotBytes+2*floatBytes+len(q.sums)
		if len(s) < header {
			return
		}
		var shared float32
		for i, x := range q.unit {
			shared += x * floatAt(s[floatBytes*i:])
		}
		for rest := s[header:]; len(rest) >= size; rest = rest[size:] {
			var sum float32
			for i, signs := range rest[slotBytes+2*floatBytes : size] {
				sum += q.sums[i][signs]
			}
			scale, bias := floatAt(rest[slotBytes:]), floatAt(rest[slotBytes+floatBytes:])
			if !yield(int(binary.LittleEndian.Uint16(rest)), shared+scale*sum+bias) {
				return
			}
		}
	}
}
