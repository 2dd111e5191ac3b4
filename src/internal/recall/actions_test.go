package recall

import (
	"testing"

	"carryover/src/internal/shell"
)

func TestANoteOnAProgramIsForTheSubcommandThatItNames(t *testing.T) {
	const onGarbage, onTask, onFlag = "`git gc` corrupts the index here", "run `mise run fmt` first", "never pass -p to deployctl"
	for _, c := range []struct {
		note, line string
		want       bool
	}{
		{onGarbage, "cd api && git gc --prune", true},
		{onGarbage, "git status", false},
		{onTask, "mise run fmt", true},
		{onTask, "mise run test", false},
		{onFlag, "deployctl -p web", true},
		{onFlag, "ls -p", false},
	} {
		if got := namesSubcommand(c.note, shell.Parse(c.line)); got != c.want {
			t.Errorf("%q at %q: %v", c.note, c.line, got)
		}
	}
}
