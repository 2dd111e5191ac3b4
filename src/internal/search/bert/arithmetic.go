package bert

import (
	"math"
	"sync"

	"github.com/viterin/vek/vek32"
)

// A matrix is stored row by row. Between layers it has a row for each token.
type matrix struct {
	values        []float32
	rows, columns int
}

func newMatrix(rows, columns int) matrix {
	return matrix{values: make([]float32, rows*columns), rows: rows, columns: columns}
}

func (m matrix) row(i int) []float32 { return m.values[i*m.columns : (i+1)*m.columns] }

// A span is the rows of one text.
type span struct{ from, to int }

func (m matrix) part(s span) matrix {
	return matrix{values: m.values[s.from*m.columns : s.to*m.columns], rows: s.to - s.from, columns: m.columns}
}

func (m matrix) transposed() matrix {
	t := newMatrix(m.columns, m.rows)
	for i := range m.rows {
		for j, value := range m.row(i) {
			t.values[j*t.columns+i] = value
		}
	}
	return t
}

// A linear layer has a row of weights and a bias for each of its outputs.
type linear struct {
	weights matrix
	bias    []float32
}

func (l linear) apply(x matrix, threads int) matrix {
	out := newMatrix(x.rows, l.weights.rows)
	share := (out.columns + threads - 1) / threads
	var others sync.WaitGroup
	for from := share; from < out.columns; from += share {
		others.Go(func() { l.fill(out, x, from, min(from+share, out.columns)) })
	}
	l.fill(out, x, 0, share)
	others.Wait()
	return out
}

// fill computes some columns of out, for as many tokens at a time as stay in the fastest cache.
func (l linear) fill(out, x matrix, from, to int) {
	const cached = 6 << 10 // floats
	batch := max(cached/x.columns, 4)
	accelerated := hasVectorUnit()
	for first := 0; first < x.rows; first += batch {
		end := min(first+batch, x.rows)
		for column := from; column < to; column++ {
			weights, bias := l.weights.row(column), l.bias[column]
			token := first
			for ; !accelerated && token+4 <= end; token += 4 {
				for i, sum := range fourDots(weights, x.values[token*x.columns:]) {
					out.row(token + i)[column] = sum + bias
				}
			}
			for ; token < end; token++ {
				out.row(token)[column] = vek32.Dot(weights, x.row(token)) + bias
			}
		}
	}
}

// hasVectorUnit reports whether vek has instructions for this processor, which it has for none of Arm's.
var hasVectorUnit = sync.OnceValue(func() bool { return vek32.Info().Acceleration })

// fourDots multiplies weights with four rows. A processor adds up four sums side by side in the time of one.
func fourDots(weights, rows []float32) [4]float32 {
	n := len(weights)
	a, b, c, d := rows[:n], rows[n:][:n], rows[2*n:][:n], rows[3*n:][:n]
	var sumA, sumB, sumC, sumD float32
	for i, w := range weights {
		sumA += w * a[i]
		sumB += w * b[i]
		sumC += w * c[i]
		sumD += w * d[i]
	}
	return [4]float32{sumA, sumB, sumC, sumD}
}

type layerNorm struct{ scale, bias []float32 }

func (n layerNorm) apply(x matrix) {
	const epsilon = 1e-12
	for i := range x.rows {
		row := x.row(i)
		vek32.SubNumber_Inplace(row, vek32.Mean(row))
		variance := float64(vek32.Dot(row, row)) / float64(len(row))
		vek32.MulNumber_Inplace(row, float32(1/math.Sqrt(variance+epsilon)))
		vek32.Mul_Inplace(row, n.scale)
		vek32.Add_Inplace(row, n.bias)
	}
}

// maxExponent keeps e to its power, and to its negative, well within a float32.
const maxExponent = 60

func softmax(x []float32) {
	vek32.SubNumber_Inplace(x, vek32.Max(x))
	vek32.MaximumNumber_Inplace(x, -maxExponent)
	vek32.Exp_Inplace(x)
	vek32.DivNumber_Inplace(x, vek32.Sum(x))
}

// gelu is the usual approximation by tanh, written as x / (1 + e^(-1.5958 (x + 0.044715 x³))).
func gelu(x matrix) {
	divisor := make([]float32, x.columns)
	for i := range x.rows {
		row := x.row(i)
		vek32.Mul_Into(divisor, row, row)
		vek32.MulNumber_Inplace(divisor, -1.5957691*0.044715)
		vek32.AddNumber_Inplace(divisor, -1.5957691)
		vek32.Mul_Inplace(divisor, row)
		vek32.MinimumNumber_Inplace(divisor, maxExponent)
		vek32.MaximumNumber_Inplace(divisor, -maxExponent)
		vek32.Exp_Inplace(divisor)
		vek32.AddNumber_Inplace(divisor, 1)
		vek32.Div_Inplace(row, divisor)
	}
}
