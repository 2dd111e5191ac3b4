package gitlog

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestBlame(t *testing.T) {
	dir := t.TempDir()
	r := Repository{Dir: dir, Environ: []string{"HOME=" + dir, "PATH=" + os.Getenv("PATH")}}
	const file = "-odd name.go"
	write := func(content string) {
		if err := os.WriteFile(filepath.Join(dir, file), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	git := func(args ...string) {
		if _, err := r.git(append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...); err != nil {
			t.Fatal(err)
		}
	}
	git("init")
	write("one\n")
	git("add", ".")
	git("commit", "-m", "Start")
	write("one\ntwo\nthree\n")
	git("commit", "-am", "Go on", "-m", "One was too few.")
	write("one\ntwo\nthree\nnot committed\n")

	all, err := r.Blame(file, 0, 0, 5)
	if err != nil || len(all) != 2 || all[0].Subject != "Go on" || all[0].Body != "One was too few." || all[0].Lines != 2 {
		t.Errorf("the whole file: %+v, %v", all, err)
	}
	first, err := r.Blame(file, 1, 1, 5)
	if err != nil || len(first) != 1 || first[0].Subject != "Start" {
		t.Errorf("the first line: %+v, %v", first, err)
	}
	if _, err := r.Blame(file, 9, 9, 5); err == nil || !strings.Contains(err.Error(), "4 lines") {
		t.Errorf("past the end: %v", err)
	}
}
