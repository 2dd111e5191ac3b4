// Command recall measures how well carryover finds what is asked for. It drives
// the binary from outside, as a user or the client would.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
)

func main() {
	binary := flag.String("bin", "build/carryover", "the binary to measure")
	data := flag.String("data", "../shared/data", "the folder that holds locomo/, transcripts/ and histories/")
	only := flag.String("only", "", "locomo, replay, said or scale")
	flag.Parse()
	if err := measure(*binary, *data, *only); err != nil {
		fmt.Fprintln(os.Stderr, "bench-recall:", err)
		os.Exit(1)
	}
}

func measure(binary, data, only string) error {
	scratch, err := os.MkdirTemp("", "carryover-recall")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	binary, err = filepath.Abs(binary)
	if err != nil {
		return err
	}
	for _, part := range []struct {
		name, folder string
		run          func(product, string) error
	}{
		{"locomo", "locomo", locomo}, {"replay", "transcripts", replay},
		{"said", "histories", allThatWasSaid}, {"scale", ".", searchAtScale},
	} {
		folder, _ := filepath.Abs(filepath.Join(data, part.folder))
		_, missing := os.Stat(folder)
		if missing != nil {
			fmt.Printf("Skipped %s: there is no %s.\n", part.name, folder)
		} else if only == "" || only == part.name {
			err = errors.Join(err, part.run(product{binary: binary, home: filepath.Join(scratch, part.name)}, folder))
		}
	}
	return err
}

// product is carryover with a home of its own, in one project.
type product struct {
	binary, home, dir string
	env               []string
}

// in starts a project: a repository with nothing in it.
func (p product) in(name string) (product, error) {
	p.dir = filepath.Join(p.home, "work", name)
	return p, os.MkdirAll(filepath.Join(p.dir, ".git"), 0o700)
}

func (p product) run(stdin []byte, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(p.binary, args...)
	cmd.Env = append([]string{"HOME=" + p.home, "TZ=UTC", "CARRYOVER_SUMMARIZER=none"}, p.env...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = p.dir, bytes.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("carryover %s: %w: %s", args[0], err, &stderr)
	}
	if len(p.env) > 0 && stderr.Len() > 0 && args[0] == "search" {
		return nil, fmt.Errorf("the ranking was not fused: %s", &stderr)
	}
	return out, nil
}

func (p product) memories(args ...string) (found []memory.Memory, err error) {
	out, err := p.run(nil, args...)
	if err == nil {
		err = json.Unmarshal(out, &found)
	}
	return found, err
}

// take imports memories through a file, as an export.
func (p product) take(memories []memory.Memory) error {
	var lines []byte
	for _, m := range memories {
		line, err := json.Marshal(m)
		if err != nil {
			return err
		}
		lines = append(append(lines, line...), '\n')
	}
	if len(lines) == 0 {
		return nil
	}
	file := filepath.Join(p.home, "memories.jsonl")
	if err := os.WriteFile(file, lines, 0o600); err != nil {
		return err
	}
	_, err := p.run(nil, "import", file)
	return err
}

// mean averages what it is given, as a percentage.
type mean struct {
	sum float64
	n   int
}

func (m *mean) add(share float64) { m.sum, m.n = m.sum+share, m.n+1 }

func (m *mean) count(hit bool) {
	if m.n++; hit {
		m.sum++
	}
}

func (m mean) String() string { return fmt.Sprintf("%.1f", 100*m.sum/float64(max(m.n, 1))) }
