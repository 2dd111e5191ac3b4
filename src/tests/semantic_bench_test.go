//go:build unix

package tests

import (
	"errors"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"carryover/src/internal/model/modeltest"
)

// BenchmarkSemanticSearch times a fresh `carryover search` over 100,000 vectors
// of 768 dimensions, the mock endpoint's answer included. One word of the query
// is in 1,000 memories.
func BenchmarkSemanticSearch(b *testing.B) {
	server := modeltest.Ollama(b)
	// The query "probeN" means the same as the one memory that ends in "itemN".
	server.Embed(func(_ modeltest.Call, text string) []float32 {
		seed := fnv.New64()
		seed.Write([]byte(strings.Replace(text[strings.LastIndex(text, " ")+1:], "probe", "item", 1)))
		random, v := rand.New(rand.NewPCG(seed.Sum64(), 1)), make([]float32, 768)
		for i := range v {
			v[i] = float32(random.IntN(199) - 99)
		}
		return v
	})
	dir := b.TempDir()
	run := func(provider string, args ...string) (string, time.Duration) {
		cmd := exec.Command(binary, args...)
		cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "CARRYOVER_EMBEDDINGS_PROVIDER=" + provider, "CARRYOVER_OLLAMA_URL=" + server.URL}
		out, err := cmd.CombinedOutput()
		if err != nil {
			b.Fatal(errors.Join(err, errors.New(string(out))))
		}
		return string(out), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	// Letters for digits, or the index would split each word from its number.
	word := func(stem string, n int) string {
		return stem + strings.Map(func(r rune) rune { return rune("bcfghkmpwz"[r-'0']) }, fmt.Sprintf("%05d", n))
	}
	var export strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&export, `{"kind":%q,"text":"About %s: %s"}`+"\n", []string{"episode", "fact"}[i%2], word("topic", i%100), word("item", i))
	}
	if err := os.WriteFile(filepath.Join(dir, "export.jsonl"), []byte(export.String()), 0o600); err != nil {
		b.Fatal(err)
	}
	run("ollama", "import", "export.jsonl")
	run("ollama", "compress")
	for _, c := range []struct{ name, provider, query, flag string }{
		{"words alone", "none", "item", "--limit=10"},
		{"fused", "ollama", "probe", "--limit=10"},
		{"fused in one kind", "ollama", "probe", "--kind=fact"},
	} {
		b.Run(c.name, func(b *testing.B) {
			var cpu time.Duration
			for i := 1; b.Loop(); i = (i + 7918) % 100_000 {
				out, took := run(c.provider, "search", c.flag, word("topic", (i+2)%100)+" "+word(c.query, i))
				if cpu += took; !strings.Contains(out, word("item", i)) {
					b.Fatalf("%s is not in:\n%s", word("item", i), out)
				}
			}
			b.ReportMetric(float64(cpu.Milliseconds())/float64(b.N), "cpu-ms/op")
		})
	}
}
