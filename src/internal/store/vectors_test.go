package store

import (
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/store/vectors"
)

func TestNearestWithAndWithoutSketches(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	s, err := Open(filepath.Join(t.TempDir(), "memory.db"), Options{Create: true})
	check(err)
	defer s.Close()
	vectorOf := func(n int64) (v []float32) {
		for random := rand.New(rand.NewPCG(uint64(n), 1)); len(v) < 96; {
			v = append(v, float32(random.NormFloat64()))
		}
		return v
	}
	const count, todo = 2500, 1500
	check(s.Write(func(tx *Tx) error {
		for n := int64(1); n <= count; n++ {
			m := memory.Memory{ID: strconv.FormatInt(n, 10), Kind: memory.Episode, Text: "text", CreatedAt: time.Unix(n, 0)}
			if n == todo {
				m.Kind = memory.Todo
			}
			_, err := tx.Insert(m)
			check(err)
			check(s.SetVector(Row{Memory: m, N: n}, vectorOf(n)))
		}
		return nil
	}))
	nearest := func(to int64, f Filter) int64 {
		matches, err := s.Nearest(vectorOf(to), f, 1)
		check(err)
		return matches[0].N
	}
	for range 2 {
		for _, n := range []int64{1, vectors.BlockSize - 1, vectors.BlockSize, count} {
			if got := nearest(n, Filter{}); got != n {
				t.Errorf("nearest to %d is %d", n, got)
			}
			if got := nearest(n, Filter{Kinds: []memory.Kind{memory.Todo}}); got != todo {
				t.Errorf("the only todo is not %d", got)
			}
		}
		check(s.MemoryVectors().Sketch())
	}

	old, err := s.Get("7")
	check(err)
	check(s.Write(func(tx *Tx) error {
		_, err := tx.Update("7", func(m *memory.Memory) { m.Text = "rewritten" })
		return err
	}))
	check(s.SetVector(old, vectorOf(7))) // computed before the rewrite
	missing, err := s.MemoryVectors().Missing(count, 10)
	check(err)
	if len(missing) != 1 || nearest(7, Filter{}) == 7 || nearest(8, Filter{}) != 8 {
		t.Errorf("after a rewrite, %d lack a vector, and the old one finds %d", len(missing), nearest(7, Filter{}))
	}
}
