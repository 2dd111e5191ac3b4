package cli

import (
	"strings"
	"testing"

	"carryover/src/internal/project/workspace/workspacetest"
)

func TestRunAnswersWithAnExitCode(t *testing.T) {
	env := workspacetest.Env(t)
	for _, c := range []struct {
		line string
		code int
		says string
	}{
		{"remember Prices are kept in cents", 0, "Prices are kept in cents"},
		{"search price --json", 0, `"text":"Prices are kept in cents"`},
		{"show nothing", 1, "no memory has that id"},
		{"serach price", 2, `the nearest is "search"`},
		{"list --since soon", 2, "list --help"},
	} {
		var output strings.Builder
		code := Run(env, strings.Fields("carryover "+c.line), strings.NewReader(""), &output, &output)
		if code != c.code || !strings.Contains(output.String(), c.says) {
			t.Errorf("%s exited with %d: %s", c.line, code, &output)
		}
	}
}
