//go:build unix && e2e

package tests

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

// smallModelFile follows the line that names the model's folder. The model loops, so its answers are bounded.
const smallModelFile = `
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER num_thread 1
PARAMETER num_predict 320
`

// serveSmallModel starts the pinned Ollama on loopback, at a low priority, with the pinned model as "small". It returns the address.
func serveSmallModel(t *testing.T) string {
	program, weights := os.Getenv("CARRYOVER_TEST_OLLAMA"), os.Getenv("CARRYOVER_TEST_KEEPER")
	if program == "" || weights == "" {
		t.Skip("CARRYOVER_TEST_OLLAMA or CARRYOVER_TEST_KEEPER is not set; `. .ci/tools` sets both")
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	address, home := free.Addr().String(), t.TempDir()
	must(t, free.Close())
	ollama := func(args ...string) *exec.Cmd {
		cmd := exec.Command("nice", append([]string{program}, args...)...)
		cmd.Env = []string{"HOME=" + home, "OLLAMA_HOST=" + address, "OLLAMA_NO_CLOUD=1"}
		return cmd
	}
	server := ollama("serve")
	must(t, server.Start())
	t.Cleanup(func() {
		must(t, server.Process.Signal(syscall.SIGTERM)) // which lets it end the process that runs the model
		_ = server.Wait()
	})
	eventually(t, "Ollama answers", func() bool { return ollama("list").Run() == nil })
	modelFile := filepath.Join(home, "Modelfile")
	putFile(t, modelFile, "FROM "+weights+smallModelFile)
	out, err := ollama("create", "small", "-f", modelFile).CombinedOutput()
	if err != nil {
		t.Fatalf("import the model: %v: %s", err, out)
	}
	return "http://" + address
}

func TestReallySmallModelLosesNothingAndTeachesNothing(t *testing.T) {
	m := newMachine(t, "CARRYOVER_SUMMARIZER=ollama", "CARRYOVER_OLLAMA_MODEL=small", "CARRYOVER_OLLAMA_URL="+serveSmallModel(t))
	sample, err := filepath.Abs("../../sample/earlier/gift-cards.jsonl") // the others take minutes, since it loops on them
	must(t, err)
	m.run("import", "--project", m.project, sample)
	before := m.run("export")
	o := m.try("", "learn")
	t.Log(o.stderr)
	wantText(t, "learn", o.stderr, "answer", "Nothing is lost")
	wantNone(t, "learn", o.stderr, "timed out")
	m.wantWaiting(1)
	if m.run("export") != before {
		t.Errorf("the memories have become %q", textsOf(m.list()))
	}
}
