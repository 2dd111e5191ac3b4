package action_test

import (
	"slices"
	"strings"
	"testing"

	"carryover/src/internal/action"
)

func meet(a, b []string) bool {
	return slices.ContainsFunc(a, func(name string) bool { return slices.Contains(b, name) })
}

func TestARuleMeetsItsCommand(t *testing.T) {
	for _, c := range []struct {
		rule, command string
		meets         bool
	}{
		{"never pass -p to deployctl", "deployctl -p web", true},
		{"always run the linter before you commit", "git -C app commit -m x", true},
		{"always run the linter before you commit", "git add .", true},
		{"open pull requests as drafts", "git push origin topic", true},
		{"open pull requests as drafts", "git log", false},
		{"do not run `make` in the root", "make all", true},
		{"make sure that errors are wrapped", "make all", false},
	} {
		words := strings.Fields(c.command)
		if got := meet(action.OfRule(c.rule), action.OfCommand(words[0], words[1:])); got != c.meets {
			t.Errorf("%q at `%s`: %v", c.rule, c.command, got)
		}
	}
}

func TestARuleMeetsItsFile(t *testing.T) {
	for _, c := range []struct {
		rule, file string
		meets      bool
	}{
		{"always rebuild dist after changing App.jsx", "src/App.jsx", true},
		{"always rebuild dist after changing App.jsx", "src/Nav.jsx", false},
		{"never edit *.pb.go by hand", "api/v1/user.pb.go", true},
		{"never edit *.pb.go by hand", "api/v1/user.go", false},
		{"keep .sql files in lower case.", "db/001.sql", true},
		{"never change what is in migrations/", "db/migrations/001.sql", true},
		{"never mock the database in tests", "store/user_test.go", true},
		{"never mock the database in tests", "store/user.go", false},
	} {
		if got := meet(action.OfRule(c.rule), action.OfFile(c.file)); got != c.meets {
			t.Errorf("%q at %s: %v", c.rule, c.file, got)
		}
	}
}
