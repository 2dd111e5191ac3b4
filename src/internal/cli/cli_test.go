package cli

import (
	"errors"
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

func TestHelpLeadsWithTheEverydayCommands(t *testing.T) {
	var output strings.Builder
	Run(workspacetest.Env(t), []string{"carryover", "help"}, strings.NewReader(""), &output, &output)
	_, list, _ := strings.Cut(output.String(), "COMMANDS:\n")
	everyday, rest, _ := strings.Cut(list, "\n\n")
	var names []string
	for line := range strings.Lines(everyday) {
		names = append(names, strings.Fields(line)[0])
	}
	if strings.Join(names, " ") != "playbook review search remember dismiss guard web status help," {
		t.Errorf("it leads with %q:\n%s", names, &output)
	}
	if !strings.Contains(rest, "Set up:") || strings.Contains(rest, "  hook ") {
		t.Errorf("the rest is:\n%s", rest)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestAResultThatCannotBeWrittenFailsTheCommand(t *testing.T) {
	env := workspacetest.Env(t)
	for _, line := range []string{"remember Prices are kept in cents", "playbook", "list", "list --json"} {
		var warnings strings.Builder
		code := Run(env, strings.Fields("carryover "+line), strings.NewReader(""), fullDisk{}, &warnings)
		if code != 1 || !strings.Contains(warnings.String(), "no space left") {
			t.Errorf("%s exited with %d: %s", line, code, &warnings)
		}
	}
}
