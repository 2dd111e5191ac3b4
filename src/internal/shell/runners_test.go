package shell

import (
	"slices"
	"strings"
	"testing"
)

func TestEveryRunnerIsRecognised(t *testing.T) {
	for _, r := range runners {
		if r.program == "" {
			continue
		}
		line := strings.Join(strings.Fields(r.program+" "+r.verb+" "+firstWord(r.needs)), " ")
		checks := Parse(line).Planned(root, root)
		if !Mentions(line) || len(checks) != 1 || checks[0].Purpose != r.purpose {
			t.Errorf("%s gives %+v", line, checks)
		}
	}
}

func TestEveryLabelThatIsUsedExists(t *testing.T) {
	var used []string
	for _, r := range runners {
		used = append(used, strings.Fields(r.printsLike)...)
	}
	for _, r := range taskRunners {
		used = append(used, strings.Fields(r.printsLike)...)
	}
	for _, label := range used {
		if !slices.ContainsFunc(runners[:], func(r runner) bool { return r.label == label }) {
			t.Errorf("no row has the label %q", label)
		}
	}
}
