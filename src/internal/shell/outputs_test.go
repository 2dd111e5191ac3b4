package shell

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

func TestOutputsOfRealPrograms(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/outputs.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		fields, output := strings.SplitN(file.Name, " ", 3), string(file.Data)
		status, want, line := fields[0], fields[1], fields[2]
		header := ""
		if status != "0" {
			header = "Exit code " + status + "\n"
		}
		if got := verdicts(run(line, header+output)); got != want {
			t.Errorf("%s: got %q", file.Name, got)
		}
		piped := func(filter string, lines []string) string {
			got := verdicts(run(line+" 2>&1 | "+filter, strings.TrimSpace(strings.Join(lines, "\n"))))
			if got == "P" && want != "P" || got != "P" && got != "U" && want == "P" {
				t.Errorf("%s | %s: got %q", file.Name, filter, got)
			}
			return got
		}
		lines := strings.Split(strings.TrimSuffix(output, "\n"), "\n")
		for n := 1; n <= len(lines)+2; n++ {
			piped(fmt.Sprint("tail -", n), lines[max(0, len(lines)-n):])
			piped(fmt.Sprint("head -", n), lines[:min(n, len(lines))])
		}
		for _, one := range lines {
			piped("grep x", []string{one})
		}
		if got := piped("tail -12", lines[max(0, len(lines)-12):]); want == "P" && output != "" && got != "P" {
			t.Errorf("%s | tail -12: got %q", file.Name, got)
		}
	}
}
