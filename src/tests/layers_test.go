//go:build unix

package tests

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestImportsPointOneWay(t *testing.T) {
	t.Parallel()
	const prefix = "carryover/src/internal/"
	_, table, _ := strings.Cut(fileText(t, "../../docs/architecture.md"), "| layer |")
	table, _, _ = strings.Cut(table, "\n\n")
	layer := map[string]int{}
	for i, row := range strings.Split(table, "\n")[2:] {
		for _, name := range regexp.MustCompile("`([a-z/]+)`").FindAllStringSubmatch(strings.Split(row, "|")[2], -1) {
			layer[prefix+name[1]] = i + 1
		}
	}
	out, err := exec.Command("go", "list", "-tags", "sqlite_fts5", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "../cmd/carryover").Output()
	must(t, err)
	for line := range strings.Lines(string(out)) {
		names := strings.Fields(line)
		if !strings.HasPrefix(names[0], prefix) {
			continue
		}
		if layer[names[0]] == 0 {
			t.Errorf("%s is not in docs/architecture.md", names[0])
		}
		for _, imported := range names[1:] {
			if strings.HasPrefix(imported, prefix) && layer[imported] <= layer[names[0]] {
				t.Errorf("%s imports %s, which is not below it", names[0], imported)
			}
		}
	}
}
