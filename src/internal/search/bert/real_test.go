//go:build e2e

package bert

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/viterin/vek/vek32"
)

func realModel(t testing.TB) *Model {
	folder := os.Getenv("CARRYOVER_TEST_MODEL")
	m, err := Open(filepath.Join(folder, WeightsFile), filepath.Join(folder, VocabularyFile))
	if err != nil {
		t.Fatalf("%v; run `. .ci/tools` first", err)
	}
	t.Cleanup(func() { _ = m.Close() })
	return m
}

// The tokens are those of Hugging Face's tokenizers. The vectors are from a separate encoder
// in NumPy, which agrees with ONNX Runtime on all-MiniLM-L6-v2.
func TestE5GivesTheReferenceVectors(t *testing.T) {
	m := realModel(t)
	const odd = "passage: Café's get_userID() costs $3.50 — non-trivial ✓ 数据库 Ünïcode\tПривет"
	tokens := []int{
		101, 6019, 1024, 7668, 1005, 1055, 2131, 1035, 5310, 3593, 1006, 1007, 5366, 1002, 1017, 1012, 2753,
		1517, 2512, 1011, 20610, 100, 100, 100, 100, 27260, 1194, 16856, 10325, 25529, 15290, 22919, 102,
	}
	if got := m.vocabulary.tokens(odd, maxTokens); !slices.Equal(got, tokens) {
		t.Errorf("the tokens are %v", got)
	}
	long := "passage: " + strings.Repeat("We keep sessions in Redis, because Postgres locks timed out under load. ", 12)
	for text, start := range map[string][]float32{
		"query: why is the total off by a cent?": {-0.0685, 0.0598, 0.0011, 0.0170, -0.0084, -0.0268},
		odd:                                      {-0.1034, -0.0031, 0.0019, -0.0064, -0.0379, 0.0349},
		long:                                     {-0.0720, -0.0057, 0.0140, -0.0075, -0.0095, -0.0065},
	} {
		got := m.Embed("a neighbour changes nothing", text)[1]
		for i, want := range start {
			if !(math.Abs(float64(got[i]-want)) < 0.0005) {
				t.Fatalf("the vector of %q starts with %v", text, got[:len(start)])
			}
		}
	}
}

// BenchmarkEmbed times a query and a passage on one core, and without the vector unit as on Arm.
func BenchmarkEmbed(b *testing.B) {
	m := realModel(b)
	actual := hasVectorUnit()
	for _, c := range []struct {
		name        string
		words       int
		accelerated bool
	}{{"plain/16 tokens", 14, false}, {"plain/128 tokens", 126, false}, {"best/16 tokens", 14, actual}, {"best/128 tokens", 126, actual}} {
		vek32.SetAcceleration(c.accelerated)
		hasVectorUnit = func() bool { return c.accelerated }
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				m.Embed(strings.Repeat("word ", c.words))
			}
		})
	}
}
