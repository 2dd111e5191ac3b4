//go:build unix

package tests

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"carryover/src/bench/sample"
	"carryover/src/internal/vault/vaulttest"
)

// BenchmarkViewer times the viewer's answers over 100,000 memories of 40 words
// in 4,000 sessions, and a generated vault of 10,000 notes.
func BenchmarkViewer(b *testing.B) {
	var export bytes.Buffer
	vocabulary := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 3, 50_000)
	for i := range 100_000 {
		words := make([]string, 40)
		for j := range words {
			words[j] = sample.New(1).Ranked(int(vocabulary.Uint64()))
		}
		fmt.Fprintf(&export, `{"kind":%q,"text":%q,"session_id":"s%d","files":["f%d.go"],"created_at":%q}`+"\n",
			[]string{"episode", "episode", "fact", "decision"}[i%4], strings.Join(words, " "), i/25, i%700, time.Unix(1.7e9+300*int64(i), 0).Format(time.RFC3339))
	}
	dir, notes := b.TempDir(), vaulttest.Generate(b, 10_000)
	command := func(args ...string) *exec.Cmd {
		cmd := exec.Command(binary, args...)
		cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "CARRYOVER_VAULT=" + notes.Root}
		return cmd
	}
	must(b, os.WriteFile(filepath.Join(dir, "export.jsonl"), export.Bytes(), 0o600))
	must(b, command("import", "export.jsonl").Run())
	must(b, command("graph", "build").Run())

	server := command("web", "--no-open")
	stdout, err := server.StdoutPipe()
	must(b, err)
	must(b, server.Start())
	defer func() { _, _ = server.Process.Signal(os.Interrupt), server.Wait() }()
	address, err := bufio.NewReader(stdout).ReadString('\n')
	must(b, err)
	origin, token, _ := strings.Cut(strings.TrimSpace(address), "/?")

	for _, route := range [][3]string{
		{"first-page", "memories?", `"total":100000`},
		{"last-page", "memories?offset=99950", `"session_id":"s0"`},
		{"search", "memories?q=" + sample.New(1).Ranked(40) + "+" + sample.New(1).Ranked(900), `"score"`},
		{"timeline", "timeline?", `"total":4000`},
		{"graph", "graph?", `"more":true`},
	} {
		b.Run(route[0], func(b *testing.B) {
			for b.Loop() {
				response, err := http.Get(origin + "/api/" + route[1] + "&" + token)
				must(b, err)
				body, _ := io.ReadAll(response.Body)
				if must(b, response.Body.Close()); !bytes.Contains(body, []byte(route[2])) {
					b.Fatalf("the answer lacks %s: %.300s", route[2], body)
				}
			}
		})
	}
}
