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
// of 768 dimensions, the mock endpoint's answer included.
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
	run := func(args ...string) (string, time.Duration) {
		cmd := exec.Command(binary, args...)
		cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "CARRYOVER_EMBEDDINGS_PROVIDER=ollama", "CARRYOVER_OLLAMA_URL=" + server.URL}
		out, err := cmd.CombinedOutput()
		if err != nil {
			b.Fatal(errors.Join(err, errors.New(string(out))))
		}
		return string(out), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	var export strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&export, `{"kind":%q,"text":"About topic%d and subject%d: item%d"}`+"\n", []string{"episode", "fact"}[i%2], i%1000, i%77, i)
	}
	if err := os.WriteFile(filepath.Join(dir, "export.jsonl"), []byte(export.String()), 0o600); err != nil {
		b.Fatal(err)
	}
	run("import", "export.jsonl")
	run("compress")
	for name, flags := range map[string][]string{"all": nil, "one kind": {"--kind", "fact"}} {
		b.Run(name, func(b *testing.B) {
			var cpu time.Duration
			for i := 1; b.Loop(); i = (i + 7918) % 100_000 {
				out, took := run(append([]string{"search", fmt.Sprintf("topic5 subject5 probe%d", i)}, flags...)...)
				if cpu += took; !strings.Contains(out, fmt.Sprintf(" item%d\n", i)) {
					b.Fatalf("item%d is not in:\n%s", i, out)
				}
			}
			b.ReportMetric(float64(cpu.Milliseconds())/float64(b.N), "cpu-ms/op")
		})
	}
}
