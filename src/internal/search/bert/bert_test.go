package bert

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestTextsAreCutIntoKnownPieces(t *testing.T) {
	pieces := strings.Fields("[CLS] [SEP] [UNK] cafe round ##ing ##s - $ 数 据")
	v := vocabulary{}
	for number, piece := range pieces {
		v[piece] = number
	}
	for text, want := range map[string]string{
		"":                    "[CLS] [SEP]",
		"Café\u00a0ROUNDINGS": "[CLS] cafe round ##ing ##s [SEP]",
		"round-$roundx":       "[CLS] round - $ [UNK] [SEP]",
		"数据ro\u200bund\xff":   "[CLS] 数 据 round [SEP]",
		"roundings roundings": "[CLS] round ##ing ##s round [SEP]",
	} {
		var got []string
		for _, token := range v.tokens(text, 6) {
			got = append(got, pieces[token])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q is cut into %q", text, got)
		}
	}
}

func TestALinearLayerIsTheSameOnEveryProcessor(t *testing.T) {
	counting := func(rows, columns int) matrix {
		m := newMatrix(rows, columns)
		for i := range m.values {
			m.values[i] = float32(i%7 - 3)
		}
		return m
	}
	l := linear{weights: counting(5, 40), bias: []float32{1, 2, 3, 4, 5}}
	x := counting(11, 40)
	want := newMatrix(11, 5)
	for i := range want.values {
		want.values[i] = l.bias[i%5]
		for j, weight := range l.weights.row(i % 5) {
			want.values[i] += weight * x.row(i / 5)[j]
		}
	}
	defer func(actual func() bool) { hasVectorUnit = actual }(hasVectorUnit)
	for _, accelerated := range []bool{true, false} {
		hasVectorUnit = func() bool { return accelerated }
		for threads := 1; threads <= 4; threads++ {
			if got := l.apply(x, threads); !slices.Equal(got.values, want.values) {
				t.Errorf("with %d threads, accelerated %v: %v", threads, accelerated, got.values)
			}
		}
	}
}

func TestGELUHoldsAtTheExtremes(t *testing.T) {
	inputs := []float32{-1000, -20, -1, 0, 0.5, 3, 20, 1000}
	got := matrix{values: slices.Clone(inputs), rows: 1, columns: len(inputs)}
	gelu(got)
	for i, x := range inputs {
		want := float64(x) * (1 + math.Erf(float64(x)/math.Sqrt2)) / 2
		if !(math.Abs(float64(got.values[i])-want) < 0.001) {
			t.Errorf("gelu(%v) is %v, not %v", x, got.values[i], want)
		}
	}
}

func TestAFileThatIsNoModelIsRefused(t *testing.T) {
	for _, content := range []string{"", "<html></html>", "\x02\x00\x00\x00\x00\x00\x00\x00{}"} {
		path := filepath.Join(t.TempDir(), WeightsFile)
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Open(path, path); err == nil {
			t.Errorf("%q opens", content)
		}
	}
}
