package guard_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"carryover/src/internal/agent"
	"carryover/src/internal/curate/guard"
	"carryover/src/internal/project"
	"carryover/src/internal/project/config"
)

func TestACommandIsMatchedByItsWords(t *testing.T) {
	for pattern, lines := range map[string]map[string]bool{
		"git push --force": {
			"git push --force": true, "cd api && git push origin main --force": true, "git -C api push --force": true,
			`sudo /usr/bin/git "push" '--force'`: true, "bash -c 'git push --force'": true, "x=$(git push --force)": true,
			"git push": false, "git push --force-with-lease": false, "echo git push --force": false, "git stash push --force": false,
			`git commit -m "never git push --force"`: false, "git push # --force": false, "git push; rm --force a": false,
		},
		"git push --force*":      {"git push --force-with-lease": true, "git push -u": false},
		"rm -rf":                 {"rm -fr a": true, "rm -r -f a": true, "find . | xargs rm -rfv": true, "rm -r a": false},
		"deployctl -p":           {"deployctl -p web": true, "X=1 deployctl web -vp": true, "deployctl --pretend": false},
		"kubectl --context=prod": {"kubectl get pods --context prod": true, "kubectl --context=staging get pods": false},
		"psql *prod*":            {"psql postgres://prod.example/db": true, "psql dev": false},
		"npm":                    {"npm install": true, "pnpm install": false, "which npm": false},
	} {
		g := guard.Guard{Command: pattern}
		if err := g.Check(); err != nil {
			t.Error(err)
		}
		for line, want := range lines {
			if got := g.MayMatch(&agent.Call{Asked: agent.Command, Command: line}); got != want {
				t.Errorf("%q on %q: %v", pattern, line, got)
			}
		}
	}
}

func TestAFileIsMatchedByItsPathInTheCheckout(t *testing.T) {
	root := t.TempDir()
	checkout := project.Locate(root)
	edit := func(file string) *agent.Call { return &agent.Call{Asked: agent.FileEdit, File: file} }
	run := func(line string) *agent.Call { return &agent.Call{Asked: agent.Command, Command: line} }
	for _, c := range []struct {
		pattern string
		call    *agent.Call
		want    bool
	}{
		{"migrations/**", edit(filepath.Join(root, "db/migrations/001.sql")), true},
		{"migrations/", edit("migrations/001.sql"), true},
		{"./go.sum", edit("go.sum"), true},
		{"*.pb.go", edit("api/user.pb.go"), true},
		{"*.pb.go", edit("api/user.go"), false},
		{"*.pb.go", edit(filepath.Join(filepath.Dir(root), "elsewhere/user.pb.go")), false},
		{"*.pb.go", run("cd api && sed -i s/a/b/ user.pb.go"), true},
		{"*.pb.go", run("echo x >> api/user.pb.go"), true},
		{"*.pb.go", run("wc -l api/user.pb.go"), false},
		{"build", run("docker build ."), false},
	} {
		if got := (guard.Guard{File: c.pattern}).Matches(config.Env{}, checkout, root, c.call); got != c.want {
			t.Errorf("%q on %s%s: %v", c.pattern, c.call.File, c.call.Command, got)
		}
	}
}

func TestAPatternThatCouldNeverMatchIsRefused(t *testing.T) {
	for _, g := range []guard.Guard{
		{Command: " "}, {Command: "cd a && make"}, {Command: "echo 'open"}, {Command: strings.Repeat("a", 501)},
		{Command: "mysql --password=hunter2hunter2"}, {File: "src/[a"}, {File: "../other/**"},
	} {
		if g.Check() == nil {
			t.Errorf("%s was accepted", g)
		}
	}
}

func TestTheFileExistsOnlyWhileThereAreGuards(t *testing.T) {
	dir := t.TempDir()
	env := config.Env{Getenv: func(string) string { return dir }}
	g := guard.Guard{Memory: "m1", Project: "old", Command: "make deploy"}
	for _, err := range []error{guard.Add(env, g), guard.Add(env, g), guard.Move(env, "old", "new")} {
		if err != nil {
			t.Fatal(err)
		}
	}
	all, err := guard.Load(env)
	if err != nil || len(all) != 1 || !all[0].HoldsIn("new") || all[0].HoldsIn("old") {
		t.Fatal(all, err)
	}
	if err := guard.Remove(env, func(guard.Guard) bool { return true }); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(filepath.Join(dir, "guards.json")); err == nil {
		t.Error("the file is still there")
	}
}

func TestNothingAsWideAsAProgramIsSuggested(t *testing.T) {
	for pattern, want := range map[string]bool{
		"git push": true, "gh pr create": true, "rm -rf": true, "npm run deploy": true,
		"": false, "gh": false, "gh ": false, "gh pr": false, "gh api": false, "git *": false, "sudo git": false, "GH_PAGER=cat gh": false,
		"uv run python": false, "npm run": false, "* push": false,
	} {
		if got := (guard.Guard{Command: pattern}).Suggestible(); got != want {
			t.Errorf("%q: %t", pattern, got)
		}
	}
}
