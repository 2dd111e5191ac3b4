//go:build unix && e2e

package tests

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"carryover/src/internal/model"
	"carryover/src/internal/project/config"
	"carryover/src/internal/store"
)

// BenchmarkBuiltInSearch times a fresh `carryover search` over 100,000 turns, from loading the model to the last line.
// To embed them would take hours, so their vectors are one real vector with noise added.
func BenchmarkBuiltInSearch(b *testing.B) {
	const count = 100_000
	check := func(err error) {
		b.Helper()
		if err != nil {
			b.Fatal(err)
		}
	}
	home := b.TempDir()
	run := func(provider string, args ...string) time.Duration {
		cmd := exec.Command(binary, args...)
		cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "CARRYOVER_EMBEDDINGS_PROVIDER=" + provider}
		out, err := cmd.CombinedOutput()
		if err != nil || strings.Contains(string(out), "words alone") {
			b.Fatalf("%v: %s", err, out)
		}
		return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	var export strings.Builder
	for i := range count {
		topic := "layout"
		if i%100 == 0 {
			topic = "rounding"
		}
		fmt.Fprintf(&export, `{"kind":"episode","session_id":"s%d","text":"Turn %d was about %s"}`+"\n", i/50, i, topic)
	}
	check(os.WriteFile(filepath.Join(home, "export.jsonl"), []byte(export.String()), 0o600))
	run("none", "import", "export.jsonl")
	run("none", "compress")

	env := config.Env{Home: home, Getenv: func(string) string { return "" }}
	builtin, err := model.ChooseBuiltin(env, "")
	check(err)
	check(builtin.CopyFrom(os.Getenv("CARRYOVER_TEST_MODEL"), io.Discard))
	embedder, err := model.ChooseEmbedder(env, config.Settings{Embeddings: config.Embeddings{Provider: "builtin"}})
	check(err)
	near, err := embedder.Embed(b.Context(), []string{"We changed how invoices are rounded"})
	check(err)
	databases, _ := filepath.Glob(filepath.Join(env.DataDir(), "projects/*/memory.db"))
	st, err := store.Open(databases[0], store.Options{})
	check(err)
	check(st.Write(func(tx *store.Tx) error {
		random, v := rand.New(rand.NewPCG(1, 1)), make([]float32, len(near[0]))
		check(tx.UseSpace(store.Space{Model: embedder.Space(), Dimensions: len(v)}))
		for n := range int64(count) {
			for i := range v {
				v[i] = near[0][i] + float32(random.NormFloat64())/50
			}
			check(tx.MemoryVectors().Set(n+1, v))
		}
		return nil
	}))
	check(st.MemoryVectors().Sketch())
	check(st.Close())

	for _, provider := range []string{"none", "builtin"} {
		b.Run(provider, func(b *testing.B) {
			var cpu time.Duration
			fastest := time.Hour
			for b.Loop() {
				start := time.Now()
				cpu += run(provider, "search", "why did we change the rounding of invoices last time?")
				fastest = min(fastest, time.Since(start))
			}
			b.ReportMetric(float64(cpu.Milliseconds())/float64(b.N), "cpu-ms/op")
			b.ReportMetric(float64(fastest.Milliseconds()), "fastest-ms")
		})
	}
}
